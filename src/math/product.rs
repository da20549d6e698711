//! The matrix product.
//!
//! nalgebra's has no symmetric form, which halves the work of PCA, and its WebAssembly kernel
//! needs more registers than x86 has.

use super::Matrix;
use wide::f32x4;

/// A tile of 4 x 8 sums and its operands just fit in 16 SIMD registers.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
/// A block of `DEPTH x BLOCK_COLUMNS` values of the right operand stays in the L2 cache.
const DEPTH: usize = 256;
const BLOCK_COLUMNS: usize = 256;

/// Row-major values, read as they are or transposed.
#[derive(Clone, Copy)]
pub struct View<'a> {
    values: &'a [f32],
    stride: usize,
    transposed: bool,
}

/// Which part of the result has to be computed.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    /// The upper triangle, which is then mirrored.
    Symmetric,
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, stride: columns, transposed: false }
    }

    pub fn transposed(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    fn shape(self) -> (usize, usize) {
        let lines = self.values.len() / self.stride;
        if self.transposed { (self.stride, lines) } else { (lines, self.stride) }
    }

    /// `panel[k][i] = self[row + i][column + k]`. Past the last row, it holds finite filler.
    fn pack<const N: usize>(self, row: usize, column: usize, panel: &mut [[f32; N]]) {
        let count = N.min(self.shape().0 - row);
        if self.transposed {
            let lines = self.values[column * self.stride..].chunks(self.stride);
            for (packed, line) in panel.iter_mut().zip(lines) {
                match line[row..].first_chunk() {
                    Some(whole) => *packed = *whole,
                    None => packed[..count].copy_from_slice(&line[row..]),
                }
            }
        } else {
            // Past the last row the last one is read again, which keeps the loop free of branches.
            let line = |i: usize| &self.values[(row + i.min(count - 1)) * self.stride + column..];
            let depth = panel.len();
            let (blocks, rest) = panel.as_chunks_mut::<4>();
            for first in (0..N).step_by(4) {
                let lines = [0, 1, 2, 3].map(|i| line(first + i)[..depth].as_chunks::<4>());
                for (k, block) in blocks.iter_mut().enumerate() {
                    let [a, b, c, d] = lines;
                    let square = [a.0[k], b.0[k], c.0[k], d.0[k]];
                    for (packed, four) in
                        block.iter_mut().zip(f32x4::transpose(bytemuck::cast(square)))
                    {
                        packed[first..first + 4].copy_from_slice(four.as_array());
                    }
                }
                for (k, packed) in rest.iter_mut().enumerate() {
                    packed[first..first + 4].copy_from_slice(&lines.map(|(_, rest)| rest[k]));
                }
            }
        }
    }
}

pub fn product(left: View, right: View, part: Part) -> Matrix {
    let ((rows, inner), (right_rows, columns)) = (left.shape(), right.shape());
    assert_eq!(inner, right_rows);
    let mut result = Matrix::zeros(rows, columns);
    let mut left_panel = [[0.0; TILE_ROWS]; DEPTH];
    let panels = BLOCK_COLUMNS.min(columns).div_ceil(TILE_COLUMNS);
    let mut right_block = vec![[[0.0; TILE_COLUMNS]; DEPTH]; panels];

    for start in (0..inner).step_by(DEPTH) {
        let depth = DEPTH.min(inner - start);
        for first in (0..columns).step_by(BLOCK_COLUMNS) {
            let end = columns.min(first + BLOCK_COLUMNS);
            let starts = (first..end).step_by(TILE_COLUMNS);
            for (column, panel) in starts.clone().zip(&mut right_block) {
                right.transposed().pack(column, start, &mut panel[..depth]);
            }
            for row in (0..if part == Part::Whole { rows } else { end }).step_by(TILE_ROWS) {
                left.pack(row, start, &mut left_panel[..depth]);
                for (column, panel) in starts.clone().zip(&right_block) {
                    if part == Part::Whole || column + TILE_COLUMNS > row {
                        add_tile(&mut result, row, column, tile(&left_panel[..depth], panel));
                    }
                }
            }
        }
    }
    if part == Part::Symmetric {
        for (row, column) in (0..rows).flat_map(|row| (0..row).map(move |column| (row, column))) {
            result.row_mut(row)[column] = result.row(column)[row];
        }
    }
    result
}

type Tile = [[f32x4; 2]; TILE_ROWS];

#[inline(never)]
fn tile(left: &[[f32; TILE_ROWS]], right: &[[f32; TILE_COLUMNS]]) -> Tile {
    let mut sums = Tile::default();
    // Unrolling this loop makes it slower in V8.
    for (left, right) in left.iter().zip(right) {
        let right: [f32x4; 2] = bytemuck::cast(*right);
        for (sum, &factor) in sums.iter_mut().zip(left) {
            sum[0] += right[0] * factor;
            sum[1] += right[1] * factor;
        }
    }
    sums
}

fn add_tile(result: &mut Matrix, row: usize, column: usize, sums: Tile) {
    for (row, sums) in (row..result.rows()).zip(sums) {
        let target = &mut result.row_mut(row)[column..];
        if let Some(whole) = target.first_chunk_mut::<TILE_COLUMNS>() {
            let old: [f32x4; 2] = bytemuck::cast(*whole);
            *whole = bytemuck::cast([old[0] + sums[0], old[1] + sums[1]]);
        } else {
            let sums: [f32; TILE_COLUMNS] = bytemuck::cast(sums);
            target.iter_mut().zip(sums).for_each(|(target, sum)| *target += sum);
        }
    }
}
