//! Model files, read apart from the recognizer so that an error can name the file at fault.

use crate::convert::{Result, options_from_js};
use ownface::net::Network;
use ownface::{describe, locate, recognizer, self_check};
use wasm_bindgen::prelude::*;

/// Whether this engine computes the known answers.
#[wasm_bindgen(js_name = engineIsSound)]
pub fn engine_is_sound() -> bool {
    self_check::classic_kernels_are_sound() && self_check::face_kernels_are_sound(crate::kernels())
}

#[wasm_bindgen]
pub struct Locator(pub(super) locate::Locator);

#[wasm_bindgen]
impl Locator {
    #[wasm_bindgen(constructor)]
    pub fn new(short_range: &[u8], mesh: &[u8]) -> Result<Locator> {
        Ok(Self(locate::Locator::new(short_range, mesh, crate::kernels())?))
    }
}

#[wasm_bindgen]
pub struct Describer(pub(super) Box<dyn describe::Describer>);

#[wasm_bindgen]
pub struct PackagedCurve(pub(super) describe::Curve);

#[wasm_bindgen]
impl PackagedCurve {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<PackagedCurve> {
        Ok(Self(describe::Curve::from_bytes(file)?))
    }
}

#[wasm_bindgen]
pub struct Setup(pub(super) recognizer::Setup);

#[wasm_bindgen]
impl Setup {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Setup> {
        Ok(Self(recognizer::Setup::new(options_from_js(options)?, None)?))
    }

    #[wasm_bindgen(js_name = weightsFile)]
    pub fn weights_file(&self) -> Option<String> {
        self.0.weights_file().map(String::from)
    }

    #[wasm_bindgen(js_name = curveFile)]
    pub fn curve_file(&self) -> Option<String> {
        self.0.curve_file().map(String::from)
    }

    #[wasm_bindgen(js_name = isNeural)]
    pub fn is_neural(&self) -> bool {
        self.0.is_neural()
    }

    /// Refuses a file that is too large before it is copied in.
    #[wasm_bindgen(js_name = checkFileLength)]
    pub fn check_file_length(&self, length: f64) -> Result<()> {
        Ok(Network::check_file_length(length as usize)?)
    }

    pub fn describer(&self, weights: Vec<u8>) -> Result<Describer> {
        Ok(Describer(self.0.describer(weights, crate::kernels())?))
    }
}
