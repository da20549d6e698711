//! Everyone's mean in 8 bits, for a quick first pass of the search.
//!
//! The rounding error has a known bound, so the shortlist is sure to hold the true nearest.

use crate::describe::Descriptor;
use crate::math::{ByteRows, vector};

#[derive(Debug, Clone)]
pub struct Index {
    pub rows: ByteRows,
    /// The longest rounding error of any row so far, which bounds the error of a cosine.
    error: f32,
}

impl Index {
    pub fn new(length: usize) -> Self {
        Self { rows: ByteRows::new(length), error: 0.0 }
    }

    /// Replaces a row, or appends one if `place` is the number of rows.
    pub fn set(&mut self, place: usize, mut mean: Vec<f32>) {
        let (bytes, step) = ByteRows::round(&mean);
        self.rows.set(place, &bytes, step);
        mean.iter_mut().zip(bytes).for_each(|(value, byte)| *value -= step * f32::from(byte));
        self.error = self.error.max(vector::dot(&mean, &mean).sqrt());
    }

    /// The places of all rows that could be among the `count` nearest.
    pub fn shortlist(&self, probe: &Descriptor, count: usize) -> impl Iterator<Item = usize> {
        let cosines = probe.cosines(&self.rows);
        let floor = vector::highest(&cosines, count)[0] - 2.1 * self.error - 1e-5;
        let near = cosines.into_iter().enumerate().filter(move |&(_, cosine)| cosine >= floor);
        near.map(|(place, _)| place)
    }
}
