//! The bindings of the `fit` and `calibrate` commands, which no page has to download.
#![no_main]

#[expect(dead_code, reason = "this binary reads no options object")]
mod convert;
mod input;

use convert::{Result, from_js, progress_to, to_js};
use js_sys::Function;
use ownface::describe::{self, Curve, FisherLbp};
use ownface::evaluate::{self, Clusters, Impostors, Spoil};
use ownface::locate::{Locator, VIDEO_MIN_FACE};
use ownface::math::Matrix;
use ownface::net::Kernels;
use ownface::{Error, FaceChoice, Image};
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
        let Some(face) = FaceChoice::Central.find(&mut self.locator, &image, VIDEO_MIN_FACE)?
        else {
            return Ok(false);
        };
        self.photos.add(person, &image, &face)?;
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

/// A curve as the package holds it.
#[wasm_bindgen(js_name = curveFile)]
pub fn curve_file(
    #[wasm_bindgen(unchecked_param_type = "Curve")] curve: JsValue,
) -> Result<Vec<u8>> {
    Ok(from_js::<Curve>(curve)?.to_bytes()?)
}

/// Every way to spoil a picture.
#[wasm_bindgen(unchecked_return_type = "Spoil[]")]
pub fn spoils() -> JsValue {
    to_js(&Spoil::ALL)
}

/// A small, spoilt picture of the face with these keypoints.
#[wasm_bindgen(unchecked_return_type = "{ data: Uint8Array; width: number; height: number }")]
pub fn spoil(
    #[wasm_bindgen(unchecked_param_type = "Spoil")] way: JsValue,
    data: Vec<u8>,
    width: usize,
    height: usize,
    keypoints: JsValue,
    seed: u32,
) -> Result<JsValue> {
    let image = Image::new(data, width, height)?;
    Ok(to_js(&from_js::<Spoil>(way)?.apply(&image, &from_js(keypoints)?, seed.into())?))
}

/// Measured sets on their way into a calibration. Descriptors come one after another, with a number
/// for each one's person.
#[wasm_bindgen]
pub struct Calibrator {
    clusters: Option<Clusters>,
    sets: Vec<Impostors>,
}

#[wasm_bindgen]
impl Calibrator {
    /// Finds where these faces crowd together.
    #[wasm_bindgen(constructor)]
    pub fn new(
        descriptors: Vec<f32>,
        people: &[u32],
        #[wasm_bindgen(unchecked_param_type = "(Spoil | undefined)[]")] ways: JsValue,
    ) -> Result<Calibrator> {
        let ways: Vec<_> = from_js(ways)?;
        Ok(Self {
            clusters: Clusters::find(&rows(descriptors, people)?, people, &ways)?,
            sets: Vec::new(),
        })
    }

    /// The name of the package's curve for the model with this id, if it has one.
    #[wasm_bindgen(js_name = fileOf)]
    pub fn file_of(model: &str) -> Option<String> {
        Curve::file_of(model).map(String::from)
    }

    /// Takes the crowd from such a file.
    pub fn around(file: &[u8]) -> Result<Calibrator> {
        Ok(Self { clusters: Clusters::of(&Curve::from_bytes(file)?), sets: Vec::new() })
    }

    /// Refuses too few people, before any photo is read.
    #[wasm_bindgen(js_name = checkPeople)]
    pub fn check_people(people: usize) -> Result<()> {
        Ok(evaluate::check_people(people)?)
    }

    /// Measures one set or group, and says whether it did: a group may be too small.
    pub fn add(&mut self, descriptors: Vec<f32>, people: &[u32], is_group: bool) -> Result<bool> {
        let (descriptors, clusters) = (rows(descriptors, people)?, self.clusters.as_ref());
        let measured = match is_group {
            true => Impostors::measure_group(&descriptors, people, clusters),
            false => Some(Impostors::measure(&descriptors, people, clusters)?),
        };
        Ok(measured.map(|set| self.sets.push(set)).is_some())
    }

    /// Calibrates on the first `count` sets, and checks the curve on the rest.
    #[wasm_bindgen(unchecked_return_type = "Calibration")]
    pub fn finish(&self, model: &str, count: usize) -> Result<JsValue> {
        let (sets, checks) = self.sets.split_at(count.min(self.sets.len()));
        Ok(to_js(&evaluate::calibrate(model, self.clusters.as_ref(), sets, checks)?))
    }
}

fn rows(descriptors: Vec<f32>, people: &[u32]) -> Result<Matrix> {
    let length = descriptors.len().checked_div(people.len()).unwrap_or(1).max(1);
    if descriptors.len() != length * people.len() {
        return Err(Error::BadSamples("The descriptors differ in length.".into()).into());
    }
    Ok(Matrix::new(length, descriptors))
}
