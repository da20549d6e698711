//! A gallery as plain bytes: its [`Header`], then its people. Changing either needs a new version.

use super::{Batch, Gallery, Header, Person, check_name};
use crate::envelope::Envelope;
use crate::error::{Error, Result, ensure};
use std::collections::BTreeSet;

const FILE: Envelope =
    Envelope { magic: b"OWNFACEg", version: 1, noun: "gallery", error: Error::BadGallery };
/// Above what a gallery at its limit of samples takes.
const MAX_BYTES: usize = 1_000_000_000;

impl Gallery {
    /// The whole gallery, unencrypted, for [`Batch::load`].
    pub fn save(&self) -> Result<Vec<u8>> {
        FILE.seal(&(&self.header, &self.people))
    }
}

impl Batch {
    /// Each person as a saved gallery of their own, with their name.
    pub fn save_each(&self) -> Result<Vec<(&str, Vec<u8>)>> {
        let save = |person| FILE.seal(&(&self.header, std::slice::from_ref(person)));
        self.people.iter().map(|person| Ok((&*person.name, save(person)?))).collect()
    }

    /// Reads a saved gallery.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= MAX_BYTES,
            TooLarge,
            "The file has {} bytes, and no gallery has over {MAX_BYTES}.",
            bytes.len()
        );
        let (header, people): (Header, Vec<Person>) = FILE.open(bytes)?;
        header.classifier.check().map_err(|_| FILE.damaged("its classifier is out of range"))?;
        Ok(Self { header, people })
    }

    /// Refuses people whom no enrolment could have made.
    pub(super) fn check(&self) -> Result<()> {
        let mut names = BTreeSet::new();
        for Person { name, samples } in &self.people {
            let is_sound = check_name(name).is_ok()
                && names.insert(name)
                && !samples.is_empty()
                && samples.iter().all(|sample| {
                    sample.descriptor.steps().len() == self.header.length
                        && sample.crop.is_some() == self.header.method.keeps_crops()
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
