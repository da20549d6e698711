//! Enrolled people, the decisions about them, and their saved form. It runs no network.

mod change;
mod edit;
mod enrol;
mod group;
mod import;
mod index;
mod judge;
mod mixing;
mod person;
mod rules;
mod saved;
#[cfg(test)]
mod tests;

pub use change::Change;
pub use edit::Edit;
pub use enrol::{Enrolled, SampleReport};
pub use group::{FacePlace, GroupOptions};
pub use import::ImportOptions;
pub use judge::{Candidate, Identity, Judge, Reason};
pub use person::{Id, Person, Sample};
pub use rules::{Rules, Verdict};
pub use saved::SavedGallery;

use std::collections::HashMap;

use crate::describe::{Descriptor, RecognizerMethod};
use crate::error::{Error, Result};
use crate::math::vector;
use index::Index;

/// What made a gallery.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    /// The id of the model whose descriptors it holds.
    pub model: String,
    /// The number of values in a descriptor.
    pub length: usize,
    /// The method.
    pub method: RecognizerMethod,
    /// Whether new samples keep their pictures.
    pub keeps_pictures: bool,
    /// The classifier's settings, which only a recognizer reads. Empty for the default.
    pub(crate) classifier: Vec<u8>,
}

impl Header {
    /// For a gallery that is used alone, with descriptors from elsewhere.
    pub fn new(model: &str, length: usize, method: RecognizerMethod) -> Self {
        Self { model: model.into(), length, method, keeps_pictures: false, classifier: Vec::new() }
    }
}

/// People, in the order in which they were first enrolled, and the rules for deciding about them.
#[derive(Debug, Clone)]
pub struct Gallery {
    header: Header,
    rules: Rules,
    people: Vec<Person>,
    places: HashMap<String, usize>,
    index: Index,
    /// The number of samples, and the bytes of pictures and data.
    samples: usize,
    bulk: usize,
    /// Counts the changes.
    revision: u64,
}

impl Gallery {
    /// An empty gallery. Refuses rules that are out of range, or whose curve is another model's.
    pub fn new(header: Header, rules: Rules) -> Result<Self> {
        rules.check()?;
        rules.check_model(&header)?;
        let (people, places, index) = (Vec::new(), HashMap::new(), Index::new(header.length));
        Ok(Self { header, rules, people, places, index, samples: 0, bulk: 0, revision: 0 })
    }

    /// What makes its descriptors.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Everyone.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// The person of that name.
    pub fn person(&self, name: &str) -> Result<&Person> {
        self.find(name).ok_or_else(|| Error::UnknownName { name: name.into() })
    }

    fn find(&self, name: &str) -> Option<&Person> {
        self.places.get(name).map(|&place| &self.people[place])
    }

    /// Removes everyone.
    pub fn clear(&mut self) {
        (self.people, self.places) = Default::default();
        (self.index, self.samples, self.bulk) = (Index::new(self.header.length), 0, 0);
        self.revision += 1;
    }

    /// A number that differs after every change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The `count` nearest people with their distances, nearest first.
    fn nearest(&self, probe: &Descriptor, count: usize) -> Vec<(&Person, f32)> {
        let people = self.index.shortlist(probe, count).map(|place| &self.people[place]);
        let shortlist: Vec<_> = people.map(|one| (one, probe.distance(&one.mean()))).collect();
        let order = vector::order(shortlist.iter().map(|&(_, distance)| distance));
        order.into_iter().take(count).map(|entry| shortlist[entry]).collect()
    }
}
