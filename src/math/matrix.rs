//! A row-major `f32` matrix: one sample, or one basis vector, to a row.

use nalgebra::{DMatrixView, DMatrixViewMut, Dyn};
use serde::{Deserialize, Serialize};

/// A dense row-major matrix with at least one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Matrix {
    columns: usize,
    values: Vec<f32>,
}

#[derive(Deserialize)]
struct Unchecked {
    columns: usize,
    values: Vec<f32>,
}

impl TryFrom<Unchecked> for Matrix {
    type Error = &'static str;

    fn try_from(Unchecked { columns, values }: Unchecked) -> Result<Self, Self::Error> {
        let whole = columns > 0 && values.len().is_multiple_of(columns);
        let finite = values.iter().all(|value| value.is_finite());
        (whole && finite).then_some(Self { columns, values }).ok_or("a damaged matrix")
    }
}

type View<'a> = DMatrixView<'a, f32, Dyn, Dyn>;

impl Matrix {
    /// Wraps values given row by row.
    ///
    /// # Panics
    /// Unless `values` is a whole number of rows of `columns > 0` values.
    pub fn new(columns: usize, values: Vec<f32>) -> Self {
        assert!(columns > 0 && values.len().is_multiple_of(columns));
        Self { columns, values }
    }

    /// A matrix of zeros. With no rows, it is ready for [`push`](Self::push).
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(columns, vec![0.0; rows * columns])
    }

    /// Builds a matrix from `value(row, column)`.
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> f32) -> Self {
        Self::new(columns, (0..rows * columns).map(|i| value(i / columns, i % columns)).collect())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// One row.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.columns)
    }

    /// The rows in order, to be changed.
    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.columns)
    }

    /// Appends a row of [`columns`](Self::columns) values.
    pub fn push(&mut self, row: &[f32]) {
        assert_eq!(row.len(), self.columns);
        self.values.extend_from_slice(row);
    }

    /// `self * other`.
    pub fn times(&self, other: &Self) -> Self {
        product(self.view(), other.view())
    }

    /// `self * otherᵀ`: the dot product of every row of `self` with every row of `other`.
    pub fn times_transposed(&self, other: &Self) -> Self {
        product(self.view(), other.transposed_view())
    }

    fn view(&self) -> View<'_> {
        View::from_slice_with_strides(&self.values, self.rows(), self.columns, self.columns, 1)
    }

    fn transposed_view(&self) -> View<'_> {
        View::from_slice_with_strides(&self.values, self.columns, self.rows(), 1, self.columns)
    }
}

fn product(left: View, right: View) -> Matrix {
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut result = Matrix::zeros(rows, columns);
    DMatrixViewMut::from_slice_with_strides_mut(&mut result.values, rows, columns, columns, 1)
        .gemm(1.0, &left, &right, 0.0);
    result
}
