//! Templates in 8 bits, for a quick first pass of the search.
//!
//! The pass is bound by memory, so a quarter of the bytes is four times the speed. The rounding
//! error has a known bound, so the shortlist is sure to hold the true nearest.

use super::descriptor::{Descriptor, UNIT};
use crate::math::vector;
use wide::{i8x16, i16x8, i16x16, i32x4};

#[derive(Debug, Clone)]
pub struct Index {
    /// Groups of 16 values in a row; the last is padded with zeros.
    groups: usize,
    rows: Vec<i8x16>,
    /// What 1 stands for in each row.
    steps: Vec<f32>,
    /// The longest rounding error of any row so far, which bounds the error of a cosine.
    error: f32,
}

impl Index {
    pub fn new(length: usize) -> Self {
        Self { groups: length.div_ceil(16).max(1), rows: Vec::new(), steps: Vec::new(), error: 0.0 }
    }

    /// Replaces a row, or appends one if `place` is the number of rows.
    pub fn set(&mut self, place: usize, template: &[f32]) {
        if place == self.steps.len() {
            self.steps.push(0.0);
            self.rows.resize((place + 1) * self.groups, i8x16::ZERO);
        }
        let step = (vector::peak(template) / 127.0).max(f32::MIN_POSITIVE);
        let mut rounded = template.to_vec();
        vector::map(&mut rounded, |value| (value / step).round_ties_even());
        let row: &mut [i8] =
            bytemuck::cast_slice_mut(&mut self.rows[place * self.groups..][..self.groups]);
        row.iter_mut().zip(&rounded).for_each(|(byte, &whole)| *byte = whole as i8);
        vector::add_scaled(&mut rounded, -1.0 / step, template);
        self.error = self.error.max(step * vector::dot(&rounded, &rounded).sqrt());
        self.steps[place] = step;
    }

    pub fn remove(&mut self, place: usize) {
        self.steps.remove(place);
        self.rows.drain(place * self.groups..(place + 1) * self.groups);
    }

    /// The places of all rows that could be among the `count` nearest.
    pub fn shortlist(&self, probe: &Descriptor, count: usize) -> impl Iterator<Item = usize> {
        let mut padded = vec![[i16x8::ZERO; 2]; self.groups];
        bytemuck::cast_slice_mut(&mut padded)[..probe.steps().len()].copy_from_slice(probe.steps());
        let cosine = |(row, step): (&[i8x16], &f32)| dot(row, &padded) as f32 * (step / UNIT);
        let cosines: Vec<f32> =
            self.rows.chunks_exact(self.groups).zip(&self.steps).map(cosine).collect();

        // The `count` highest so far, lowest first.
        let mut highest = vec![f32::MIN; count.max(1)];
        for &cosine in &cosines {
            if cosine > highest[0] {
                let place = highest.partition_point(|&high| high < cosine);
                highest[..place].rotate_left(1);
                highest[place - 1] = cosine;
            }
        }
        let floor = highest[0] - 2.1 * self.error - 1e-5;
        cosines
            .into_iter()
            .enumerate()
            .filter(move |&(_, cosine)| cosine >= floor)
            .map(|(place, _)| place)
    }
}

/// A unit probe keeps the sum within 32767 * 127 * √length, which fits for 250,000 values.
fn dot(row: &[i8x16], probe: &[[i16x8; 2]]) -> i32 {
    let mut sum = i32x4::ZERO;
    for (&bytes, probe) in row.iter().zip(probe) {
        let [low, high]: [i16x8; 2] = bytemuck::cast(i16x16::from_i8x16(bytes));
        sum += low.dot(probe[0]) + high.dot(probe[1]);
    }
    sum.reduce_add()
}
