//! Enrolled people, the decisions about them, and their saved form. Knows nothing of detection.

mod decision;
mod descriptor;
mod index;
mod saved;

pub use decision::{Candidate, Identity, Policy, Thresholds, Verdict};
pub use descriptor::Descriptor;

use crate::Image;
use crate::classic::MAX_SAMPLES;
use crate::classify::ClassifierOptions;
use crate::error::{Error, Result, ensure};
use crate::math::vector;
use index::Index;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most descriptor values in a gallery: 500,000 samples under the default method.
const MAX_VALUES: usize = 128_000_000;
const MAX_SAMPLES_EACH: usize = 10_000;
const MAX_NAME_BYTES: usize = 1_000;

/// A way to recognise faces in whole photos.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RecognizerMethod {
    /// LBP around landmarks, through a Fisher projection that was fitted beforehand.
    #[default]
    FisherLbp,
    /// LBP histograms of the aligned crop.
    Lbph,
    /// Eigenfaces of the gallery pick the candidate, and Fisher-LBP confirms it.
    Eigenfaces,
    /// Fisherfaces of the gallery pick the candidate, and Fisher-LBP confirms it.
    Fisherfaces,
    /// A deep embedding from an ONNX model.
    Neural,
}

impl RecognizerMethod {
    /// Whether it refits on the gallery, which must then hold a small picture of each sample.
    pub fn keeps_crops(self) -> bool {
        matches!(self, Self::Eigenfaces | Self::Fisherfaces)
    }

    /// The name that the `method` option gives it.
    pub fn name(self) -> &'static str {
        ["fisher-lbp", "lbph", "eigenfaces", "fisherfaces", "neural"][self as usize]
    }
}

/// What made a gallery.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Header {
    /// The id of the weights and the alignment.
    pub model: String,
    /// The number of values in a descriptor.
    pub length: usize,
    /// The method.
    pub method: RecognizerMethod,
    /// The classifier, which is seeded and so refits to the same result.
    pub classifier: ClassifierOptions,
}

/// One enrolled face.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// What is compared.
    pub descriptor: Descriptor,
    /// The aligned grey crop, under the methods that [keep one](RecognizerMethod::keeps_crops).
    pub crop: Option<Image>,
}

/// A name and at least one sample.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Compared exactly. The JavaScript API puts names in Unicode form NFC first.
    pub name: String,
    /// No two are equal.
    pub samples: Vec<Sample>,
}

impl Person {
    /// The unit-length mean of the descriptors, which is what a probe is compared with.
    pub fn template(&self) -> Vec<f32> {
        Descriptor::mean(self.samples.iter().map(|sample| &sample.descriptor))
    }
}

/// People, in the order in which they were first enrolled.
#[derive(Debug, Clone)]
pub struct Gallery {
    header: Header,
    people: Vec<Person>,
    places: BTreeMap<String, usize>,
    samples: usize,
    index: Index,
}

/// People on their way into a gallery, or out of one, with what made them. This is what is saved.
#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    /// What made the descriptors.
    pub header: Header,
    /// No two have one name.
    pub people: Vec<Person>,
}

impl Gallery {
    /// An empty gallery.
    pub fn new(header: Header) -> Self {
        let index = Index::new(header.length);
        Self { header, people: Vec::new(), places: BTreeMap::new(), samples: 0, index }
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
        self.places.get(name).map(|&place| &self.people[place]).ok_or_else(|| {
            let message =
                format!("Nobody is enrolled as {name:?}. Enrol them first; `names` lists who is.");
            Error::UnknownName(message)
        })
    }

    /// Checks that a batch can be added, and leaves in it only the samples that are new.
    pub fn vet(&self, mut batch: Batch) -> Result<Batch> {
        let (ours, theirs) = (&self.header, &batch.header);
        let kind = |header: &Header| (header.length, header.method.keeps_crops());
        ensure!(
            ours.model == theirs.model && kind(ours) == kind(theirs),
            BadGallery,
            "The gallery was made by the method {:?} with the model {:?}, and cannot be used by {:?} with {:?}. Open it with its own method and model, or enrol everyone again.",
            theirs.method.name(),
            theirs.model,
            ours.method.name(),
            ours.model
        );
        batch.check()?;
        let mut total = self.samples;
        for Person { name, samples } in &mut batch.people {
            let known = self.places.get(name).map_or(&[][..], |&place| &self.people[place].samples);
            ensure!(
                known.len().max(samples.len()) <= MAX_SAMPLES_EACH,
                TooLarge,
                "{name:?} has {} samples, over the limit of {MAX_SAMPLES_EACH}. Five to ten good ones are enough.",
                samples.len()
            );
            // A repeat would count as more evidence than it is.
            for sample in std::mem::take(samples) {
                if !known.iter().chain(&*samples).any(|other| other.descriptor == sample.descriptor)
                {
                    samples.push(sample);
                }
            }
            ensure!(
                known.len() + samples.len() <= MAX_SAMPLES_EACH,
                TooLarge,
                "{name:?} would have over {MAX_SAMPLES_EACH} samples, which is the limit. Five to ten good ones are enough."
            );
            total += samples.len();
        }
        let most =
            if ours.method.keeps_crops() { MAX_SAMPLES } else { MAX_VALUES / ours.length.max(256) };
        ensure!(
            total <= most,
            TooLarge,
            "The gallery would have {total} samples, over this method's limit of {most}. Forget some, or use several galleries."
        );
        batch.people.retain(|person| !person.samples.is_empty());
        Ok(batch)
    }

    /// Adds a batch, all or none.
    pub fn add(&mut self, batch: Batch) -> Result<()> {
        for mut person in self.vet(batch)?.people {
            self.samples += person.samples.len();
            let place = *self.places.entry(person.name.clone()).or_insert(self.people.len());
            match self.people.get_mut(place) {
                Some(known) => known.samples.append(&mut person.samples),
                None => self.people.push(person),
            }
            self.index.set(place, &self.people[place].template());
        }
        Ok(())
    }

    /// Removes a person, and says whether there was one of that name.
    pub fn forget(&mut self, name: &str) -> bool {
        let Some(place) = self.places.remove(name) else { return false };
        self.samples -= self.people.remove(place).samples.len();
        self.places.values_mut().for_each(|other| *other -= usize::from(*other > place));
        self.index.remove(place);
        true
    }

    /// The places in [`people`](Self::people) and the distances of the `count` nearest, nearest first.
    pub fn nearest(&self, probe: &Descriptor, count: usize) -> Vec<(usize, f32)> {
        let exact = |place: usize| (place, probe.distance(&self.people[place].template()));
        let shortlist: Vec<_> = self.index.shortlist(probe, count).map(exact).collect();
        let order = vector::order(shortlist.iter().map(|&(_, distance)| distance));
        order.into_iter().take(count).map(|entry| shortlist[entry]).collect()
    }
}

/// Refuses a name that is blank or too long.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(
        !name.trim().is_empty(),
        BadOption,
        "The name {name:?} is blank. Give the person a name."
    );
    ensure!(
        name.len() <= MAX_NAME_BYTES,
        TooLarge,
        "The name has {} bytes, over the limit of {MAX_NAME_BYTES}. Use a shorter one.",
        name.len()
    );
    Ok(())
}

#[cfg(test)]
mod tests;
