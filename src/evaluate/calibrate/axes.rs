//! Finds the direction in which each way of spoiling moves descriptors.
//!
//! Two covered faces can be far from every cluster and still near each other. What gives them away is
//! how far they lie along such a direction, where faces that are seen well hardly vary.

use crate::describe::crowd::Ramp;
use crate::math::{Matrix, vector};

/// Caution starts this many standard deviations of the unspoilt faces past their mean, and grows by
/// `SLOPE` with each further one.
const START: f32 = 2.0;
const SLOPE: f32 = 0.03;
/// Added to the variance in every direction, as a share of the mean variance.
const RIDGE: f32 = 0.1;
const ROUNDS: usize = 30;
const MIN_FACES: usize = 50;

/// The unit direction that best parts `spoilt` from `plain` faces, unless there are too few of either.
pub fn axis(plain: &[&[f32]], spoilt: &[&[f32]]) -> Option<(Vec<f32>, Ramp)> {
    if plain.len().min(spoilt.len()) < MIN_FACES {
        return None;
    }
    // The spread is measured on other faces than those that the direction was fitted to avoid.
    let half = |first| {
        Matrix::new(
            plain[0].len(),
            plain.iter().skip(first).step_by(2).flat_map(|row| *row).copied().collect(),
        )
    };
    let mut towards = vec![0.0; plain[0].len()];
    spoilt.iter().for_each(|face| vector::add_scaled(&mut towards, 1.0, face));
    vector::normalize(&mut towards);
    let mut direction = whitened(&half(0), towards);
    vector::normalize(&mut direction);

    let along = half(1).times_vector(&direction);
    let mean = along.iter().sum::<f32>() / along.len() as f32;
    let spread =
        (along.iter().map(|at| (at - mean).powi(2)).sum::<f32>() / along.len() as f32).sqrt();
    (spread > 1e-4)
        .then(|| (direction, Ramp { start: mean + START * spread, slope: SLOPE / spread }))
}

/// Divides a vector by the second moments of unit rows, by conjugate gradients: the matrix itself would
/// be too large for the longest descriptors.
fn whitened(rows: &Matrix, mut residual: Vec<f32>) -> Vec<f32> {
    let times_moments = |vector: &[f32]| {
        let mut product = vector.to_vec();
        vector::scale(&mut product, RIDGE / rows.columns() as f32);
        for (row, along) in rows.iter().zip(rows.times_vector(vector)) {
            vector::add_scaled(&mut product, along / rows.rows() as f32, row);
        }
        product
    };
    let (mut solution, mut heading) = (vec![0.0; residual.len()], residual.clone());
    for _ in 0..ROUNDS {
        let (left, moved) = (vector::dot(&residual, &residual), times_moments(&heading));
        if left < 1e-8 {
            break;
        }
        let step = left / vector::dot(&heading, &moved);
        vector::add_scaled(&mut solution, step, &heading);
        vector::add_scaled(&mut residual, -step, &moved);
        vector::scale(&mut heading, vector::dot(&residual, &residual) / left);
        vector::add_scaled(&mut heading, 1.0, &residual);
    }
    solution
}
