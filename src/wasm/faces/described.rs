//! The faces of one call, from frames and from templates alike, and the decisions about them.

use super::frame::Frame;
use super::recognizer::Recognizer;
use crate::convert::{Result, options_from_js, to_js};
use ownface::locate::{Detection, Template};
use ownface::pipeline::Query;
use ownface::{DescribedFace, Image};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Faces {
    pub(super) described: Vec<DescribedFace>,
    /// One for each face, in the caller's pixels. A template has none.
    pub(super) detections: Vec<Option<Detection>>,
    false_match_rate: Option<f64>,
}

#[wasm_bindgen]
impl Faces {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Faces {
        Self::default()
    }

    #[wasm_bindgen(js_name = addTemplate)]
    pub fn add_template(
        &mut self,
        template: &str,
        picture: Option<Vec<u8>>,
        query: JsValue,
    ) -> Result<()> {
        let query: Query = options_from_js(query)?;
        let mut face = DescribedFace::from_template(template)?;
        if let Some(levels) = picture {
            let Template { width, height, .. } = Template::ARCFACE;
            face = face.with_picture(Image::new(levels, width, height)?)?;
        }
        self.push(face, None, &query);
        Ok(())
    }

    fn push(&mut self, face: DescribedFace, detection: Option<Detection>, query: &Query) {
        self.described.push(face);
        self.detections.push(detection);
        self.false_match_rate = query.false_match_rate;
    }
}

#[wasm_bindgen]
impl Recognizer {
    /// Adds the frame's one face. For a decision, what would stop that is refused before the search.
    pub fn capture(&mut self, into: &mut Faces, frame: Frame, to_decide: bool) -> Result<()> {
        if to_decide {
            self.0.gallery().judge(frame.query.false_match_rate)?;
        }
        let (face, described) = self.0.subject(&frame.image, &frame.query)?;
        into.push(frame.sized(described), Some(frame.for_caller(face).detection), &frame.query);
        Ok(())
    }

    #[wasm_bindgen(js_name = checkEnrolled)]
    pub fn check_enrolled(&self, name: &str) -> Result<()> {
        Ok(self.0.gallery().person(name).map(drop)?)
    }

    /// Verifies the one face as `name`, or with no name compares the two.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn decide(&self, faces: &Faces, name: Option<String>) -> Result<JsValue> {
        let judge = self.0.gallery().judge(faces.false_match_rate)?;
        Ok(to_js(&match (&faces.described[..], name) {
            ([face], Some(name)) => judge.verify(&name, face)?,
            ([one, other], None) => judge.compare(one, other)?,
            _ => wasm_bindgen::throw_str("the wrong number of faces"),
        }))
    }

    #[wasm_bindgen(js_name = identifyDescribed, unchecked_return_type = "Identity[]")]
    pub fn identify_described(&mut self, faces: &Faces) -> Result<JsValue> {
        Ok(to_js(&self.0.identify_described(&faces.described, faces.false_match_rate)?))
    }
}
