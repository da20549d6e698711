//! A multi-class support vector machine: each class against the rest, over one shared kernel
//! matrix, so that the features' length is paid for once and not once a class.

use serde::{Deserialize, Serialize};

use super::options::{ClassifierOptions, SvmKernel};
use super::smo;
use crate::error::{Result, ensure};
use crate::math::Matrix;
use crate::math::vector::{self, dot};

/// The kernel matrix of this many samples takes 576 MB.
const MAX_SAMPLES: usize = 12_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    /// Samples and queries become `(features - mean) * scale`.
    mean: Vec<f32>,
    scale: f32,
    /// Absent for the linear kernel, whose support vectors are folded into the weights.
    rbf: Option<Rbf>,
    /// One row a class, over the features (linear) or over the support vectors (RBF).
    weights: Matrix,
    biases: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rbf {
    gamma: f32,
    support: Matrix,
}

impl Svm {
    pub fn fit(
        features: &Matrix,
        labels: &[u32],
        classes: usize,
        options: &ClassifierOptions,
    ) -> Result<Self> {
        let count = features.rows();
        ensure!(
            count <= MAX_SAMPLES,
            TooLarge,
            "an SVM takes at most {MAX_SAMPLES} samples, not {count}; use the nearest classifier"
        );
        let (samples, mean, scale) = standardise(features);
        let mut kernel = samples.gram();
        if options.kernel == SvmKernel::Rbf {
            let squares: Vec<f32> = (0..count).map(|i| kernel.row(i)[i]).collect();
            for (row, own) in kernel.iter_mut().zip(&squares) {
                for (value, other) in row.iter_mut().zip(&squares) {
                    *value = gaussian(options.gamma, own + other - 2.0 * *value);
                }
            }
        }

        let mut duals = Matrix::zeros(0, count);
        let mut biases = Vec::with_capacity(classes);
        for class in 0..classes as u32 {
            let solution = smo::solve(&kernel, |i| labels[i] == class, options.c);
            duals.push(&solution.weights);
            biases.push(solution.bias);
        }
        drop(kernel);

        // Each sample nearly always supports its own class, so none is worth pruning.
        let (weights, rbf) = match options.kernel {
            SvmKernel::Linear => (duals.times(&samples), None),
            SvmKernel::Rbf => (duals, Some(Rbf { gamma: options.gamma, support: samples })),
        };
        Ok(Self { mean, scale, rbf, weights, biases })
    }

    pub fn fits(&self, classes: usize, dimensions: usize) -> bool {
        let inputs_agree = match &self.rbf {
            None => self.weights.columns() == dimensions,
            Some(Rbf { gamma, support }) => {
                (0.0..f32::INFINITY).contains(gamma)
                    && (support.rows(), support.columns()) == (self.weights.columns(), dimensions)
            }
        };
        inputs_agree
            && self.mean.len() == dimensions
            && (self.weights.rows(), self.biases.len()) == (classes, classes)
            && self.mean.iter().chain(&self.biases).chain([&self.scale]).all(|x| x.is_finite())
    }

    /// Each class's decision value: 1 on its own margin and -1 on the others'.
    pub fn scores(&self, query: &[f32]) -> Vec<f32> {
        let mut input: Vec<f32> =
            query.iter().zip(&self.mean).map(|(value, mean)| (value - mean) * self.scale).collect();
        if let Some(Rbf { gamma, support }) = &self.rbf {
            let own = dot(&input, &input);
            let similarity = |row| gaussian(*gamma, own + dot(row, row) - 2.0 * dot(row, &input));
            input = support.iter().map(similarity).collect();
        }
        let mut scores = self.weights.times_vector(&input);
        vector::add_scaled(&mut scores, 1.0, &self.biases);
        scores
    }
}

fn gaussian(gamma: f32, squared_distance: f32) -> f32 {
    (-gamma * squared_distance.max(0.0)).exp()
}

/// Centres the rows and scales them to a mean squared length of 1. Also gives the mean and scale.
fn standardise(features: &Matrix) -> (Matrix, Vec<f32>, f32) {
    let mut samples = features.clone();
    let mean = samples.center();
    let variance = samples.iter().map(|row| dot(row, row)).sum::<f32>() / samples.rows() as f32;
    let scale = if variance.is_normal() { variance.sqrt().recip() } else { 1.0 };
    samples.iter_mut().for_each(|row| vector::scale(row, scale));
    (samples, mean, scale)
}
