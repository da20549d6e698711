//! Local binary patterns: each pixel's code says which of its neighbours are at least as bright.

use crate::error::{Result, ensure};
use crate::image::{Plane, Size};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use wide::{f32x4, i32x4};

/// Where a pixel's neighbours are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Operator {
    /// The eight pixels around it, clockwise from the top left, which is the highest bit.
    Plain,
    /// Interpolated points on a circle, anticlockwise from the right, which is the lowest bit.
    Circular,
}

/// Which codes get a bin of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Bins {
    /// All: 256 for eight neighbours.
    Full,
    /// Those with at most two changes around the ring; the rest share one. 59 for eight neighbours.
    Uniform,
}

/// A neighbour, as the weighted sum of up to four pixels given from the window's top left.
type Taps = Vec<(usize, usize, f32)>;

/// An LBP operator, ready to apply.
#[derive(Debug, Clone)]
pub struct Lbp {
    border: usize,
    /// From the highest bit to the lowest.
    neighbors: Vec<Taps>,
    bin_of_code: Vec<u16>,
    bins: usize,
}

/// The codes of a plane, which is larger by the operator's border on each side.
pub struct Codes {
    /// The size without the border.
    pub size: Size,
    /// Rows are `stride` apart, and what lies between them means nothing.
    values: Vec<i32>,
    stride: usize,
}

impl Codes {
    /// The codes in row `y`.
    pub fn row(&self, y: usize) -> &[i32] {
        &self.values[y * self.stride..][..self.size.width]
    }
}

impl Lbp {
    /// The plain operator always has radius 1 and eight neighbours.
    pub fn new(operator: Operator, radius: f32, neighbors: usize, bins: Bins) -> Result<Self> {
        ensure!((0.5..=64.0).contains(&radius), BadOption, "`radius` is {radius}; use 0.5 to 64.");
        ensure!(
            (1..=16).contains(&neighbors),
            BadOption,
            "`neighbors` is {neighbors}; use 1 to 16."
        );
        let border = radius.ceil() as usize;
        let neighbors: Vec<Taps> = match operator {
            Operator::Plain => {
                ensure!(
                    radius == 1.0 && neighbors == 8,
                    BadOption,
                    "The plain operator has radius 1 and 8 neighbors, not {radius} and {neighbors}. Use `operator: \"circular\"`."
                );
                let ring = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];
                ring.map(|(x, y)| vec![(x, y, 1.0)]).into()
            }
            Operator::Circular => {
                (0..neighbors).rev().map(|n| on_circle(radius, n, neighbors)).collect()
            }
        };
        let (bin_of_code, bins) = bin_table(neighbors.len(), bins);
        Ok(Self { border, neighbors, bin_of_code, bins })
    }

    /// Eight neighbours on a circle, with 59 uniform bins.
    pub(crate) fn uniform(radius: f32) -> Self {
        let neighbors = (0..8).rev().map(|n| on_circle(radius, n, 8)).collect();
        let (bin_of_code, bins) = bin_table(8, Bins::Uniform);
        Self { border: radius.ceil() as usize, neighbors, bin_of_code, bins }
    }

    /// The number of bins in one cell's histogram.
    pub fn bins(&self) -> usize {
        self.bins
    }

    /// The number of bits in a code.
    pub fn bits(&self) -> usize {
        self.neighbors.len()
    }

    /// The pixels lost on each side.
    pub fn border(&self) -> usize {
        self.border
    }

    /// The code of every pixel that has all its neighbours.
    pub fn codes(&self, plane: &Plane) -> Codes {
        let Size { width: stride, height } = plane.size();
        let inner = |length: usize| length.saturating_sub(2 * self.border);
        let size = Size { width: inner(stride), height: inner(height) };
        // The plane is treated as one long row, padded so that the last vector can be read whole.
        let vectors = (size.height * stride).div_ceil(4);
        let mut padded = plane.values().to_vec();
        padded.resize(padded.len().max(2 * self.border * stride) + 2 * self.border + 4, 0.0);
        let from = |x: usize, y: usize| &padded[y * stride + x..].as_chunks::<4>().0[..vectors];

        let centres = from(self.border, self.border);
        let mut values = vec![0; 4 * vectors];
        let codes = values.as_chunks_mut().0;
        for taps in &self.neighbors {
            let tap = |i: usize| {
                taps.get(i).map_or((centres, 0.0), |&(x, y, weight)| (from(x, y), weight))
            };
            match taps.len() {
                1 => append_bit(codes, centres, [tap(0)]),
                _ => append_bit(codes, centres, [0, 1, 2, 3].map(tap)),
            }
        }
        Codes { size, values, stride }
    }

    /// Adds 1 to `histogram`, which has [`bins`](Self::bins) values, for each code in a cell.
    pub fn count(
        &self,
        codes: &Codes,
        columns: Range<usize>,
        rows: Range<usize>,
        histogram: &mut [f32],
    ) {
        for y in rows {
            for &code in &codes.row(y)[columns.clone()] {
                histogram[usize::from(self.bin_of_code[code as usize])] += 1.0;
            }
        }
    }

    /// The histograms of `grid[0]` by `grid[1]` equal cells, row by row, each summing to 1. The
    /// cells' size rounds down, and codes left over at the right and bottom are ignored.
    pub fn histograms(&self, plane: &Plane, grid: [usize; 2]) -> Vec<f32> {
        let codes = self.codes(plane);
        let (width, height) = (codes.size.width / grid[0], codes.size.height / grid[1]);
        let mut histograms = vec![0.0; grid[0] * grid[1] * self.bins];
        for (cell, histogram) in histograms.chunks_exact_mut(self.bins).enumerate() {
            let (x, y) = (cell % grid[0] * width, cell / grid[0] * height);
            self.count(&codes, x..x + width, y..y + height, histogram);
        }
        crate::math::vector::scale(&mut histograms, 1.0 / (width * height).max(1) as f32);
        histograms
    }
}

