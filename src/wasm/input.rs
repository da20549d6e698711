//! What src/js/input needs from each binary that takes images: checks, shrinking, PGM and PPM.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use ownface::{Image, image};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, to_js};

#[path = "pixels.rs"]
mod pixels;

/// Reads JavaScript's bytes where they lie, since wasm memory never shrinks once a file is in it.
struct OutsideBytes {
    bytes: Uint8Array,
    position: u64,
}

impl Read for OutsideBytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = u64::from(self.bytes.length());
        let (start, end) = (self.position.min(length), self.position + buffer.len() as u64);
        let part = self.bytes.subarray(start as u32, end.min(length) as u32);
        let count = part.length() as usize;
        part.copy_to(&mut buffer[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for OutsideBytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => u64::from(self.bytes.length()).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        let position = position.filter(|&position| position <= u32::MAX.into());
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Refuses a file that is too long, before it is read.
#[wasm_bindgen(js_name = checkFileLength)]
pub fn check_file_length(length: f64) -> Result<()> {
    Ok(image::check_file_length(length as u64)?)
}

/// The name of a file's format. Refuses one that is not an image, too large or cut short.
#[wasm_bindgen(js_name = inspectFile)]
pub fn inspect_file(bytes: Uint8Array) -> Result<String> {
    let mut file = BufReader::new(OutsideBytes { bytes, position: 0 });
    Ok(image::inspect(&mut file)?.name().into())
}

/// How to turn a WebP file's pixels upright, or `null`.
#[wasm_bindgen(js_name = turnOfWebP)]
pub fn turn_of_webp(bytes: Uint8Array) -> JsValue {
    to_js(&image::Turn::of_webp(&mut BufReader::new(OutsideBytes { bytes, position: 0 })))
}

/// Decodes PGM, PPM or PBM, halved until the long side is at most `max_side`.
#[wasm_bindgen(js_name = decodePnm)]
pub fn decode_pnm(file: &[u8], max_side: usize) -> Result<JsValue> {
    Ok(pixels::pixels_to_js(&image::decode_pnm(file, max_side)?))
}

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
