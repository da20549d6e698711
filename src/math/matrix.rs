//! A row-major `f32` matrix: one sample, or one basis vector, to a row.

use super::product::{Part, View, product};
use super::vector;
use serde::{Deserialize, Serialize};
use std::ops::Range;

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

impl Matrix {
    /// Wraps values given row by row.
    ///
    /// # Panics
    /// Unless `values` is a whole number of rows of `columns > 0` values.
    pub fn new(columns: usize, values: Vec<f32>) -> Self {
        assert!(columns > 0 && values.len().is_multiple_of(columns));
        Self { columns, values }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(columns, vec![0.0; rows * columns])
    }

    /// No rows yet, and room to [`push`](Self::push) this many.
    pub fn with_capacity(rows: usize, columns: usize) -> Self {
        Self::new(columns, Vec::with_capacity(rows * columns))
    }

    /// Builds a matrix from `value(row, column)`.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut value: impl FnMut(usize, usize) -> f32,
    ) -> Self {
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

    /// Gives the values back without copying.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// One row, to be changed.
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.columns..][..self.columns]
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

    /// Appends the rows of a matrix with as many columns.
    pub fn append(&mut self, other: &Self) {
        assert_eq!(other.columns, self.columns);
        self.values.extend_from_slice(&other.values);
    }

    /// Keeps the rows in `range`.
    pub fn keep_rows(&mut self, range: Range<usize>) {
        self.values.truncate(range.end * self.columns);
        self.values.drain(..range.start * self.columns);
    }

    /// Multiplies each row by its factor.
    pub fn scale_rows(&mut self, factors: impl IntoIterator<Item = f32>) {
        self.iter_mut().zip(factors).for_each(|(row, factor)| vector::scale(row, factor));
    }

    /// Subtracts the mean row from every row, and returns it.
    pub fn center(&mut self) -> Vec<f32> {
        // Summed in f64, so that equal rows leave exact zeros.
        let mut sums = vec![0.0; self.columns];
        for row in self.iter() {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        let count = self.rows().max(1) as f64;
        let mean: Vec<f32> = sums.iter().map(|sum| (sum / count) as f32).collect();
        self.iter_mut().for_each(|row| vector::add_scaled(row, -1.0, &mean));
        mean
    }

    /// `selfᵀ`. There must be at least one row.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows(), |row, column| self.row(column)[row])
    }

    /// `self * vector`.
    pub fn times_vector(&self, vector: &[f32]) -> Vec<f32> {
        let in_fours = self.rows() / 4 * 4;
        let four = |first: usize| vector::dots([0, 1, 2, 3].map(|i| self.row(first + i)), vector);
        let rest = self.iter().skip(in_fours).map(|row| vector::dot(row, vector));
        (0..in_fours).step_by(4).flat_map(four).chain(rest).collect()
    }

    /// `self * other`.
    pub fn times(&self, other: &Self) -> Self {
        product(self.view(), other.view(), Part::Whole)
    }

    /// `self * otherᵀ`: the dot product of every row of `self` with every row of `other`.
    pub fn times_transposed(&self, other: &Self) -> Self {
        product(self.view(), other.view().transposed(), Part::Whole)
    }

    /// `self * selfᵀ`, at half the cost of the general product.
    pub fn gram(&self) -> Self {
        product(self.view(), self.view().transposed(), Part::Symmetric)
    }

    /// `selfᵀ * self`, at half the cost of the general product.
    pub fn scatter(&self) -> Self {
        product(self.view().transposed(), self.view(), Part::Symmetric)
    }

    fn view(&self) -> View<'_> {
        View::new(&self.values, self.columns)
    }
}
