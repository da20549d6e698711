//! Vectors laid out so that the distance from one probe to all of them is quick.
//!
//! Sixteen vectors are interleaved, one to a SIMD lane, so a zero in the probe skips that position
//! in all of them. Most bins of an LBP histogram are zero.

use super::vector;
use serde::{Deserialize, Serialize};
use wide::{f32x4, f32x8, i16x8, i32x8};

const LANES: usize = 16;

/// How two vectors `a` and `b` are compared. Each is 0 for equal vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Distance {
    /// `2 Σ (a - b)² / (a + b)`, for values that are not negative.
    ChiSquare,
    /// `√Σ (a - b)²`.
    Euclidean,
    /// `Σ |a - b|`.
    Absolute,
    /// `1 - Σ min(a, b) / max(Σ a, Σ b)`, for values that are not negative.
    Intersection,
    /// `1 - cos(a, b)`.
    Cosine,
}

/// Vectors of one length, each held as 16-bit steps of its own largest value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PackedRows {
    columns: usize,
    /// One for each row.
    steps: Vec<f32>,
    /// `blocks[row / 16][column][row % 16]`.
    blocks: Vec<Vec<[i16; LANES]>>,
    /// `Σ |b|` and `Σ b²` of each block's rows.
    #[serde(skip)]
    totals: Vec<Totals>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
struct Totals {
    sum: [f32; LANES],
    squares: [f32; LANES],
}

#[derive(Deserialize)]
struct Unchecked {
    columns: usize,
    steps: Vec<f32>,
    blocks: Vec<Vec<[i16; LANES]>>,
}

impl TryFrom<Unchecked> for PackedRows {
    type Error = &'static str;

    fn try_from(Unchecked { columns, steps, blocks }: Unchecked) -> Result<Self, Self::Error> {
        let sound = blocks.len() == steps.len().div_ceil(LANES)
            && blocks.iter().all(|block| block.len() == columns)
            && steps.iter().all(|step| (0.0..f32::INFINITY).contains(step));
        if !sound {
            return Err("damaged samples");
        }
        let mut rows =
            Self { columns, steps, totals: vec![Totals::default(); blocks.len()], blocks };
        (0..rows.len())
            .for_each(|row| rows.set_totals(row, Sparse::exact(&rows.row(row)).totals()));
        Ok(rows)
    }
}

/// The positions and values of a vector's entries that are not zero.
struct Sparse(Vec<(u32, f32)>);

impl Sparse {
    fn exact(values: &[f32]) -> Self {
        let mut entries = vec![(0, 0.0); values.len() + 1];
        let mut count = 0;
        for (column, &value) in (0..).zip(values) {
            // No branch: zeros are too irregular to predict.
            entries[count] = (column, value);
            count += usize::from(value != 0.0);
        }
        entries.truncate(count);
        Self(entries)
    }

    /// Rounds to whole steps, and returns the step. A probe is rounded like the rows, so that a
    /// vector is at distance 0 from itself.
    fn rounded(values: &[f32]) -> (Self, f32) {
        let step = (vector::peak(values) / f32::from(i16::MAX)).max(f32::MIN_POSITIVE);
        let mut rounded = values.to_vec();
        vector::map(&mut rounded, |value| (value / step).round_ties_even() * step);
        (Self::exact(&rounded), step)
    }

    /// `Σ |a|` and `Σ a²`, summed in the order of the scan so that equal sums cancel exactly.
    fn totals(&self) -> (f32, f32) {
        self.0.iter().fold((0.0, 0.0), |(sum, squares), &(_, a)| (sum + a.abs(), squares + a * a))
    }
}

impl PackedRows {
    /// No rows yet; each will have `columns` values.
    pub fn new(columns: usize) -> Self {
        Self { columns, steps: Vec::new(), blocks: Vec::new(), totals: Vec::new() }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Appends a row of [`columns`](Self::columns) finite values.
    pub fn push(&mut self, values: &[f32]) {
        assert_eq!(values.len(), self.columns);
        let row = self.len();
        if row.is_multiple_of(LANES) {
            self.blocks.push(vec![[0; LANES]; self.columns]);
            self.totals.push(Totals::default());
        }
        let (sparse, step) = Sparse::rounded(values);
        let block = &mut self.blocks[row / LANES];
        for &(column, value) in &sparse.0 {
            block[column as usize][row % LANES] = (value / step).round_ties_even() as i16;
        }
        self.steps.push(step);
        self.set_totals(row, sparse.totals());
    }

    /// Keeps the rows whose index passes `keep`, and wipes the rest.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let kept: Vec<usize> = (0..self.len()).filter(|&row| keep(row)).collect();
        let blocks = kept.len().div_ceil(LANES);
        for to in 0..blocks * LANES {
            let from = kept.get(to).map(|from| (from / LANES, from % LANES));
            if from == Some((to / LANES, to % LANES)) {
                continue;
            }
            for column in 0..self.columns {
                let value = from.map_or(0, |(block, lane)| self.blocks[block][column][lane]);
                self.blocks[to / LANES][column][to % LANES] = value;
            }
            let totals = from.map(|(block, lane)| {
                (self.totals[block].sum[lane], self.totals[block].squares[lane])
            });
            self.set_totals(to, totals.unwrap_or_default());
        }
        self.steps = kept.iter().map(|&row| self.steps[row]).collect();
        self.blocks.truncate(blocks);
        self.totals.truncate(blocks);
    }

