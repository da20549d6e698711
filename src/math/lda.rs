//! Fisher's linear discriminant analysis.

use super::eigen::{Eigen, to_f64};
use super::{Matrix, vector};
use crate::error::{Result, bail};
use nalgebra::DMatrix;

/// The directions that best separate classes, best first.
pub struct Lda {
    /// `discriminants x features`, scaled so that the regularised within-class variance is 1.
    pub axes: Matrix,
    /// Between-class over within-class variance along each direction.
    pub ratios: Vec<f32>,
}

impl Lda {
    /// Solves `Sb w = λ Sw w` for at most `count` directions, and at most one fewer than the classes.
    ///
    /// `labels` gives each row's class, numbered from 0. `shrinkage` times the mean within-class
    /// variance is added to the diagonal of `Sw`.
    pub fn fit(data: &Matrix, labels: &[u32], shrinkage: f32, count: usize) -> Result<Self> {
        let (samples, features) = (data.rows() as f32, data.columns());
        let (mut between, sizes) = class_means(data, labels);
        let mut scatter = within_scatter(data, labels, &between);
        let shares: Vec<f32> = sizes.iter().map(|size| size / samples).collect();
        let mean = Matrix::new(shares.len(), shares).times(&between);
        between.iter_mut().for_each(|row| vector::add_scaled(row, -1.0, mean.values()));
        between.scale_rows(sizes.iter().map(|size| size.sqrt()));
        let apart = f64::from(vector::dot(between.values(), between.values()));
        let total = apart + scatter.trace();

        // The floor keeps Sw positive definite with duplicates, or with one sample a class.
        let ridge = f64::from(shrinkage) * scatter.trace() / features as f64 + 2e-7 * total;
        (0..features).for_each(|i| scatter[(i, i)] += ridge);
        let Some(root) = scatter.cholesky().filter(|_| apart > 1e-10 * total) else {
            bail!(
                BadSamples,
                "The people's images do not differ from each other. Check the labels, and that each person has their own images."
            );
        };
        let root = root.unpack();

        // With Sw = L Lᵀ, the problem is an ordinary one for the class means multiplied by L⁻¹.
        let whitened = root.solve_lower_triangular_unchecked(&to_f64(&between).transpose());
        let whitened = Matrix::new(features, whitened.iter().map(|&value| value as f32).collect());
        let few_classes = whitened.rows() < features;
        let mut eigen = Eigen::of(&if few_classes { whitened.gram() } else { whitened.scatter() });
        eigen.truncate(count.min(sizes.iter().filter(|&&size| size > 0.0).count() - 1));
        let directions =
            if few_classes { eigen.orthonormalizer().times(&whitened) } else { eigen.vectors };
        let axes = root.tr_solve_lower_triangular_unchecked(&to_f64(&directions).transpose());
        let axes = axes.iter().map(|&value| value as f32 * samples.sqrt()).collect();
        Ok(Self { axes: Matrix::new(features, axes), ratios: eigen.values })
    }
}

/// Each class's mean row, and its number of rows.
fn class_means(data: &Matrix, labels: &[u32]) -> (Matrix, Vec<f32>) {
    let classes = labels.iter().max().map_or(0, |&last| last as usize + 1);
    let (mut sums, mut sizes) = (Matrix::zeros(classes, data.columns()), vec![0.0f32; classes]);
    for (row, &label) in data.iter().zip(labels) {
        vector::add_scaled(sums.row_mut(label as usize), 1.0, row);
        sizes[label as usize] += 1.0;
    }
    sums.scale_rows(sizes.iter().map(|size| size.max(1.0).recip()));
    (sums, sizes)
}

/// `Sw`, summed a block of rows at a time so that the data is never copied whole.
fn within_scatter(data: &Matrix, labels: &[u32], means: &Matrix) -> DMatrix<f64> {
    const BLOCK: usize = 2048;
    let features = data.columns();
    let mut scatter = DMatrix::zeros(features, features);
    for (rows, labels) in data.values().chunks(BLOCK * features).zip(labels.chunks(BLOCK)) {
        let mut block = Matrix::new(features, rows.to_vec());
        for (row, &label) in block.iter_mut().zip(labels) {
            vector::add_scaled(row, -1.0, means.row(label as usize));
        }
        scatter += to_f64(&block.scatter());
    }
    scatter
}
