//! Principal component analysis.

use super::eigen::Eigen;
use super::{Matrix, Projection, vector};
use crate::error::{Result, ensure};
use crate::{OnProgress, Progress};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

/// The largest eigenproblem that is solved whole. Its cost is cubic: minutes at this size.
const MAX_EXACT_SIZE: usize = 5_000;
/// Up to this size, solving it whole is also the quickest way to a few components.
const SMALL_SIZE: usize = 400;
/// Subspace iteration carries spare directions, which make the wanted ones converge sooner.
const SPARE_DIRECTIONS: usize = 16;
const ITERATIONS: usize = 4;

/// How many components to keep. Never more than the data's rank.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Keep {
    /// This many.
    Count(usize),
    /// The fewest that explain this share of the variance.
    Variance(f32),
}

/// The principal components of a set of samples, strongest first.
pub struct Pca {
    /// The variance along each component.
    pub variances: Vec<f32>,
    /// The variance in all directions together.
    pub total_variance: f32,
    /// `samples x components`: where each sample lies.
    pub scores: Matrix,
    mean: Vec<f32>,
    axes: Axes,
}

/// The axes are `weights * rows`, multiplied out only on demand: LDA needs just a few mixes of them.
struct Axes {
    weights: Matrix,
    rows: Option<Matrix>,
}

impl Axes {
    fn multiplied_out(self) -> Matrix {
        self.rows.map(|rows| self.weights.times(&rows)).unwrap_or(self.weights)
    }
}

/// The leading singular triplets of a centred `samples x features` matrix.
struct Decomposition {
    /// Squared singular values.
    energies: Vec<f32>,
    /// `components x samples`.
    scores: Matrix,
    weights: Matrix,
    /// Whether `weights` mixes the samples, or is itself the axes.
    mixes_samples: bool,
}

impl Pca {
    /// Fits `data`, which has one sample to a row.
    pub fn fit(mut data: Matrix, keep: Keep, progress: OnProgress) -> Result<Self> {
        let energy_of = |data: &Matrix| data.iter().map(|row| vector::dot(row, row)).sum::<f32>();
        let mean = data.center();
        let (samples, energy) = (data.rows() as f32, energy_of(&data));
        ensure!(
            energy > 1e-10 * samples * vector::dot(&mean, &mean),
            BadSamples,
            "The {samples} training images do not differ, so there is nothing to learn. Add different ones, or use \"lbph\", which works from one image."
        );
        let wanted = |energies: &[f32]| match keep {
            Keep::Count(count) => count.max(1),
            Keep::Variance(share) => {
                let mut missing = share * energy;
                let short = |&&part: &&f32| {
                    missing -= part;
                    missing > 0.0
                };
                1 + energies.iter().take_while(short).count()
            }
        };

        let size = data.rows().min(data.columns());
        let mut count = if let Keep::Count(count) = keep { count.clamp(1, size) } else { 64 };
        let mut found = loop {
            if size <= SMALL_SIZE || 3 * count > size {
                break exact(&data, wanted, progress)?;
            }
            let found = leading(&data, count, wanted, progress)?;
            if found.energies.len() < count || wanted(&found.energies) <= count {
                break found;
            }
            count *= 2;
        };
        found.fix_signs();
        Ok(Self {
            variances: found.energies.iter().map(|energy| energy / samples).collect(),
            total_variance: energy / samples,
            scores: found.scores.transposed(),
            mean,
            axes: Axes { weights: found.weights, rows: found.mixes_samples.then_some(data) },
        })
    }

    /// Replaces the scores with those that `score` finds through the projection, such as of more samples.
    pub fn rescored(mut self, score: impl FnOnce(&Projection) -> Result<Matrix>) -> Result<Self> {
        let projection = Projection::new(self.mean, self.axes.multiplied_out());
        self.scores = score(&projection)?;
        let (mean, weights) = projection.into_parts();
        Ok(Self { mean, axes: Axes { weights, rows: None }, ..self })
    }

    /// The projection onto the components, whose rows are orthonormal.
    pub fn into_projection(self) -> Projection {
        Projection::new(self.mean, self.axes.multiplied_out())
    }

    /// The projection onto the components followed by `mix`, which is `outputs x components`.
    pub fn then(mut self, mix: &Matrix) -> Projection {
        self.axes.weights = mix.times(&self.axes.weights);
        self.into_projection()
    }
}

impl Decomposition {
    /// An axis and its opposite are equally right; picks the one whose farthest sample is positive.
    fn fix_signs(&mut self) {
        let sign = |row: &[f32]| {
            row.iter().fold(0.0f32, |far, &at| if at.abs() > far.abs() { at } else { far }).signum()
        };
        let signs: Vec<f32> = self.scores.iter().map(sign).collect();
        self.scores.scale_rows(signs.iter().copied());
        self.weights.scale_rows(signs);
    }
}

/// Solves the smaller of the Gram and scatter matrices whole.
fn exact(
    data: &Matrix,
    wanted: impl Fn(&[f32]) -> usize,
    progress: OnProgress,
) -> Result<Decomposition> {
    let size = data.rows().min(data.columns());
    ensure!(
        size <= MAX_EXACT_SIZE,
        TooLarge,
        "Finding most components of {} samples is past the limit of {MAX_EXACT_SIZE}. Ask for at most {} `components`.",
        data.rows(),
        size / 3
    );
    let mixes_samples = data.rows() <= data.columns();
    progress(Progress { stage: "pca", done: 0, total: 2 })?;
    let products = if mixes_samples { data.gram() } else { data.scatter() };
    progress(Progress { stage: "pca", done: 1, total: 2 })?;
    let mut eigen = Eigen::of(&products);
    eigen.truncate(wanted(&eigen.values));
    progress(Progress { stage: "pca", done: 2, total: 2 })?;
    let (scores, weights) = if mixes_samples {
        let weights = eigen.orthonormalizer();
        eigen.vectors.scale_rows(eigen.values.iter().map(|value| value.sqrt()));
        (eigen.vectors, weights)
    } else {
        (eigen.vectors.times_transposed(data), eigen.vectors)
    };
    Ok(Decomposition { energies: eigen.values, scores, weights, mixes_samples })
}

/// Finds up to `count` components by subspace iteration from a seeded random start, in time and
/// memory linear in the data's size.
fn leading(
    data: &Matrix,
    count: usize,
    wanted: impl Fn(&[f32]) -> usize,
    progress: OnProgress,
) -> Result<Decomposition> {
    let orthonormal = |rows: Matrix| Eigen::of(&rows.gram()).orthonormalizer().times(&rows);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let directions = count + SPARE_DIRECTIONS;
    let mut mixes = Matrix::from_fn(directions, data.rows(), |_, _| random.random::<f32>() - 0.5);
    let mut done = 0;
    loop {
        progress(Progress { stage: "pca", done, total: ITERATIONS })?;
        let axes = orthonormal(mixes.times(data));
        let scores = axes.times_transposed(data);
        let mut eigen = Eigen::of(&scores.gram());
        done += 1;
        if done < ITERATIONS {
            mixes = eigen.orthonormalizer().times(&scores);
            continue;
        }
        eigen.truncate(count.min(wanted(&eigen.values)));
        return Ok(Decomposition {
            scores: eigen.vectors.times(&scores),
            weights: eigen.vectors.times(&axes),
            energies: eigen.values,
            mixes_samples: false,
        });
    }
}
