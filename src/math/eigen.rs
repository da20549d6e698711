//! The symmetric eigenproblem, sorted and cut to its numerical rank.

use super::{Matrix, vector};
use nalgebra::DMatrix;

/// Products are summed in f32, so eigenvalues below this share of the largest are rounding noise.
const RANK_TOLERANCE: f64 = 1e-6;

/// Eigenpairs of a positive semi-definite matrix, largest first.
pub struct Eigen {
    pub values: Vec<f32>,
    /// One unit eigenvector to a row.
    pub vectors: Matrix,
}

impl Eigen {
    pub fn of(symmetric: &Matrix) -> Self {
        let size = symmetric.columns();
        // The bound on the iterations ends the search on input that is not finite.
        let Some(solved) = to_f64(symmetric).try_symmetric_eigen(1e-9, 100 * size) else {
            return Self { values: Vec::new(), vectors: Matrix::zeros(0, size) };
        };
        let floor = solved.eigenvalues.max().max(0.0) * RANK_TOLERANCE;
        let mut order = vector::order(solved.eigenvalues.iter().map(|&value| -value as f32));
        order.retain(|&i| solved.eigenvalues[i] > floor);
        let entry = |row: usize, column| solved.eigenvectors[(column, order[row])] as f32;
        Self {
            values: order.iter().map(|&i| solved.eigenvalues[i] as f32).collect(),
            vectors: Matrix::from_fn(order.len(), size, entry),
        }
    }

    /// Keeps the first `count` pairs.
    pub fn truncate(&mut self, count: usize) {
        self.values.truncate(count);
        self.vectors.keep_rows(0..self.values.len());
    }

    /// For the eigenpairs of `A Aᵀ`: the weights `W` for which `W A` has orthonormal rows.
    pub fn orthonormalizer(&self) -> Matrix {
        let mut weights = self.vectors.clone();
        weights.scale_rows(self.values.iter().map(|value| value.sqrt().recip()));
        weights
    }
}

pub fn to_f64(matrix: &Matrix) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.rows(), matrix.columns(), |row, column| matrix.row(row)[column].into())
}
