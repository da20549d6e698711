//! The bindings of `ownface/classic`.
#![no_main]

mod convert;
mod evaluation;
mod input;

use convert::{Result, from_js, options_from_js, progress_to, to_js};
use js_sys::Function;
use ownface::classic::{self, Method};
use ownface::math::Distance;
use ownface::{Image, evaluate, image::Size};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// Training images on their way in.
#[wasm_bindgen]
pub struct Samples(classic::Samples);

#[wasm_bindgen]
impl Samples {
    /// Refuses a `count` past the limit.
    #[wasm_bindgen(constructor)]
    pub fn new(count: usize) -> Result<Samples> {
        classic::Samples::check_count(count)?;
        Ok(Self(classic::Samples::default()))
    }

    /// Adds one.
    pub fn push(&mut self, label: &str, data: Vec<u8>, width: usize, height: usize) -> Result<()> {
        Ok(self.0.push(label, &Image::new(data, width, height)?)?)
    }

    /// Brings them to one shape, and removes those that cannot have it.
    #[wasm_bindgen(js_name = fitShapes, unchecked_return_type = "Fitting | null")]
    pub fn fit_shapes(&mut self) -> Result<JsValue> {
        Ok(to_js(&self.0.fit_shapes()?))
    }

    /// The groups of those with identical pixels.
    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub fn duplicates(&self) -> JsValue {
        to_js(&evaluate::duplicates(&self.contents(), &|_| false))
    }

    /// One's grey image.
    pub fn image(&self, sample: usize) -> JsValue {
        to_js(&self.0.images().get(sample))
    }

    /// A value for each, which only identical images share.
    fn contents(&self) -> Vec<(usize, &[u8])> {
        self.0.images().iter().map(|image| (image.width(), image.data())).collect()
    }
}

/// What a model is.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct ModelInfo {
    /// The method that it was trained with.
    method: Method,
    /// The labels, in the order in which they first appeared.
    labels: Vec<String>,
    /// The number of samples.
    samples: usize,
    /// The size that images are resampled to, if they are.
    size: Option<Size>,
    /// The number of eigenfaces or fisherfaces, if it has any.
    components: Option<usize>,
    /// The LBP cells across and down, if it has any.
    grid: Option<[usize; 2]>,
    /// How a probe is compared with the samples.
    distance: Distance,
}

/// A trained model.
#[wasm_bindgen]
pub struct Model(classic::Model);

#[wasm_bindgen]
#[expect(missing_docs, reason = "each forwards to the method of that name")]
impl Model {
    pub fn train(
        method: JsValue,
        samples: &Samples,
        options: JsValue,
        progress: &Function,
    ) -> Result<Model> {
        let (method, options) = (from_js(method)?, options_from_js(options)?);
        Ok(Self(classic::Model::train(method, &samples.0, &options, &mut progress_to(progress))?))
    }

    pub fn load(bytes: &[u8]) -> Result<Model> {
        Ok(Self(classic::Model::load(bytes)?))
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.0.save()?)
    }

    pub fn add(&mut self, samples: &Samples, progress: &Function) -> Result<()> {
        Ok(self.0.add(&samples.0, &mut progress_to(progress))?)
    }

    pub fn remove(&mut self, label: &str) -> Result<usize> {
        Ok(self.0.remove(label)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Match[]")]
    pub fn nearest(
        &self,
        data: Vec<u8>,
        width: usize,
        height: usize,
        count: usize,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.nearest(&Image::new(data, width, height)?, count)?))
    }

    pub fn distances(&self, data: Vec<u8>, width: usize, height: usize) -> Result<Vec<f32>> {
        Ok(self.0.sample_distances(&Image::new(data, width, height)?)?)
    }

    pub fn features(&self, data: Vec<u8>, width: usize, height: usize) -> Result<Vec<f32>> {
        Ok(self.0.features(&Image::new(data, width, height)?)?)
    }

    #[wasm_bindgen(js_name = lbpImage)]
    pub fn lbp_image(&self, data: Vec<u8>, width: usize, height: usize) -> Result<JsValue> {
        Ok(to_js(&self.0.lbp_image(&Image::new(data, width, height)?)?))
    }

    pub fn reconstruct(&self, coordinates: &[f32]) -> Result<JsValue> {
        Ok(to_js(&self.0.reconstruct(coordinates)?))
    }

    pub fn mean(&self) -> Result<Vec<f32>> {
        Ok(self.0.require_subspace()?.projection.mean().to_vec())
    }

    pub fn basis(&self) -> Result<Vec<f32>> {
        Ok(self.0.require_subspace()?.projection.basis().values().to_vec())
    }

    pub fn eigenvalues(&self) -> Result<Vec<f32>> {
        Ok(self.0.require_subspace()?.eigenvalues.clone())
    }

    #[wasm_bindgen(js_name = totalVariance)]
    pub fn total_variance(&self) -> Result<f32> {
        Ok(self.0.require_subspace()?.total_variance)
    }

    #[wasm_bindgen(unchecked_return_type = "ModelInfo")]
    pub fn info(&self) -> JsValue {
        let settings = self.0.extractor().settings();
        to_js(&ModelInfo {
            method: self.0.method(),
            labels: self.0.labels().to_vec(),
            samples: self.0.samples(),
            size: settings.size,
            components: self.0.subspace().map(classic::Subspace::components),
            grid: settings.lbp.map(|lbp| lbp.grid),
            distance: self.0.distance(),
        })
    }
}

/// Whether this engine computes the known answers.
#[wasm_bindgen(js_name = engineIsSound)]
pub fn engine_is_sound() -> bool {
    ownface::self_check::classic_kernels_are_sound()
}
