//! Image decoders for Node, which has none of its own. A page never loads this.
#![no_main]

#[allow(dead_code, reason = "the other binaries use the rest")]
mod convert;
mod pixels;

use wasm_bindgen::prelude::*;

/// Decodes an image file to upright pixels, halved until the long side is at most `max_side`.
#[wasm_bindgen]
pub fn decode(file: &[u8], max_side: usize) -> convert::Result<JsValue> {
    Ok(pixels::pixels_to_js(&ownface::image::decode_within(file, max_side)?))
}
