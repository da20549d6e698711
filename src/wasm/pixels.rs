//! Decoded pixels on their way to JavaScript.

use ownface::image::Shrunk;
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::convert::to_js;

#[derive(Serialize)]
struct Pixels<'a> {
    #[serde(with = "serde_bytes")]
    data: &'a [u8],
    width: usize,
    height: usize,
    scale: usize,
}

/// `{ data, width, height, scale }`, as `Pixels` in src/js/input/pixels.ts.
pub fn pixels_to_js(Shrunk { image, factor }: &Shrunk) -> JsValue {
    let (width, height) = (image.width(), image.height());
    to_js(&Pixels { data: image.data(), width, height, scale: *factor })
}