/// Shifts each code left and sets its lowest bit where the neighbour is at or above the centre.
///
/// The order of the sum and the tolerance are OpenCV's: on flat areas, rounding decides the bit.
fn append_bit<const N: usize>(
    codes: &mut [[i32; 4]],
    centres: &[[f32; 4]],
    taps: [(&[[f32; 4]], f32); N],
) {
    let taps = taps.map(|(pixels, weight)| (&pixels[..codes.len()], f32x4::splat(weight)));
    for (i, (code, &centre)) in codes.iter_mut().zip(centres).enumerate() {
        let terms = taps.map(|(pixels, weight)| f32x4::from_array(pixels[i]) * weight);
        let sample = terms[1..].iter().fold(terms[0], |sum, &term| sum + term);
        let is_set: i32x4 = bytemuck::cast(
            (sample - f32x4::from_array(centre)).simd_gt(f32x4::splat(-f32::EPSILON)),
        );
        let old = i32x4::from_array(*code);
        *code = (old + old - is_set).to_array();
    }
}

/// The bilinear taps of neighbour `n`, leaving out those too light to change an `f32` sum.
fn on_circle(radius: f32, n: usize, neighbors: usize) -> Taps {
    let angle = 2.0 * std::f64::consts::PI * n as f64 / neighbors as f64;
    let [x, y] = [angle.cos(), -angle.sin()].map(|unit| (f64::from(radius) * unit) as f32);
    let sides = |at: f32| {
        let share = at - at.floor();
        [(at.floor(), 1.0 - share), (at.ceil(), share)]
            .map(|(at, share)| ((at + radius.ceil()) as usize, share))
    };
    let taps = sides(y)
        .into_iter()
        .flat_map(|(y, down)| sides(x).map(|(x, across)| (x, y, across * down)));
    taps.filter(|&(_, _, weight)| weight > 1e-11).collect()
}

