//! The recognizer's calls that list an image's faces.

use super::frame::Frame;
use super::models::{Describer, Locator, PackagedCurve, Setup};
use crate::convert::{Result, assign, options_from_js, to_js};
use js_sys::{Array, Float32Array};
use ownface::describe::RecognizerMethod;
use ownface::image::Point;
use ownface::locate::{Face, Template};
use ownface::{DescribedFace, Image, Pipeline};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Aligned {
    image: Image,
}

#[derive(Serialize)]
struct Described<'a> {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    descriptor: Float32Array,
    template: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<&'a Image>,
}

#[derive(Serialize)]
struct Landmarks {
    landmarks: Vec<Point>,
}

#[derive(Serialize)]
struct About<'a> {
    method: RecognizerMethod,
    model: &'a str,
}

#[wasm_bindgen]
pub struct Recognizer(pub(super) ownface::Recognizer);

#[wasm_bindgen]
impl Recognizer {
    #[wasm_bindgen(constructor)]
    pub fn new(
        setup: Setup,
        locator: Locator,
        describer: Describer,
        curve: Option<PackagedCurve>,
    ) -> Result<Recognizer> {
        let curve = curve.map(|curve| curve.0);
        Ok(Self(ownface::Recognizer::new(&setup.0, locator.0, describer.0, curve)?))
    }

    #[wasm_bindgen(unchecked_return_type = "{ method: RecognizerMethod; model: string }")]
    pub fn about(&self) -> JsValue {
        let header = self.0.gallery().header();
        to_js(&About { method: header.method, model: &header.model })
    }

    #[wasm_bindgen(js_name = saveHeader)]
    pub fn save_header(&self) -> Result<Vec<u8>> {
        Ok(self.0.gallery().save_header()?)
    }

    #[wasm_bindgen(js_name = maxSide)]
    pub fn max_side(&mut self, query: JsValue) -> Result<usize> {
        Ok(self.0.pipeline().max_side(&options_from_js(query)?)?)
    }

    #[wasm_bindgen(js_name = lacksFullRange)]
    pub fn lacks_full_range(&mut self, frame: &Frame) -> Result<bool> {
        let (pipeline, Frame { image, query, .. }) = (self.0.pipeline(), frame);
        let min_face = pipeline.min_face(query)?;
        Ok(pipeline.locator().lacks_full_range(image.width(), image.height(), min_face))
    }

    #[wasm_bindgen(js_name = addFullRange)]
    pub fn add_full_range(&mut self, file: &[u8]) -> Result<()> {
        Ok(self.0.pipeline().locator().add_full_range(file)?)
    }

    #[wasm_bindgen(js_name = addYunet)]
    pub fn add_yunet(&mut self, file: Vec<u8>) -> Result<()> {
        Ok(self.0.pipeline().locator().add_yunet(file)?)
    }

    pub fn detect(&mut self, frame: Frame, landmarks: bool) -> Result<Array> {
        self.each_face(&frame, landmarks, |_, _| Ok(JsValue::NULL))
    }

    pub fn align(&mut self, frame: Frame, landmarks: bool) -> Result<Array> {
        self.each_face(&frame, landmarks, |_, face| {
            Ok(to_js(&Aligned { image: face.crop(&frame.image, &Template::ARCFACE) }))
        })
    }

    pub fn describe(&mut self, frame: Frame, landmarks: bool) -> Result<Array> {
        self.each_face(&frame, landmarks, |pipeline, face| {
            described(&frame.describe(pipeline, face)?)
        })
    }

    pub fn identify(&mut self, frame: Frame, landmarks: bool) -> Result<Array> {
        let found = self.0.identify(frame.subject())?.into_iter();
        Ok(found
            .map(|(face, identity)| listed(frame.for_caller(face), landmarks, &to_js(&identity)))
            .collect())
    }
}

impl Recognizer {
    fn each_face(
        &mut self,
        frame: &Frame,
        landmarks: bool,
        more: impl Fn(&mut Pipeline, &Face) -> Result<JsValue>,
    ) -> Result<Array> {
        let (pipeline, found) = (self.0.pipeline(), Array::new());
        for face in pipeline.find(&frame.image, &frame.query)? {
            let more = more(pipeline, &face)?;
            found.push(&listed(frame.for_caller(face), landmarks, &more));
        }
        Ok(found)
    }
}

/// The fields that describing adds to a detection.
pub(super) fn described(face: &DescribedFace) -> Result<JsValue> {
    let descriptor = face.descriptor().to_vec()[..].into();
    Ok(to_js(&Described { descriptor, template: face.to_template()?, picture: face.picture() }))
}

/// A detection, and the fields that a call adds to it.
pub(super) fn listed(
    Face { detection, mesh }: Face,
    with_landmarks: bool,
    more: &JsValue,
) -> JsValue {
    let found = assign(to_js(&detection), &with_landmarks.then_some(Landmarks { landmarks: mesh }));
    js_sys::Object::assign(
        found.unchecked_ref::<js_sys::Object>(),
        more.unchecked_ref::<js_sys::Object>(),
    )
    .into()
}
