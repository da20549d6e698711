//! The calls of one watch, and of one guided enrolment.

use super::frame::Frame;
use super::recognizer::{Recognizer, described, listed};
use crate::convert::{Result, assign, options_from_js, to_js};
use js_sys::Array;
use ownface::locate::Face;
use ownface::pipeline::Query;
use ownface::video::{Guide, GuideStatus, Scene, Track, Watch};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Numbered {
    id: u32,
}

#[derive(Serialize)]
struct Shown {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    tracks: Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    left: Array,
    entered: Vec<u32>,
    named: Vec<u32>,
}

#[wasm_bindgen]
pub struct Watching {
    watch: Watch,
    landmarks: bool,
    /// That of the last frame.
    scale: f32,
}

#[wasm_bindgen]
impl Watching {
    /// Refuses settings that every frame would fail with.
    #[wasm_bindgen(constructor)]
    pub fn new(recognizer: &mut Recognizer, query: JsValue, landmarks: bool) -> Result<Watching> {
        let query: Query = options_from_js(query)?;
        recognizer.0.gallery().judge(query.false_match_rate)?;
        recognizer.0.pipeline().min_face(&query)?;
        Ok(Self { watch: Watch::default(), landmarks, scale: 1.0 })
    }

    pub fn step(
        &mut self,
        recognizer: &mut Recognizer,
        frame: Frame,
        time: f64,
    ) -> Result<JsValue> {
        let subject = frame.subject();
        let Scene { tracks, left, entered, named } =
            recognizer.0.watch(&mut self.watch, subject, time)?;
        self.scale = frame.scale;
        Ok(to_js(&Shown { tracks: self.list(tracks), left: self.list(left), entered, named }))
    }

    pub fn finish(&mut self) -> Array {
        let left = self.watch.finish();
        self.list(left)
    }
}

impl Watching {
    fn list(&self, tracks: Vec<Track>) -> Array {
        let convert = |Track { id, face, identity }| {
            let more = assign(to_js(&identity), &Some(Numbered { id }));
            listed(face.scaled(self.scale), self.landmarks, &more)
        };
        tracks.into_iter().map(convert).collect()
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Guiding {
    guide: Guide,
    scale: f32,
}

#[wasm_bindgen]
impl Guiding {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Guiding {
        Self::default()
    }

    #[wasm_bindgen(unchecked_return_type = "GuideStatus")]
    pub fn step(
        &mut self,
        recognizer: &mut Recognizer,
        frame: Frame,
        time: f64,
    ) -> Result<JsValue> {
        let subject = frame.subject();
        let status = recognizer.0.guide(&mut self.guide, subject, time)?;
        self.scale = frame.scale;
        let bounds = status.bounds.map(|bounds| bounds.scaled(frame.scale));
        Ok(to_js(&GuideStatus { bounds, ..status }))
    }

    pub fn finish(&self) -> Result<Array> {
        let convert = |(face, sample): &(Face, _)| {
            Ok(listed(face.clone().scaled(self.scale), false, &described(sample)?))
        };
        self.guide.samples().iter().map(convert).collect()
    }
}
