//! Model files, read apart from the recognizer so that an error can name the file at fault.

use crate::convert::Result;
use ownface::describe::{self, lbp};
use ownface::locate;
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
    pub fn lbph() -> Result<Describer> {
        Ok(Self(Box::new(Uncalibrated(lbp::Lbp::new(
            lbp::Operator::Circular,
            2.0,
            8,
            lbp::Bins::Uniform,
        )?))))
    }
}

/// LBP histograms with no curve, until the calibrated describers replace it.
struct Uncalibrated(lbp::Lbp);

impl describe::Describer for Uncalibrated {
    fn id(&self) -> &str {
        "uncalibrated"
    }
    fn length(&self) -> usize {
        49 * self.0.bins()
    }
    fn curve(&self) -> Option<&describe::Curve> {
        None
    }
    fn describe(&mut self, image: &ownface::Image, face: &locate::Face) -> Vec<f32> {
        let plane =
            ownface::image::Plane::new(face.window(&locate::Template::ARCFACE).grey(image), 112);
        self.0.histograms(&plane, [7, 7]).iter().map(|share| (share / 49.0).sqrt()).collect()
    }
}
