//! Image decoders, so that a file gives the same pixels everywhere. Only a call with a file loads this.
#![no_main]

#[allow(dead_code, reason = "the other binaries use the rest")]
mod convert;

use convert::{Result, to_js};
use ownface::image::{self, Shrunk};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// As `Pixels` in src/js/pixels/types.ts.
#[derive(Serialize)]
struct Pixels<'a> {
    #[serde(with = "serde_bytes")]
    data: &'a [u8],
    width: usize,
    height: usize,
    scale: usize,
}

/// Refuses a file that is too long, before it is read.
#[wasm_bindgen(js_name = checkFileLength)]
pub fn check_file_length(length: f64) -> Result<()> {
    Ok(image::check_file_length(length as u64)?)
}

/// A file's upright pixels, halved until the long side is at most `max_side`. Of a format that needs
/// another decoder, it gives the name.
#[wasm_bindgen]
pub fn decode(file: &[u8], max_side: usize) -> Result<JsValue> {
    Ok(match image::decode_if_known(file, max_side)? {
        Ok(Shrunk { image, factor: scale }) => to_js(&Pixels {
            data: image.data(),
            width: image.width(),
            height: image.height(),
            scale,
        }),
        Err(format) => format.name().into(),
    })
}
