//! Whether two faces are near enough. Every rule here fails closed.

use std::sync::Arc;

use serde::Serialize;

use super::{Header, Person};
use crate::describe::crowd::Caution;
use crate::describe::{Curve, DescribedFace, Descriptor};
use crate::error::{Result, ensure};
use crate::terms::FALSE_MATCH_RATE;

pub(super) const DEFAULT_FALSE_MATCH_RATE: f64 = 1e-4;
/// A caution that is more than any threshold, for a face whose alignment cannot be trusted.
const NO_MATCH: f32 = 2.0;

/// What a gallery decides by.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules {
    /// The model's measured thresholds.
    pub curve: Option<Arc<Curve>>,
    /// The share of comparisons between two different people that may match. Default 1e-4.
    pub false_match_rate: Option<f64>,
    /// One distance in place of a rate, whatever the faces and the size of the gallery.
    pub threshold: Option<f32>,
}

/// The answer to "is this that person?"
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// Whether the distance is within the threshold.
    #[serde(rename = "match")]
    pub is_match: bool,
    /// `1 - cosine`: 0 for the same picture, and about 1 for a stranger under a learned method.
    pub distance: f32,
    /// The largest distance at which these two faces match.
    pub threshold: f32,
    /// The estimated share of strangers who would come this near, if the model has a curve. It is no
    /// probability of being the person.
    pub stranger_rate: Option<f64>,
}

/// One side of a comparison: a face, or the mean of a person's samples.
pub(super) struct Side {
    pub mean: Vec<f32>,
    samples: usize,
    /// What it takes off the threshold by lying where strangers crowd together.
    pub caution: f32,
}

impl Rules {
    /// Refuses settings outside their ranges.
    pub fn check(&self) -> Result<()> {
        if let Some(threshold) = self.threshold {
            ensure!(
                threshold > 0.0 && threshold < 1.0,
                BadOption,
                "`threshold` is {threshold}. Give a cosine distance above 0 and below 1, such as 0.45."
            );
        }
        self.rate(None).map(drop)
    }

    pub(super) fn check_model(&self, Header { model, length, .. }: &Header) -> Result<()> {
        let Some(curve) = &self.curve else { return Ok(()) };
        let measured_on = curve.model().unwrap_or(model);
        ensure!(
            measured_on == model && curve.crowd().is_none_or(|crowd| crowd.length() == *length),
            BadOption,
            "The curve was measured on the model {measured_on:?}, and does not fit {model:?}. Name the method or model that it is for, or calibrate again."
        );
        Ok(())
    }

    /// The rate that a call asks for, or else the gallery's own.
    pub(super) fn rate(&self, asked: Option<f64>) -> Result<f64> {
        let asked = asked.or(self.false_match_rate);
        ensure!(
            asked.is_none() || self.threshold.is_none(),
            BadOption,
            "A fixed `threshold` cannot keep to a {FALSE_MATCH_RATE}. Pass only one of them."
        );
        let rate = asked.unwrap_or(DEFAULT_FALSE_MATCH_RATE);
        ensure!(
            rate > 0.0 && rate < 1.0,
            BadOption,
            "{FALSE_MATCH_RATE} is {rate}. Give a share above 0 and below 1, such as 1e-4."
        );
        Ok(rate)
    }

    pub(super) fn face(&self, face: &DescribedFace) -> Side {
        let caution = match face.quality.is_unfitted() {
            true => NO_MATCH,
            false => self.caution(&face.descriptor, face.caution),
        };
        Side { mean: face.descriptor.to_vec(), samples: 1, caution }
    }

    pub(super) fn person(&self, person: &Person) -> Side {
        self.samples(&person.descriptors().collect::<Vec<_>>())
    }

    /// Samples that cancel out, or none, match nobody.
    pub(super) fn samples(&self, descriptors: &[&Descriptor]) -> Side {
        let mean = Descriptor::mean(descriptors.iter().copied());
        let caution = match descriptors {
            [only] => self.caution(only, None),
            _ => Descriptor::new(&mean).map_or(f32::INFINITY, |mean| self.caution(&mean, None)),
        };
        Side { mean, samples: descriptors.len(), caution }
    }

    fn caution(&self, descriptor: &Descriptor, known: Option<Caution>) -> f32 {
        let crowd = self.curve.as_ref().and_then(|curve| curve.crowd());
        crowd.map_or(0.0, |crowd| crowd.caution(descriptor, known))
    }

    pub(super) fn compare(&self, one: &Side, other: &Side, rate: f64) -> Verdict {
        let distance = match other.samples.min(one.samples) {
            0 => f32::INFINITY,
            _ => (1.0 - crate::math::vector::dot(&one.mean, &other.mean)).max(0.0),
        };
        // Two means lie nearer than a mean and one face, so they count as one mean of all their samples.
        let samples = (one.samples + other.samples).saturating_sub(1);
        let caution = one.caution + other.caution;
        let curve = self.curve.as_deref();
        let threshold = self.threshold(rate, samples, caution);
        let stranger_rate = curve.map(|curve| curve.rate(distance + caution, samples));
        Verdict { is_match: distance <= threshold, distance, threshold, stranger_rate }
    }

    pub(super) fn threshold(&self, rate: f64, samples: usize, caution: f32) -> f32 {
        let measured = || Some(self.curve.as_ref()?.threshold(rate, samples) - caution);
        let fixed = self.threshold.filter(|_| caution < NO_MATCH);
        fixed.or_else(measured).unwrap_or(f32::NEG_INFINITY)
    }
}
