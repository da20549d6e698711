//! The calls of one unlock attempt.

use super::recognizer::Recognizer;
use crate::convert::{Result, options_from_js, to_js};
use ownface::{Image, recognizer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Unlocking(recognizer::Unlocking);

#[wasm_bindgen]
impl Unlocking {
    #[wasm_bindgen(constructor)]
    pub fn new(
        recognizer: &Recognizer,
        name: &str,
        options: JsValue,
        seed: u32,
    ) -> Result<Unlocking> {
        Ok(Self(recognizer.0.begin_unlock(name, &options_from_js(options)?, seed.into())?))
    }

    #[wasm_bindgen(unchecked_return_type = "Status")]
    pub fn step(
        &mut self,
        recognizer: &mut Recognizer,
        data: Vec<u8>,
        width: usize,
        height: usize,
        time: f64,
    ) -> Result<JsValue> {
        Ok(to_js(&recognizer.0.continue_unlock(
            &mut self.0,
            &Image::new(data, width, height)?,
            time,
        )?))
    }

    #[wasm_bindgen(js_name = giveUp, unchecked_return_type = "Status")]
    pub fn give_up(&mut self) -> JsValue {
        to_js(&self.0.attempt.give_up())
    }

    #[wasm_bindgen(js_name = hasCompared)]
    pub fn has_compared(&self) -> bool {
        self.0.attempt.has_compared()
    }

    pub fn timeout(&self) -> f64 {
        self.0.attempt.timeout()
    }
}
