//! A gallery as plain bytes. Each format version has wire types of its own, which never change.

mod version_1;
mod version_2;

use std::collections::HashSet;

use super::person::{check_data, check_name};
use super::{Change, Gallery, Header, Id, Person};
use crate::describe::{RecognizerMethod, is_picture};
use crate::envelope::Envelope;
use crate::error::{Error, Result, ensure};

const FILE: Envelope =
    Envelope { magic: b"OWNFACEg", version: 2, noun: "gallery", error: Error::BadGallery };
/// Above what a gallery at its limits takes.
const MAX_BYTES: usize = 1_500_000_000;
/// A file holds a method as its place here. New ones go at the end.
const METHODS: [RecognizerMethod; 5] = {
    use RecognizerMethod::*;
    [FisherLbp, Lbph, Eigenfaces, Fisherfaces, Neural]
};

/// The contents of a saved gallery.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedGallery {
    pub(crate) header: Header,
    pub(crate) people: Vec<Person>,
}

impl Gallery {
    /// The whole gallery, unencrypted, for [`SavedGallery::from_bytes`].
    pub fn save(&self) -> Result<Vec<u8>> {
        FILE.seal(&version_2::write(&self.header, &self.people))
    }

    /// The same with nobody in it, which opens another recognizer with this method and model.
    pub fn save_header(&self) -> Result<Vec<u8>> {
        FILE.seal(&version_2::write(&self.header, &[]))
    }

    /// Each person of a change as a saved gallery of their own, with their name.
    pub fn records<'a>(&self, change: &'a Change) -> Result<Vec<(&'a str, Vec<u8>)>> {
        let save =
            |person| FILE.seal(&version_2::write(&self.header, std::slice::from_ref(person)));
        change.people.iter().map(|person| Ok((&*person.name, save(person)?))).collect()
    }
}

impl SavedGallery {
    /// Reads what this release or any earlier one saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= MAX_BYTES,
            TooLarge,
            "The file has {} bytes, and no gallery has over {MAX_BYTES}.",
            bytes.len()
        );
        let read = match FILE.unwrap(bytes)? {
            (1, body) => version_1::read(FILE.parse(body)?),
            (_, body) => version_2::read(FILE.parse(body)?),
        };
        let saved = read.ok_or_else(|| FILE.damaged("its contents make no sense"))?;
        saved.check().map(|()| saved)
    }

    /// What made it.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Everyone in it.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// Keeps only the samples that `keep` accepts, and the people who still have one.
    pub fn retain_samples(&mut self, mut keep: impl FnMut(Id) -> bool) {
        self.people.retain_mut(|person| {
            person.samples.retain(|sample| keep(sample.id));
            !person.samples.is_empty()
        });
    }

    /// Refuses people whom no enrolment could have made.
    fn check(&self) -> Result<()> {
        let mut names = HashSet::with_capacity(self.people.len());
        for Person { name, data, samples, .. } in &self.people {
            let is_sound = check_name(name).and(check_data(data.as_deref())).is_ok()
                && names.insert(name)
                && !samples.is_empty()
                && samples.iter().all(|sample| {
                    sample.descriptor.length() == self.header.length
                        && sample.picture.iter().all(is_picture)
                });
            if !is_sound {
                let start: String = name.chars().take(40).collect();
                return Err(FILE.damaged(format!(
                    "the entry for {start:?} is empty, repeated or of the wrong size"
                )));
            }
        }
        Ok(())
    }
}