/// The bin of each code, and the number of bins.
fn bin_table(bits: usize, bins: Bins) -> (Vec<u16>, usize) {
    let changes = |code: u32| (code ^ (code >> 1 | (code & 1) << (bits - 1))).count_ones();
    let has_own = |&code: &u32| bins == Bins::Full || changes(code) <= 2;
    let own: Vec<u32> = (0..1 << bits).filter(has_own).collect();
    let mut table = vec![own.len() as u16; 1 << bits];
    own.iter().enumerate().for_each(|(bin, &code)| table[code as usize] = bin as u16);
    let count = own.len() + usize::from(own.len() < table.len());
    (table, count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::portable_test;

    /// Few levels, so that ties and flat areas are common.
    fn blotchy(width: usize, height: usize) -> Plane {
        let level =
            |i: usize| ((i % width / 3 * 7 + i / width / 4 * 13 + i * i / 97) % 5 * 51) as f32;
        Plane::new((0..width * height).map(level).collect(), width)
    }

    fn scalar_code(plane: &Plane, x: usize, y: usize, radius: f32, neighbors: usize) -> i32 {
        let at = |dx: f32, dy: f32| {
            plane.values()[(y as f32 + dy) as usize * plane.size().width + (x as f32 + dx) as usize]
        };
        let bit = |n: usize| {
            let angle = 2.0 * std::f64::consts::PI * n as f64 / neighbors as f64;
            let (dx, dy) = (
                (f64::from(radius) * angle.cos()) as f32,
                (-f64::from(radius) * angle.sin()) as f32,
            );
            let (u, v) = (dx - dx.floor(), dy - dy.floor());
            let sample = (1.0 - u) * (1.0 - v) * at(dx.floor(), dy.floor())
                + u * (1.0 - v) * at(dx.ceil(), dy.floor())
                + (1.0 - u) * v * at(dx.floor(), dy.ceil())
                + u * v * at(dx.ceil(), dy.ceil());
            i32::from(sample > at(0.0, 0.0) || (sample - at(0.0, 0.0)).abs() < f32::EPSILON) << n
        };
        (0..neighbors).map(bit).sum()
    }

    #[portable_test]
    fn circular_codes_equal_the_scalar_ones() {
        for (width, height, radius, neighbors) in [
            (3, 3, 1.0, 8),
            (21, 18, 1.0, 8),
            (22, 9, 2.0, 8),
            (19, 17, 2.5, 12),
            (16, 11, 3.0, 16),
        ] {
            let plane = blotchy(width, height);
            let lbp = Lbp::new(Operator::Circular, radius, neighbors, Bins::Full).unwrap();
            let (codes, border) = (lbp.codes(&plane), lbp.border());
            assert_eq!(codes.size, Size { width: width - 2 * border, height: height - 2 * border });
            for y in 0..codes.size.height {
                let code = |x| scalar_code(&plane, x + border, y + border, radius, neighbors);
                assert_eq!(codes.row(y), (0..codes.size.width).map(code).collect::<Vec<_>>());
            }
        }
    }

    #[portable_test]
    fn the_plain_operator_counts_ties_as_one() {
        let lbp = Lbp::new(Operator::Plain, 1.0, 8, Bins::Full).unwrap();
        let plane = Plane::new(vec![9.0, 5.0, 1.0, 6.0, 5.0, 2.0, 4.0, 7.0, 3.0], 3);
        assert_eq!(lbp.codes(&plane).row(0), [0b1100_0101]);
    }

    #[portable_test]
    fn histograms_have_the_textbook_lengths_and_sum_to_one() {
        for (bins, length) in [(Bins::Full, 256), (Bins::Uniform, 59)] {
            let histograms = Lbp::new(Operator::Circular, 1.0, 8, bins)
                .unwrap()
                .histograms(&blotchy(45, 37), [8, 3]);
            assert_eq!(histograms.len(), 24 * length);
            assert!(
                histograms.chunks(length).all(|cell| (cell.iter().sum::<f32>() - 1.0).abs() < 1e-5)
            );
        }
    }

    #[portable_test]
    fn a_plane_smaller_than_the_operator_has_no_codes() {
        let lbp = Lbp::new(Operator::Circular, 3.0, 8, Bins::Uniform).unwrap();
        for plane in [blotchy(2, 2), blotchy(2, 30), blotchy(30, 2)] {
            assert!(lbp.histograms(&plane, [2, 2]).iter().all(|&share| share == 0.0));
        }
    }
}
