//! Eigenfaces and Fisherfaces: a projection fitted to the samples' features.

use super::Reduction;
use crate::error::{Result, ensure};
use crate::math::{Keep, Lda, Matrix, Pca, Projection};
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
    pub(super) fn fit(pca: Pca, classes: &[u32], reduction: &Reduction) -> Result<(Self, Matrix)> {
        let (subspace, mut scores) = match reduction.shrinkage {
            None => Self::eigenfaces(pca, reduction)?,
            Some(shrinkage) => {
                let lda = Lda::fit(&pca.scores, classes, shrinkage, reduction.components)?;
                Self::fisherfaces(pca, lda, reduction.whiten)
            }
        };
        scores.iter_mut().for_each(|row| subspace.amplify(row));
        Ok((subspace, scores))
    }

    fn eigenfaces(pca: Pca, reduction: &Reduction) -> Result<(Self, Matrix)> {
        let (first, found) = (reduction.drop, pca.variances.len());
        ensure!(
            first < found,
            BadOption,
            "`drop` is {first}, but there are only {found} components. Drop fewer, or add samples."
        );
        let kept = first..found.min(first.saturating_add(reduction.components));
        let scores =
            Matrix::from_fn(pca.scores.rows(), kept.len(), |row, i| pca.scores.row(row)[first + i]);
        let (eigenvalues, total_variance) =
            (pca.variances[kept.clone()].to_vec(), pca.total_variance);
        let gain = |variance: &f32| if reduction.whiten { variance.sqrt().recip() } else { 1.0 };
        let gains = eigenvalues.iter().map(gain).collect();
        let mut projection = pca.into_projection();
        projection.keep_outputs(kept);
        Ok((Self { projection, gains, eigenvalues, total_variance }, scores))
    }

    fn fisherfaces(pca: Pca, lda: Lda, whiten: bool) -> (Self, Matrix) {
        let mut scores = lda.axes.times_transposed(&pca.scores);
        let total_variance = pca.total_variance;
        let mut projection = pca.then(&lda.axes);
        let lengths = projection.normalize();
        scores.scale_rows(lengths.iter().map(|length| length.recip()));
        let gains = if whiten { lengths } else { vec![1.0; lengths.len()] };
        (Self { projection, gains, eigenvalues: lda.ratios, total_variance }, scores.transposed())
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
        self.amplify(&mut coordinates);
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

    fn amplify(&self, coordinates: &mut [f32]) {
        coordinates.iter_mut().zip(&self.gains).for_each(|(value, gain)| *value *= gain);
    }
}
