//! The bindings of the `fit` and `calibrate` commands, which no page has to download.
#![no_main]

#[expect(dead_code, reason = "this binary reads no options object")]
mod convert;
mod input;

use convert::{Result, from_js, progress_to, to_js};
use js_sys::Function;
use ownface::describe::{self, FisherLbp};
use ownface::evaluate::{self, Impostors};
use ownface::image::Point;
use ownface::locate::{Face, Locator, VIDEO_MIN_FACE};
use ownface::math::Matrix;
use ownface::net::Kernels;
use ownface::{Error, Image};
use wasm_bindgen::prelude::*;

/// Faces on their way into a fit.
#[wasm_bindgen]
pub struct Photos {
    locator: Locator,
    photos: describe::Photos,
}

#[wasm_bindgen]
impl Photos {
    /// Takes the files of the detector and the mesh. Refuses a `count` past the limit.
    #[wasm_bindgen(constructor)]
    pub fn new(short_range: &[u8], mesh: &[u8], count: usize) -> Result<Photos> {
        describe::Photos::check_count(count)?;
        let locator = Locator::new(short_range, mesh, Kernels::portable())?;
        Ok(Self { locator, photos: describe::Photos::default() })
    }

    /// Adds the face nearest to the middle, and says whether there was one.
    pub fn add(
        &mut self,
        person: &str,
        data: Vec<u8>,
        width: usize,
        height: usize,
    ) -> Result<bool> {
        let image = Image::new(data, width, height)?;
        let middle = Point::new(width as f32, height as f32) * 0.5;
        let offset = |face: &Face| (face.detection.bounds.centre() - middle).length();
        let faces = self.locator.find(&image, VIDEO_MIN_FACE)?;
        let Some(face) = faces.iter().min_by(|a, b| offset(a).total_cmp(&offset(b))) else {
            return Ok(false);
        };
        self.photos.add(person, &image, face)?;
        Ok(true)
    }

    /// A weights file with no curve.
    pub fn fit(&self, seed: u32, progress: &Function) -> Result<Vec<u8>> {
        Ok(FisherLbp::fit(&self.photos, seed.into(), &mut progress_to(progress))?.to_bytes()?)
    }
}

/// The same weights file with other thresholds.
#[wasm_bindgen(js_name = withCurve)]
pub fn with_curve(
    weights: &[u8],
    #[wasm_bindgen(unchecked_param_type = "Curve")] curve: JsValue,
) -> Result<Vec<u8>> {
    let mut model = FisherLbp::from_bytes(weights)?;
    model.set_curve(from_js(curve)?);
    Ok(model.to_bytes()?)
}

/// Measured sets on their way into a calibration.
#[wasm_bindgen]
#[derive(Default)]
pub struct Calibrator {
    sets: Vec<Impostors>,
}

#[wasm_bindgen]
impl Calibrator {
    /// No sets yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Calibrator {
        Self::default()
    }

    /// Refuses too few people, before any photo is read.
    #[wasm_bindgen(js_name = checkPeople)]
    pub fn check_people(people: usize) -> Result<()> {
        Ok(evaluate::check_people(people)?)
    }

    /// Measures one set: equally long descriptors one after another, and a label for each.
    pub fn add(&mut self, descriptors: Vec<f32>, labels: &[u32]) -> Result<()> {
        let length = descriptors.len().checked_div(labels.len()).unwrap_or(1).max(1);
        if descriptors.len() != length * labels.len() {
            return Err(Error::BadSamples("The descriptors differ in length.".into()).into());
        }
        self.sets.push(Impostors::measure(&Matrix::new(length, descriptors), labels)?);
        Ok(())
    }

    /// Calibrates on the first `count` sets, and checks the curve on the rest.
    #[wasm_bindgen(unchecked_return_type = "Calibration")]
    pub fn finish(&self, count: usize) -> Result<JsValue> {
        let (sets, checks) = self.sets.split_at(count.min(self.sets.len()));
        Ok(to_js(&evaluate::calibrate(sets, checks)?))
    }
}
