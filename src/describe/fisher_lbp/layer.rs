//! A linear map held as 8-bit integers, a quarter of the download and quicker to apply.

use crate::math::{Matrix, vector};
use serde::{Deserialize, Serialize};
use wide::{f32x4, i16x8, i16x16, i32x8};

/// Weights to a SIMD vector. Rows are padded with zeros to a multiple of it.
const LANES: usize = 16;
/// Inputs are rounded to this many steps of the largest.
const INPUT_STEPS: f32 = 4095.0;
/// Up to here, a lane's sum of an eighth of the products fits 32 bits.
const MAX_INPUTS: usize = 16_000;

/// `outputs x inputs` weights, each row in 127 steps of its own largest value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    steps: Vec<f32>,
    #[serde(with = "serde_bytes")]
    weights: Vec<u8>,
}

impl Layer {
    /// Rounds a matrix with one output to a row.
    pub fn new(matrix: &Matrix) -> Self {
        let (mut steps, mut weights) = (Vec::new(), Vec::new());
        for row in matrix.iter() {
            let step = (vector::peak(row) / 127.0).max(f32::MIN_POSITIVE);
            weights.extend(row.iter().map(|weight| (weight / step).round() as i8 as u8));
            weights.resize(weights.len().next_multiple_of(LANES), 0);
            steps.push(step);
        }
        Self { steps, weights }
    }

    pub fn outputs(&self) -> usize {
        self.steps.len()
    }

    /// Whether a layer that was read from a file is whole, and takes this many inputs.
    pub fn takes(&self, inputs: usize) -> bool {
        (1..=MAX_INPUTS).contains(&inputs)
            && self.outputs().checked_mul(inputs.next_multiple_of(LANES))
                == Some(self.weights.len())
            && self.steps.iter().all(|step| step.is_finite())
    }

    /// Appends the outputs.
    pub fn apply(&self, inputs: &[f32], outputs: &mut Vec<f32>) {
        let input_step = (vector::peak(inputs) / INPUT_STEPS).max(f32::MIN_POSITIVE);
        let rounded = round(inputs, input_step.recip());
        for (row, step) in self.weights.chunks_exact(LANES * rounded.len()).zip(&self.steps) {
            let mut sums = i32x8::ZERO;
            for (&weights, &inputs) in row.as_chunks::<LANES>().0.iter().zip(&rounded) {
                sums += i16x16::from_i8x16(bytemuck::cast(weights)).dot(inputs);
            }
            outputs.push(sums.round_float().reduce_add() * step * input_step);
        }
    }
}

fn round(values: &[f32], factor: f32) -> Vec<i16x16> {
    let sixteen = |values: [f32; LANES]| {
        let fours: [f32x4; 4] = bytemuck::cast(values);
        let whole = fours.map(|four| (four * factor).round_int());
        let eights: [i32x8; 2] = bytemuck::cast(whole);
        bytemuck::cast(eights.map(i16x8::from_i32x8_saturate))
    };
    let (whole, rest) = values.as_chunks();
    let padded = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0.0));
    whole.iter().copied().chain((!rest.is_empty()).then_some(padded)).map(sixteen).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[crate::portable_test]
    fn outputs_are_near_those_of_the_exact_matrix() {
        for (rows, columns) in [(1, 1), (3, 16), (5, 17), (7, 236), (2, 2001)] {
            let matrix =
                Matrix::from_fn(rows, columns, |r, c| ((r * 97 + c * c) as f32 + 1.0).sin());
            let inputs: Vec<f32> = (0..columns).map(|i| (i as f32 * 0.7).cos()).collect();
            let (layer, mut outputs) = (Layer::new(&matrix), Vec::new());
            assert!(layer.takes(columns) && !layer.takes(columns + LANES));
            layer.apply(&inputs, &mut outputs);
            assert_eq!(outputs.len(), rows);
            for (found, exact) in outputs.iter().zip(matrix.times_vector(&inputs)) {
                assert!((found - exact).abs() < 0.006 * (columns as f32).sqrt(), "{columns}");
            }
        }
    }

    #[crate::portable_test]
    fn the_longest_row_does_not_overflow() {
        let (ones, mut outputs) = (vec![1.0; MAX_INPUTS], Vec::new());
        Layer::new(&Matrix::new(MAX_INPUTS, ones.clone())).apply(&ones, &mut outputs);
        assert!((outputs[0] - MAX_INPUTS as f32).abs() < 0.1);
    }
}
