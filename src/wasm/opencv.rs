//! The bindings of `ownface/opencv`. Models cross as the bytes that `save` gives.
#![no_main]

mod convert;

use convert::{Result, options_from_js};
use ownface::classic::Model;
use ownface::opencv;
use wasm_bindgen::prelude::*;

/// A file's content.
#[wasm_bindgen]
pub struct Imported(opencv::Imported);

#[wasm_bindgen]
impl Imported {
    /// Reads OpenCV's file.
    #[wasm_bindgen(constructor)]
    pub fn new(file: Vec<u8>, options: JsValue) -> Result<Imported> {
        Ok(Self(opencv::read(&file, &options_from_js(options)?)?))
    }

    /// The saved model.
    pub fn model(&self) -> Result<Vec<u8>> {
        Ok(self.0.model.save()?)
    }

    /// OpenCV's threshold, if one was set.
    pub fn threshold(&self) -> Option<f64> {
        self.0.threshold
    }
}

/// Refuses a file that is too long to be copied in.
#[wasm_bindgen(js_name = checkLength)]
pub fn check_length(bytes: f64) -> Result<()> {
    Ok(opencv::check_length(bytes as u64)?)
}

/// OpenCV's file for a saved model.
#[wasm_bindgen]
pub fn write(model: Vec<u8>, options: JsValue) -> Result<Vec<u8>> {
    let loaded = Model::load(&model)?;
    drop(model);
    Ok(opencv::write(&loaded, &options_from_js(options)?)?.into_bytes())
}
