//! A centred linear map.

use super::{Matrix, vector};
use serde::{Deserialize, Serialize};

/// `basis * (x - mean)`, with one basis vector to a row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Projection {
    mean: Vec<f32>,
    basis: Matrix,
}

impl Projection {
    /// # Panics
    /// Unless `mean` is as long as a row of `basis`.
    pub fn new(mean: Vec<f32>, basis: Matrix) -> Self {
        assert_eq!(mean.len(), basis.columns());
        Self { mean, basis }
    }

    /// What is subtracted first.
    pub fn mean(&self) -> &[f32] {
        &self.mean
    }

    /// `outputs x inputs`.
    pub fn basis(&self) -> &Matrix {
        &self.basis
    }

    /// The mean and the basis.
    pub fn into_parts(self) -> (Vec<f32>, Matrix) {
        (self.mean, self.basis)
    }

    /// Keeps the outputs in `range`.
    pub fn keep_outputs(&mut self, range: std::ops::Range<usize>) {
        self.basis.keep_rows(range);
    }

    /// Scales each basis vector to unit length, and returns the lengths that they had.
    pub fn normalize(&mut self) -> Vec<f32> {
        let lengths = self.basis.iter().map(|row| vector::dot(row, row).sqrt()).collect();
        self.basis.iter_mut().for_each(vector::normalize);
        lengths
    }

    /// Projects one vector.
    pub fn apply(&self, mut input: Vec<f32>) -> Vec<f32> {
        vector::add_scaled(&mut input, -1.0, &self.mean);
        self.basis.times_vector(&input)
    }

    /// Projects each row.
    pub fn apply_to_rows(&self, mut inputs: Matrix) -> Matrix {
        inputs.iter_mut().for_each(|row| vector::add_scaled(row, -1.0, &self.mean));
        inputs.times_transposed(&self.basis)
    }

    /// `mean + basisᵀ * outputs`: the inverse, for an orthonormal basis. Missing outputs count as 0.
    pub fn restore(&self, outputs: &[f32]) -> Vec<f32> {
        let mut input = self.mean.clone();
        self.basis
            .iter()
            .zip(outputs)
            .for_each(|(row, &by)| vector::add_scaled(&mut input, by, row));
        input
    }
}

#[derive(Deserialize)]
struct Unchecked {
    mean: Vec<f32>,
    basis: Matrix,
}

impl TryFrom<Unchecked> for Projection {
    type Error = &'static str;

    fn try_from(Unchecked { mean, basis }: Unchecked) -> Result<Self, Self::Error> {
        let sound = mean.len() == basis.columns() && mean.iter().all(|value| value.is_finite());
        (sound && basis.rows() > 0).then_some(Self { mean, basis }).ok_or("a damaged projection")
    }
}
