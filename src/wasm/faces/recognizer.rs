//! The recognizer's calls.

use super::batch::Batch;
use super::frame::Frame;
use super::models::{Describer, Locator};
use crate::convert::{Result, options_from_js, to_js};
use js_sys::{Array, Float32Array};
use ownface::gallery::Identity;
use ownface::locate::{Detection, Face, Template};
use ownface::{Image, recognizer};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// A detection, and the fields that a call adds to it.
#[derive(Serialize)]
struct Found<T> {
    #[serde(flatten)]
    detection: Detection,
    #[serde(flatten)]
    more: T,
}

#[derive(Serialize)]
struct Aligned {
    image: Image,
}

#[derive(Serialize)]
struct Described {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    descriptor: Float32Array,
}

/// The faces of one enrolment.
#[wasm_bindgen]
#[derive(Default)]
pub struct Captures(Vec<recognizer::Capture>);

#[wasm_bindgen]
impl Captures {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Captures {
        Self::default()
    }
}

#[wasm_bindgen]
pub struct Recognizer(pub(super) ownface::Recognizer);

#[wasm_bindgen]
impl Recognizer {
    #[wasm_bindgen(constructor)]
    pub fn new(locator: Locator, describer: Describer, options: JsValue) -> Result<Recognizer> {
        Ok(Self(ownface::Recognizer::new(locator.0, describer.0, options_from_js(options)?)?))
    }

    #[wasm_bindgen(js_name = lacksFullRange)]
    pub fn lacks_full_range(&mut self, frame: &Frame) -> Result<bool> {
        let min_face = self.0.min_face(&frame.query)?;
        Ok(self.0.locator().lacks_full_range(frame.image.width(), frame.image.height(), min_face))
    }

    #[wasm_bindgen(js_name = addFullRange)]
    pub fn add_full_range(&mut self, file: &[u8]) -> Result<()> {
        Ok(self.0.locator().add_full_range(file)?)
    }

    pub fn detect(&mut self, frame: Frame) -> Result<JsValue> {
        self.each_face(&frame, |_, _| Ok(()))
    }

    pub fn align(&mut self, frame: Frame) -> Result<JsValue> {
        self.each_face(&frame, |_, face| {
            Ok(Aligned { image: face.crop(&frame.image, &Template::ARCFACE) })
        })
    }

    pub fn describe(&mut self, frame: Frame) -> Result<JsValue> {
        self.each_face(&frame, |recognizer, face| {
            Ok(Described {
                descriptor: recognizer.describe(&frame.image, face)?.to_vec()[..].into(),
            })
        })
    }

    pub fn identify(&mut self, frame: Frame) -> Result<JsValue> {
        let found = |(face, more): (Face, Identity)| Found {
            detection: frame.for_caller(face.detection),
            more,
        };
        Ok(to_js(
            &self
                .0
                .identify(&frame.image, &frame.query)?
                .into_iter()
                .map(found)
                .collect::<Vec<_>>(),
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verify(&mut self, name: &str, frame: Frame) -> Result<JsValue> {
        Ok(to_js(&self.0.verify(name, &frame.image, &frame.query)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn compare(&mut self, first: &Frame, second: &Frame) -> Result<JsValue> {
        Ok(to_js(&self.0.compare([first, second].map(|frame| (&frame.image, &frame.query)))?))
    }

    pub fn capture(&mut self, into: &mut Captures, frame: Frame) -> Result<()> {
        let mut capture = self.0.capture(&frame.image, &frame.query)?;
        capture.detection = frame.for_caller(capture.detection);
        into.0.push(capture);
        Ok(())
    }

    #[wasm_bindgen(js_name = prepareEnrolment, unchecked_return_type = "[Batch, Enrolled]")]
    pub fn prepare_enrolment(&self, name: &str, captures: &mut Captures) -> Result<Array> {
        let (batch, enrolled) = self.0.prepare_enrolment(name, std::mem::take(&mut captures.0))?;
        Ok(Array::of2(&Batch(batch).into(), &to_js(&enrolled)))
    }

    pub fn vet(&self, batch: Batch) -> Result<Batch> {
        Ok(Batch(self.0.gallery().vet(batch.0)?))
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        Ok(self.0.add(batch.0)?)
    }

    pub fn forget(&mut self, name: &str) -> bool {
        self.0.forget(name)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[wasm_bindgen(unchecked_return_type = "[string, number][]")]
    pub fn people(&self) -> JsValue {
        let people = self.0.gallery().people().iter();
        to_js(&people.map(|person| (&person.name, person.samples.len())).collect::<Vec<_>>())
    }

    #[wasm_bindgen(unchecked_return_type = "Header")]
    pub fn header(&self) -> JsValue {
        to_js(self.0.gallery().header())
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.0.gallery().save()?)
    }
}

impl Recognizer {
    fn each_face<T: Serialize>(
        &mut self,
        frame: &Frame,
        more: impl Fn(&mut ownface::Recognizer, &Face) -> ownface::Result<T>,
    ) -> Result<JsValue> {
        let mut found = Vec::new();
        for face in self.0.detect(&frame.image, &frame.query)? {
            found.push(Found {
                more: more(&mut self.0, &face)?,
                detection: frame.for_caller(face.detection),
            });
        }
        Ok(to_js(&found))
    }
}
