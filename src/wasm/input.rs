//! What src/js/input needs from each binary that takes pixels: checks and shrinking.

use ownface::{Image, image};
use wasm_bindgen::prelude::*;

use crate::convert::Result;

/// The number of channels of raw pixels. Refuses a wrong length, no pixels and too many.
#[wasm_bindgen(js_name = channelsOf)]
pub fn channels_of(length: f64, width: f64, height: f64) -> Result<usize> {
    Ok(Image::channels_of(length as usize, width as usize, height as usize)?)
}

/// The power of two that brings an image within `max_side`. Refuses no pixels and too many.
#[wasm_bindgen(js_name = shrinkFactor)]
pub fn shrink_factor(width: usize, height: usize, max_side: usize) -> Result<usize> {
    Image::check_size(width, height)?;
    Ok(image::shrink_factor(width, height, max_side))
}

/// Shrinks a band of rows.
#[wasm_bindgen(js_name = shrinkRows)]
pub fn shrink_rows(data: Vec<u8>, width: usize, rows: usize, factor: usize) -> Result<Vec<u8>> {
    Ok(image::shrink(&Image::new(data, width, rows)?, factor)?.into_data())
}
