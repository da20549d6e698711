//! Model files, read apart from the recognizer so that an error can name the file at fault.

use crate::convert::{Result, options_from_js};
use ownface::describe::{self, FisherLbp, Lbph, Neural};
use ownface::locate;
use ownface::net::Network;
use wasm_bindgen::prelude::*;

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
impl Describer {
    #[wasm_bindgen(js_name = fisherLbp)]
    pub fn fisher_lbp(weights: &[u8]) -> Result<Describer> {
        Ok(Self(Box::new(FisherLbp::from_bytes(weights)?)))
    }

    pub fn neural(
        onnx: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "NeuralOptions")] options: JsValue,
    ) -> Result<Describer> {
        Ok(Self(Box::new(Neural::new(onnx, &options_from_js(options)?, crate::kernels())?)))
    }

    /// Refuses a file that is too large before it is copied in.
    #[wasm_bindgen(js_name = checkFileLength)]
    pub fn check_file_length(length: f64) -> Result<()> {
        Ok(Network::check_file_length(length as usize)?)
    }

    pub fn lbph() -> Describer {
        Self(Box::new(Lbph::new()))
    }
}
