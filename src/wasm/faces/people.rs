//! The gallery's calls. A change is planned, written to the store by the caller, and then applied.

use std::collections::HashSet;

use super::described::Faces;
use super::models::Setup;
use super::recognizer::Recognizer;
use crate::convert::{Result, assign, from_js, options_from_js, progress_to, to_js};
use js_sys::{Array, Function};
use ownface::gallery::{self, Id, SavedGallery};
use ownface::locate::Quality;
use ownface::{Image, recognizer};
use serde::Serialize;
use serde_bytes::Bytes;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Saved(SavedGallery);

#[wasm_bindgen]
impl Saved {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Saved> {
        // The allocator grows the memory by 64 kB at a time, and each growth costs more than the last.
        let mut room = Vec::<u8>::new();
        room.try_reserve(bytes.len().saturating_mul(2)).ok();
        drop(std::hint::black_box(room));
        Ok(Self(SavedGallery::from_bytes(bytes)?))
    }

    /// The setup that opens it.
    pub fn setup(&self, options: JsValue) -> Result<Setup> {
        Ok(Setup(recognizer::Setup::new(options_from_js(options)?, Some(self.0.header()))?))
    }

    /// Leaves out the samples with these ids, which are parted by spaces, and gives the ids of the rest.
    pub fn skip(&mut self, ids: &str) -> String {
        let known: HashSet<Id> = ids.split(' ').flat_map(str::parse).collect();
        self.0.retain_samples(|id| !known.contains(&id));
        let rest = self.0.people().iter().flat_map(|person| &person.samples);
        rest.flat_map(|sample| [sample.id.to_string(), " ".into()]).collect()
    }
}

#[wasm_bindgen]
pub struct Change(gallery::Change);

#[wasm_bindgen]
impl Change {
    pub fn replaced(&self) -> Vec<String> {
        self.0.replaced().into()
    }

    #[wasm_bindgen(js_name = isEmpty)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Serialize)]
struct Listed<'a> {
    id: Id,
    name: &'a str,
    samples: usize,
    data: Option<&'a str>,
}

#[derive(Serialize)]
struct ListedSample<'a> {
    id: Id,
    quality: Option<&'a Quality>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<&'a Image>,
}

#[wasm_bindgen]
impl Recognizer {
    #[wasm_bindgen(
        unchecked_return_type = "{ id: string; name: string; samples: number; data: string | null }[]"
    )]
    pub fn people(&self) -> JsValue {
        let people = self.0.gallery().people().iter().map(|person| Listed {
            id: person.id,
            name: &person.name,
            samples: person.samples.len(),
            data: person.data.as_deref(),
        });
        to_js(&people.collect::<Vec<_>>())
    }

    pub fn samples(&self, name: &str) -> Result<JsValue> {
        let samples = self.0.gallery().person(name)?.samples.iter().map(|sample| ListedSample {
            id: sample.id,
            quality: sample.quality.as_ref(),
            picture: sample.picture.as_ref(),
        });
        Ok(to_js(&samples.collect::<Vec<_>>()))
    }

    pub fn plan(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Edit")] edit: JsValue,
    ) -> Result<Change> {
        Ok(Change(self.0.gallery().plan(from_js(edit)?)?))
    }

    #[wasm_bindgen(js_name = planEnrolment, unchecked_return_type = "[Change, Enrolled]")]
    pub fn plan_enrolment(&self, name: &str, faces: &Faces, force: bool) -> Result<Array> {
        let (change, mut enrolled) =
            self.0.gallery().plan_enrolment(name, &faces.described, force)?;
        let reports = std::mem::take(&mut enrolled.samples).into_iter().zip(&faces.detections);
        let samples: Array = reports.map(|(report, found)| assign(to_js(&report), found)).collect();
        let enrolled = to_js(&enrolled);
        js_sys::Reflect::set(&enrolled, &"samples".into(), &samples).ok();
        Ok(Array::of2(&Change(change).into(), &enrolled))
    }

    #[wasm_bindgen(js_name = planImport)]
    pub fn plan_import(
        &mut self,
        saved: Saved,
        options: JsValue,
        progress: &Function,
    ) -> Result<Change> {
        let options = options_from_js(options)?;
        let saved = self.0.describe_again(saved.0, &mut progress_to(progress))?;
        Ok(Change(self.0.gallery().plan_import(saved, &options)?))
    }

    #[wasm_bindgen(unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][]")]
    pub fn records(&self, change: &Change) -> Result<JsValue> {
        let saved = self.0.gallery().records(&change.0)?;
        Ok(to_js(&saved.iter().map(|(name, bytes)| (name, Bytes::new(bytes))).collect::<Vec<_>>()))
    }

    pub fn apply(&mut self, change: Change) {
        self.0.gallery_mut().apply(change.0);
    }

    pub fn restore(&mut self, saved: Saved) -> Result<()> {
        Ok(self.0.gallery_mut().restore(saved.0)?)
    }

    pub fn clear(&mut self) {
        self.0.gallery_mut().clear();
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.0.gallery().save()?)
    }
}
