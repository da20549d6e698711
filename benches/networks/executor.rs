//! Runs one network from JavaScript, which the package has no call for. It links the same compiled
//! library as the shipped binaries.
#![no_main]

use ownface::net::{Infer, Kernels, Network};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
struct Executor(Network);

#[wasm_bindgen]
impl Executor {
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: Vec<u8>,
        is_onnx: bool,
        side_of_maps: Option<usize>,
        precision: JsValue,
        relaxed: bool,
    ) -> Result<Executor, JsError> {
        let kernels = if relaxed { Kernels::relaxed() } else { Kernels::portable() };
        let kernels = kernels.with_precision(serde_wasm_bindgen::from_value(precision)?);
        Ok(Self(match (is_onnx, side_of_maps) {
            (true, Some(side)) => Network::from_onnx_maps(file, [side; 2], kernels),
            (true, None) => Network::from_onnx(file, 112, kernels),
            (false, _) => Network::from_tflite(&file, kernels),
        }?))
    }

    pub fn fill(&mut self, image: &[f32]) {
        self.0.input().copy_from_slice(image);
    }

    pub fn run(&mut self) {
        self.0.run();
    }

    pub fn answer(&mut self) -> Vec<f32> {
        self.0.run().get(0).to_vec()
    }
}
