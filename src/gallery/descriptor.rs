//! A descriptor as the gallery keeps it.

use crate::error::{Result, ensure};
use crate::math::vector;
use serde::{Deserialize, Serialize};

/// The integer that stands for 1.
pub(super) const UNIT: f32 = i16::MAX as f32;

/// A vector of unit length in 16-bit steps. It cannot be empty, zero or NaN, which would match anyone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Descriptor {
    steps: Vec<i16>,
    /// Whether it is of a blurred face. Blurred strangers look more alike than sharp ones.
    pub blurred: bool,
}

#[derive(Deserialize)]
struct Unchecked {
    steps: Vec<i16>,
    blurred: bool,
}

impl TryFrom<Unchecked> for Descriptor {
    type Error = &'static str;

    fn try_from(Unchecked { steps, blurred }: Unchecked) -> Result<Self, Self::Error> {
        let squares: i64 = steps.iter().map(|&step| i64::from(i32::from(step).pow(2))).sum();
        let is_unit = ((squares as f32).sqrt() / UNIT - 1.0).abs() < 5e-3;
        is_unit.then_some(Self { steps, blurred }).ok_or("a descriptor is not of unit length")
    }
}

impl Descriptor {
    /// Rounds a vector of unit length.
    pub fn new(values: &[f32]) -> Result<Self> {
        ensure!(
            (vector::dot(values, values) - 1.0).abs() < 1e-3,
            NoFace,
            "The model gave no usable descriptor for this face. Use a clearer picture; with a model of your own, check its options."
        );
        let steps = values.iter().map(|value| (value * UNIT).round_ties_even() as i16).collect();
        Ok(Self { steps, blurred: false })
    }

    pub(super) fn steps(&self) -> &[i16] {
        &self.steps
    }

    /// Its values.
    pub fn to_vec(&self) -> Vec<f32> {
        Self::mean([self])
    }

    /// The mean at unit length, of descriptors that are equally long.
    pub fn mean<'a>(descriptors: impl IntoIterator<Item = &'a Self>) -> Vec<f32> {
        let mut sum = Vec::new();
        for Self { steps, .. } in descriptors {
            sum.resize(steps.len(), 0.0);
            sum.iter_mut().zip(steps).for_each(|(sum, &step)| *sum += f32::from(step));
        }
        vector::normalize(&mut sum);
        sum
    }

    /// `1 - cosine`, from 0 to 2, to a template of the same length.
    pub fn distance(&self, template: &[f32]) -> f32 {
        (1.0 - vector::dot(&self.to_vec(), template)).max(0.0)
    }
}
