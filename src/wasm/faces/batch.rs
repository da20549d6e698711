//! People on their way between a saved gallery, the store and a recognizer.

use crate::convert::{Result, to_js};
use ownface::gallery;
use serde_bytes::Bytes;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Batch(pub(super) gallery::Batch);

#[wasm_bindgen]
impl Batch {
    pub fn load(bytes: &[u8]) -> Result<Batch> {
        Ok(Self(gallery::Batch::load(bytes)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Header")]
    pub fn header(&self) -> JsValue {
        to_js(&self.0.header)
    }

    #[wasm_bindgen(js_name = saveEach, unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][]")]
    pub fn save_each(&self) -> Result<JsValue> {
        let saved = self.0.save_each()?;
        Ok(to_js(&saved.iter().map(|(name, bytes)| (name, Bytes::new(bytes))).collect::<Vec<_>>()))
    }
}
