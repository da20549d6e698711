//! Eigenfaces and Fisherfaces: a projection fitted to the samples' features.

use super::Reduction;
use crate::error::{Result, ensure};
use crate::math::{Keep, Lda, Matrix, PackedRows, Pca, Projection};
use serde::{Deserialize, Serialize};

/// A fitted projection.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subspace {
    /// The mean face, and the eigenfaces or fisherfaces at unit length.
    pub projection: Projection,
    /// What each component is multiplied by afterwards: 1 unless whitening.
    pub gains: Vec<f32>,
    /// Eigenfaces: each component's variance. Fisherfaces: its between- over within-label variance.
    pub eigenvalues: Vec<f32>,
    /// The samples' variance in all directions together.
    pub total_variance: f32,
}

impl Reduction {
    /// The principal components to find for `rows` vectors of `classes` labels.
    pub(super) fn principal_components(&self, rows: usize, classes: usize) -> Result<Keep> {
        let is_fisher = self.shrinkage.is_some();
        ensure!(
            !is_fisher || classes >= 2,
            BadSamples,
            "Fisherfaces learns what separates people, so it needs at least two labels and has one. Use \"lbph\", which works with one person."
        );
        Ok(match self.keep {
            // N - C keeps the within-class scatter regular, but C - 1 are needed to part the classes.
            Keep::Count(most) if is_fisher => {
                Keep::Count(most.min((rows - classes).max(classes - 1)))
            }
            keep => keep,
        })
    }
}

impl Subspace {
    /// Also returns the PCA's scores in the subspace. `classes` has one entry for each of their rows.
    pub(super) fn fit(
        mut pca: Pca,
        classes: &[u32],
        reduction: &Reduction,
    ) -> Result<(Self, PackedRows)> {
        let scores = std::mem::replace(&mut pca.scores, Matrix::zeros(0, 1));
        let total_variance = pca.total_variance;
        let Some(shrinkage) = reduction.shrinkage else {
            let (first, found) = (reduction.drop, pca.variances.len());
            ensure!(
                first < found,
                BadOption,
                "`drop` is {first}, but there are only {found} components. Drop fewer, or add samples."
            );
            let kept = first..found.min(first.saturating_add(reduction.components));
            let eigenvalues = pca.variances[kept.clone()].to_vec();
            let gain =
                |variance: &f32| if reduction.whiten { variance.sqrt().recip() } else { 1.0 };
            let gains: Vec<f32> = eigenvalues.iter().map(gain).collect();
            let vectors = pack(&scores, &gains, |block| {
                Matrix::from_fn(block.rows(), kept.len(), |row, i| block.row(row)[first + i])
            });
            let mut projection = pca.into_projection();
            projection.keep_outputs(kept);
            return Ok((Self { projection, gains, eigenvalues, total_variance }, vectors));
        };
        let Lda { mut axes, ratios } = Lda::fit(&scores, classes, shrinkage, reduction.components)?;
        let mut projection = pca.then(&axes);
        let lengths = projection.normalize();
        axes.scale_rows(lengths.iter().map(|length| length.recip()));
        let gains = if reduction.whiten { lengths } else { vec![1.0; lengths.len()] };
        let vectors = pack(&scores, &gains, |block| block.times_transposed(&axes));
        Ok((Self { projection, gains, eigenvalues: ratios, total_variance }, vectors))
    }

    /// The number of components.
    pub fn components(&self) -> usize {
        self.gains.len()
    }

    /// Whether its parts agree with each other, and with features of this length.
    pub(super) fn fits(&self, length: usize) -> bool {
        let (basis, count) = (self.projection.basis(), self.components());
        (basis.columns(), basis.rows(), self.eigenvalues.len()) == (length, count, count)
            && self.gains.iter().all(|gain| gain.is_normal())
    }

    pub(super) fn project(&self, features: Vec<f32>) -> Vec<f32> {
        let mut coordinates = self.projection.apply(features);
        amplify(&mut coordinates, &self.gains);
        coordinates
    }

    /// The features that these coordinates stand for. Coordinates left off the end count as 0.
    pub fn reconstruct(&self, coordinates: &[f32]) -> Result<Vec<f32>> {
        ensure!(
            coordinates.len() <= self.components()
                && coordinates.iter().all(|value| value.is_finite()),
            BadOption,
            "Got {} coordinates. Pass up to {} finite numbers, as `features` returns them.",
            coordinates.len(),
            self.components()
        );
        let weights: Vec<f32> =
            coordinates.iter().zip(&self.gains).map(|(value, gain)| value / gain).collect();
        Ok(self.projection.restore(&weights))
    }
}

fn amplify(coordinates: &mut [f32], gains: &[f32]) {
    coordinates.iter_mut().zip(gains).for_each(|(value, gain)| *value *= gain);
}

/// Packs the samples' `coordinates`, found a block at a time so that they are never held twice.
fn pack(scores: &Matrix, gains: &[f32], coordinates: impl Fn(&Matrix) -> Matrix) -> PackedRows {
    let mut packed = PackedRows::new(gains.len());
    for rows in scores.values().chunks(256 * scores.columns()) {
        for row in coordinates(&Matrix::new(scores.columns(), rows.to_vec())).iter_mut() {
            amplify(row, gains);
            packed.push(row);
        }
    }
    packed
}
