//! A descriptor as it is kept and compared.

use crate::error::{Result, ensure};
use crate::math::{ByteRows, vector};

/// The integer that stands for 1.
const UNIT: f32 = i16::MAX as f32;

/// A vector of unit length in 16-bit steps. It cannot be empty, zero or NaN, which would match anyone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Descriptor {
    steps: Box<[i16]>,
}

impl Descriptor {
    /// Rounds a vector of unit length.
    pub fn new(values: &[f32]) -> Result<Self> {
        ensure!(
            (vector::dot(values, values) - 1.0).abs() < 1e-3,
            NoFace,
            "The model gave no usable descriptor for this face. Use a clearer picture; with a model of your own, check its options."
        );
        let round = |value: &f32| (value * UNIT).round_ties_even() as i16;
        Ok(Self { steps: values.iter().map(round).collect() })
    }

    /// Takes steps that were saved, if they are of unit length.
    pub(crate) fn from_steps(steps: Box<[i16]>) -> Option<Self> {
        let squares: u64 = steps.iter().map(|&step| u64::from(i32::from(step).pow(2) as u32)).sum();
        (((squares as f32).sqrt() / UNIT - 1.0).abs() < 5e-3).then_some(Self { steps })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (pairs, []) = bytes.as_chunks() else { return None };
        Self::from_steps(pairs.iter().copied().map(i16::from_le_bytes).collect())
    }

    /// The steps, little-endian.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.steps.iter().map(|step| step.to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// The number of values.
    pub fn length(&self) -> usize {
        self.steps.len()
    }

    /// Its values.
    pub fn to_vec(&self) -> Vec<f32> {
        let mut values: Vec<f32> = self.steps.iter().copied().map(f32::from).collect();
        vector::normalize(&mut values);
        values
    }

    /// The mean at unit length, of descriptors that are equally long.
    pub fn mean<'a>(descriptors: impl IntoIterator<Item = &'a Self>) -> Vec<f32> {
        let mut sum = Vec::new();
        for Self { steps } in descriptors {
            sum.resize(steps.len(), 0.0);
            sum.iter_mut().zip(steps).for_each(|(sum, &step)| *sum += f32::from(step));
        }
        vector::normalize(&mut sum);
        sum
    }

    /// `1 - cosine`, from 0 to 2, to a unit vector of the same length.
    pub fn distance(&self, other: &[f32]) -> f32 {
        (1.0 - vector::dot(&self.to_vec(), other)).max(0.0)
    }

    /// Its cosine to each of some unit rows of the same length.
    pub(crate) fn cosines(&self, rows: &ByteRows) -> Vec<f32> {
        let mut cosines = rows.dots(&self.steps);
        vector::scale(&mut cosines, UNIT.recip());
        cosines
    }
}
