//! Vectors in 8 bits, for dot products that are bound by memory: a quarter of the bytes is four times the speed.

use wide::{i8x16, i16x8, i16x16, i32x4};

use super::vector;

/// Rows of one length, each with a scale of its own.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ByteRows {
    /// Groups of 16 values in a row; the last is padded with zeros.
    groups: usize,
    bytes: Vec<i8x16>,
    /// What 1 stands for in each row.
    steps: Vec<f32>,
}

impl ByteRows {
    pub fn new(length: usize) -> Self {
        Self { groups: length.div_ceil(16).max(1), bytes: Vec::new(), steps: Vec::new() }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.bytes.reserve(rows * self.groups);
        self.steps.reserve(rows);
    }

    /// The values in steps that fill a byte, and the size of a step.
    pub fn round(values: &[f32]) -> (Vec<i8>, f32) {
        let step = (vector::peak(values) / 127.0).max(f32::MIN_POSITIVE);
        let mut rounded = values.to_vec();
        vector::map(&mut rounded, |value| (value / step).round_ties_even());
        (rounded.into_iter().map(|whole| whole as i8).collect(), step)
    }

    /// Replaces a row, or appends one if `place` is the number of rows.
    pub fn set(&mut self, place: usize, bytes: &[i8], step: f32) {
        if place == self.steps.len() {
            self.steps.push(0.0);
            self.bytes.resize((place + 1) * self.groups, i8x16::ZERO);
        }
        let row = &mut self.bytes[place * self.groups..][..self.groups];
        bytemuck::cast_slice_mut(row)[..bytes.len()].copy_from_slice(bytes);
        self.steps[place] = step;
    }

    pub fn remove(&mut self, place: usize) {
        self.steps.remove(place);
        self.bytes.drain(place * self.groups..(place + 1) * self.groups);
    }

    /// Each row's dot product with `probe`, which is no longer than a row and whose length as a vector
    /// is about 32,767. That keeps a sum within 32767 * 127 * √length, which fits for 250,000 values.
    pub fn dots(&self, probe: &[i16]) -> Vec<f32> {
        let mut padded = vec![[i16x8::ZERO; 2]; self.groups];
        bytemuck::cast_slice_mut(&mut padded)[..probe.len()].copy_from_slice(probe);
        let dot = |(row, step): (&[i8x16], &f32)| {
            let mut sum = i32x4::ZERO;
            for (&bytes, probe) in row.iter().zip(&padded) {
                let [low, high]: [i16x8; 2] = bytemuck::cast(i16x16::from_i8x16(bytes));
                sum += low.dot(probe[0]) + high.dot(probe[1]);
            }
            sum.reduce_add() as f32 * step
        };
        self.bytes.chunks_exact(self.groups).zip(&self.steps).map(dot).collect()
    }
}
