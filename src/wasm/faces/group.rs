//! The faces of one call of `group`. They come in parts, so that no one message is large.

use super::recognizer::Recognizer;
use crate::convert::{Result, options_from_js, progress_to};
use js_sys::Function;
use ownface::DescribedFace;
use ownface::gallery::{FacePlace, GroupOptions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Grouping {
    photos: Vec<Vec<DescribedFace>>,
    faces: usize,
}

#[wasm_bindgen]
impl Grouping {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Grouping {
        Self::default()
    }

    #[wasm_bindgen(js_name = addPhoto)]
    pub fn add_photo(&mut self, recognizer: &Recognizer, templates: Vec<String>) -> Result<()> {
        self.faces += templates.len();
        recognizer.0.gallery().check_group_size(self.faces)?;
        let faces = templates.iter().map(|template| DescribedFace::from_template(template));
        self.photos.push(faces.collect::<ownface::Result<_>>()?);
        Ok(())
    }

    /// For each group in turn, its size, and then each face's photo and index.
    pub fn finish(
        &self,
        recognizer: &Recognizer,
        options: JsValue,
        progress: &Function,
    ) -> Result<Vec<u32>> {
        let options: GroupOptions = options_from_js(options)?;
        let mut flat = Vec::new();
        for group in
            recognizer.0.gallery().group(&self.photos, &options, &mut progress_to(progress))?
        {
            flat.push(group.len() as u32);
            flat.extend(group.into_iter().flat_map(|FacePlace { photo, face }| [photo, face]));
        }
        Ok(flat)
    }
}
