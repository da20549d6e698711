//! Whether a probe is somebody. Every rule here fails closed.

use super::{Descriptor, Gallery, Person};
use crate::describe::Curve;
use serde::Serialize;

/// A search may name a stranger this many times as often as one comparison: 1e-3 for 1e-4.
const SEARCH_ALLOWANCE: f64 = 10.0;
/// Two people are too close to call unless their distances differ by this share of the threshold.
const MARGIN: f32 = 0.1;
/// The false match rate is divided by this when both sides of a comparison are blurred.
const BLUR_CAUTION: f64 = 100.0;
const CANDIDATES: usize = 5;

/// Where thresholds come from.
#[derive(Debug, Clone, PartialEq)]
pub enum Thresholds {
    /// The model's measured curve.
    Calibrated(Curve),
    /// One distance, whatever the rate and the size of the gallery.
    Fixed(f32),
}

/// The answer to "is this that person?"
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Verdict {
    /// Whether the distance is within the threshold.
    #[serde(rename = "match")]
    pub is_match: bool,
    /// `1 - cosine`: 0 for the same picture, and about 1 for a stranger under a learned method.
    pub distance: f32,
    /// The largest distance that matches.
    pub threshold: f32,
}

/// An enrolled person who is near a probe. Being a candidate is not being a match.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Candidate {
    /// Their name.
    pub name: String,
    /// Their distance from the probe.
    pub distance: f32,
}

/// The answer to "who is this?"
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Identity {
    /// Nobody, for a stranger or when in doubt.
    pub name: Option<String>,
    /// The first candidate's distance; infinite if the gallery is empty.
    pub distance: f32,
    /// The largest distance at which that candidate is named.
    pub threshold: f32,
    /// Up to five people, best first.
    pub candidates: Vec<Candidate>,
}

/// Thresholds at a chosen false match rate.
#[derive(Debug, Clone, Copy)]
pub struct Policy<'a> {
    /// Where thresholds come from.
    pub thresholds: &'a Thresholds,
    /// The share of comparisons between two different people that may match.
    pub false_match_rate: f64,
}

impl Policy<'_> {
    /// Compares a probe with the mean of one person's descriptors. With none, nothing matches.
    pub fn compare<'d>(
        self,
        probe: &Descriptor,
        known: impl IntoIterator<Item = &'d Descriptor>,
    ) -> Verdict {
        let known: Vec<_> = known.into_iter().collect();
        let blurred = known.iter().filter(|descriptor| descriptor.blurred).count();
        let caution = if probe.blurred && 2 * blurred >= known.len() { BLUR_CAUTION } else { 1.0 };
        let policy = Self { false_match_rate: self.false_match_rate / caution, ..self };
        let threshold = policy.threshold(known.len());
        let distance =
            if known.is_empty() { f32::INFINITY } else { probe.distance(&Descriptor::mean(known)) };
        Verdict { is_match: distance <= threshold, distance, threshold }
    }

    /// Compares a probe with one enrolled person.
    pub fn verify(self, probe: &Descriptor, person: &Person) -> Verdict {
        self.compare(probe, person.samples.iter().map(|sample| &sample.descriptor))
    }

    /// The policy for each comparison in a search among so many people. Their false matches add up.
    pub fn for_search(self, people: usize) -> Self {
        let share = (SEARCH_ALLOWANCE / people.max(1) as f64).min(1.0);
        Self { false_match_rate: self.false_match_rate * share, ..self }
    }

    /// Names the best candidate, if they match and nobody else comes close.
    ///
    /// The best is the nearest, unless a `ranking` of places in the gallery says otherwise.
    pub fn identify(
        self,
        probe: &Descriptor,
        gallery: &Gallery,
        ranking: Option<&[usize]>,
    ) -> Identity {
        let people = gallery.people();
        let policy = self.for_search(people.len());
        let nearest = gallery.nearest(probe, CANDIDATES);
        let measured = |&place: &usize| (place, probe.distance(&people[place].template()));
        let ranked = ranking.map_or(nearest.clone(), |places| {
            places.iter().take(CANDIDATES).map(measured).collect()
        });
        let Some(&(best, distance)) = ranked.first() else { return self.nobody() };
        let Verdict { is_match, threshold, .. } = policy.verify(probe, &people[best]);
        let is_clear = nearest
            .iter()
            .all(|&(place, rival)| place == best || rival - distance >= MARGIN * threshold);
        let candidate = |(place, distance): (usize, f32)| Candidate {
            name: people[place].name.clone(),
            distance,
        };
        Identity {
            name: (is_match && is_clear).then(|| people[best].name.clone()),
            distance,
            threshold,
            candidates: ranked.into_iter().map(candidate).collect(),
        }
    }

    /// The answer when there is nothing to compare.
    pub fn nobody(self) -> Identity {
        Identity {
            name: None,
            distance: f32::INFINITY,
            threshold: self.threshold(1),
            candidates: Vec::new(),
        }
    }

    fn threshold(self, samples: usize) -> f32 {
        match self.thresholds {
            Thresholds::Calibrated(curve) => curve.threshold(self.false_match_rate, samples),
            Thresholds::Fixed(threshold) => *threshold,
        }
    }
}

impl Identity {
    /// A person is in a frame only once: of the faces that got one name, the nearest keeps it.
    pub fn keep_names_unique(faces: &mut [Self]) {
        for face in 0..faces.len() {
            let Self { name, distance, .. } = &faces[face];
            let is_better = |(other, of): (usize, &Self)| {
                &of.name == name && (of.distance, other) < (*distance, face)
            };
            if name.is_some() && faces.iter().enumerate().any(is_better) {
                faces[face].name = None;
            }
        }
    }
}
