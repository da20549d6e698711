//! A two-class support vector machine's dual problem, by sequential minimal optimisation
//! (Platt 1998) on the pair that most violates optimality (Keerthi et al. 2001).

use wide::f32x4;

use crate::math::Matrix;

/// Solving stops when no pair of samples disagrees by more than this share of the margin.
const TOLERANCE: f32 = 5e-3;

/// The decision is `Σ weights[i] * kernel(sample i, query) + bias`.
pub struct Solution {
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// Separates the samples for which `is_member` holds from the rest, given every pair's `kernel`.
pub fn solve(kernel: &Matrix, is_member: impl Fn(usize) -> bool, cost: f32) -> Solution {
    let samples = kernel.rows();
    let bounds = |i| if is_member(i) { (0.0, cost) } else { (-cost, 0.0) };
    let mut weights = vec![0.0; samples];
    let mut search = Search::new(samples);
    for i in 0..samples {
        search.residuals[i] = if is_member(i) { 1.0 } else { -1.0 };
        search.allow(i, 0.0, bounds(i));
    }

    // Classes that overlap converge slowly, long after the decision has stopped changing.
    for _ in 0..2_000 + 2 * samples {
        let Some((up, down)) = search.worst_pair() else { break };
        let gap = search.residuals[up] - search.residuals[down];
        if gap <= TOLERANCE {
            break;
        }
        let (up_row, down_row) = (kernel.row(up), kernel.row(down));
        let curvature = (up_row[up] + down_row[down] - 2.0 * up_row[down]).max(1e-9);
        let (ceiling, floor) = (bounds(up).1, bounds(down).0);
        let (headroom, legroom) = (ceiling - weights[up], weights[down] - floor);
        let step = (gap / curvature).min(headroom).min(legroom);
        // A weight lands exactly on its bound, or rounding would leave it free for ever.
        weights[up] = if step == headroom { ceiling } else { weights[up] + step };
        weights[down] = if step == legroom { floor } else { weights[down] - step };
        search.allow(up, weights[up], bounds(up));
        search.allow(down, weights[down], bounds(down));
        for ((residual, a), b) in search.residuals.iter_mut().zip(up_row).zip(down_row) {
            *residual -= step * (a - b);
        }
    }

    let bias = match search.worst_pair() {
        Some((up, down)) => search.residuals[up].midpoint(search.residuals[down]),
        // Every sample is on one side.
        None => search.residuals[0],
    };
    Solution { weights, bias }
}

/// Each sample's target less its decision, and whether its weight may rise or fall: 0 if so, and
/// minus infinity if not. All are padded to whole vectors.
struct Search {
    residuals: Vec<f32>,
    may_rise: Vec<f32>,
    may_fall: Vec<f32>,
}

impl Search {
    fn new(samples: usize) -> Self {
        let padded = samples.next_multiple_of(4);
        let barred = vec![f32::NEG_INFINITY; padded];
        Self { residuals: vec![0.0; padded], may_rise: barred.clone(), may_fall: barred }
    }

    fn allow(&mut self, sample: usize, weight: f32, (floor, ceiling): (f32, f32)) {
        let gate = |open| if open { 0.0 } else { f32::NEG_INFINITY };
        self.may_rise[sample] = gate(weight < ceiling);
        self.may_fall[sample] = gate(weight > floor);
    }

    fn worst_pair(&self) -> Option<(usize, usize)> {
        self.largest(1.0, &self.may_rise).zip(self.largest(-1.0, &self.may_fall))
    }

    /// The open sample with the largest `sign * residual`.
    fn largest(&self, sign: f32, gates: &[f32]) -> Option<usize> {
        // Maxima of short runs first, so that the inner loop tracks no index.
        const RUN: usize = 64;
        let (mut best, mut start) = (f32::NEG_INFINITY, None);
        for (run, (residuals, gates)) in
            self.residuals.chunks(RUN).zip(gates.chunks(RUN)).enumerate()
        {
            let mut top = f32x4::splat(f32::NEG_INFINITY);
            for (&residual, &gate) in
                residuals.as_chunks::<4>().0.iter().zip(gates.as_chunks::<4>().0)
            {
                top = top.fast_max(f32x4::from(residual) * sign + f32x4::from(gate));
            }
            for lane in top.to_array() {
                if lane > best {
                    (best, start) = (lane, Some(run * RUN));
                }
            }
        }
        (start?..gates.len()).find(|&i| self.residuals[i] * sign + gates[i] == best)
    }
}