    /// A row, to within 1/65,000 of its largest value.
    pub fn row(&self, row: usize) -> Vec<f32> {
        let step = self.steps[row];
        self.blocks[row / LANES].iter().map(|lanes| f32::from(lanes[row % LANES]) * step).collect()
    }

    /// The distance from `probe` to each row.
    pub fn distances(&self, probe: &[f32], distance: Distance) -> Vec<f32> {
        assert_eq!(probe.len(), self.columns);
        let (probe, _) = Sparse::rounded(probe);
        let (sum, squares) = probe.totals();
        let (sum, length) = (f32x4::splat(sum), f32x4::splat(squares.sqrt()));
        let absolute = || self.scan(&probe, |a, b| (a - b).abs(), f32x4::abs, |totals| totals.sum);
        let squared =
            || self.scan(&probe, |a, b| (a - b) * (a - b), |b| b * b, |totals| totals.squares);
        // Nothing resembles a vector of zeros.
        let ratio = |part: f32x4, whole: f32x4| {
            whole.simd_gt(f32x4::ZERO).select((part / whole).fast_max(f32x4::ZERO), f32x4::ONE)
        };
        match distance {
            Distance::ChiSquare => {
                let term = |a: f32x4, b: f32x4| (a - b) * (a - b) / (a + b);
                self.finish(self.scan(&probe, term, |b| b, |totals| totals.sum), |half, _, _| {
                    half * 2.0
                })
            }
            Distance::Euclidean => self.finish(squared(), |apart, _, _| apart.sqrt()),
            Distance::Absolute => self.finish(absolute(), |apart, _, _| apart),
            Distance::Intersection => self.finish(absolute(), |apart, row_sum, _| {
                ratio(apart + (sum - row_sum).abs(), sum.fast_max(row_sum) * 2.0)
            }),
            Distance::Cosine => self.finish(squared(), |apart, _, row_squares| {
                let (a, b) = (length, row_squares.sqrt());
                ratio(apart - (a - b) * (a - b), a * b * 2.0)
            }),
        }
    }

    /// `distance(sum, Σ |b|, Σ b²)` for each row.
    fn finish(
        &self,
        mut sums: Vec<f32>,
        distance: impl Fn(f32x4, f32x4, f32x4) -> f32x4,
    ) -> Vec<f32> {
        for (block, totals) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(&self.totals) {
            let [found, sum, squares]: [[f32x4; 4]; 3] =
                bytemuck::cast([*block, totals.sum, totals.squares]);
            *block = bytemuck::cast([0, 1, 2, 3].map(|i| distance(found[i], sum[i], squares[i])));
        }
        sums.truncate(self.len());
        sums
    }

    /// `Σ term(a, b)` for each lane `b`. Where `a` is 0 the term is `alone(b)`, so those positions
    /// add up to the row's `total` less `alone(b)` at the visited ones.
    fn scan(
        &self,
        probe: &Sparse,
        term: impl Fn(f32x4, f32x4) -> f32x4,
        alone: impl Fn(f32x4) -> f32x4,
        total: impl Fn(&Totals) -> [f32; LANES],
    ) -> Vec<f32> {
        let mut result = Vec::with_capacity(self.blocks.len() * LANES);
        for ((block, totals), steps) in
            self.blocks.iter().zip(&self.totals).zip(self.steps.chunks(LANES))
        {
            let steps: [f32; LANES] = std::array::from_fn(|i| steps.get(i).copied().unwrap_or(0.0));
            let steps: [f32x4; 4] = bytemuck::cast(steps);
            let (mut terms, mut visited) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
            for &(column, a) in &probe.0 {
                let lanes = widen(block[column as usize]);
                for i in 0..4 {
                    let b = lanes[i] * steps[i];
                    terms[i] += term(f32x4::splat(a), b);
                    visited[i] += alone(b);
                }
            }
            let total: [f32x4; 4] = bytemuck::cast(total(totals));
            for i in 0..4 {
                result
                    .extend((terms[i] + (total[i] - visited[i]).fast_max(f32x4::ZERO)).to_array());
            }
        }
        result
    }

    fn set_totals(&mut self, row: usize, values: (f32, f32)) {
        let totals = &mut self.totals[row / LANES];
        (totals.sum[row % LANES], totals.squares[row % LANES]) = values;
    }
}

#[inline(always)]
fn widen(lanes: [i16; LANES]) -> [f32x4; 4] {
    let halves: [i16x8; 2] = bytemuck::cast(lanes);
    bytemuck::cast(halves.map(|half| f32x8::from_i32x8(i32x8::from_i16x8(half))))
}
