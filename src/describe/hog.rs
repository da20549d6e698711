//! Histograms of oriented gradients (Dalal and Triggs 2005).

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::error::{Result, ensure};

/// The settings of a HOG descriptor. Its length does not depend on the image's size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Hog {
    /// Cells along each side of the image. Default 8.
    pub grid: usize,
    /// Bins of a cell's histogram. Default 12.
    pub orientations: usize,
    /// Whether dark-to-light and light-to-dark edges fall in different bins. Default true.
    pub signed: bool,
    /// Cells along each side of the overlapping blocks that are normalised together. Default 1.
    pub block: usize,
}

impl Default for Hog {
    fn default() -> Self {
        Self { grid: 8, orientations: 12, signed: true, block: 1 }
    }
}

impl Hog {
    /// Refuses settings outside their ranges. The other methods rely on it.
    pub fn check(&self) -> Result<()> {
        for (name, value, least, most) in [
            ("grid", self.grid, 1, 32),
            ("orientations", self.orientations, 2, 36),
            ("block", self.block, 1, self.grid.min(4)),
        ] {
            let in_range = (least..=most).contains(&value);
            ensure!(in_range, BadOption, "hog.{name} is {value}; use {least} to {most}");
        }
        Ok(())
    }

    /// The number of values in a descriptor.
    pub fn length(&self) -> usize {
        (self.blocks() * self.block).pow(2) * self.orientations
    }

    /// Describes `width * height` grey values, row by row, on any scale. The result has unit
    /// length, less the share of blocks that are wholly flat.
    pub fn describe(&self, pixels: &[f32], width: usize, height: usize) -> Vec<f32> {
        let cells = self.histograms(pixels, width, height);
        let mut descriptor = Vec::with_capacity(self.length());
        for top in 0..self.blocks() {
            for left in 0..self.blocks() {
                let start = descriptor.len();
                for row in top..top + self.block {
                    let first = ((row + 1) * (self.grid + 2) + left + 1) * self.orientations;
                    descriptor.extend(&cells[first..][..self.block * self.orientations]);
                }
                // Clipping between two normalisations (L2-Hys) keeps one strong edge from ruling.
                let block = &mut descriptor[start..];
                set_length(block, 1.0);
                block.iter_mut().for_each(|value| *value = value.min(0.2));
                set_length(block, 1.0 / self.blocks() as f32);
            }
        }
        descriptor
    }

    fn blocks(&self) -> usize {
        self.grid - self.block + 1
    }

    /// Each gradient is shared between two bins of four cells. A border of one cell, which nothing
    /// reads, takes what spills past the image's edge.
    fn histograms(&self, pixels: &[f32], width: usize, height: usize) -> Vec<f32> {
        let bins = self.orientations;
        let row_length = (self.grid + 2) * bins;
        let mut cells = vec![0.0; (self.grid + 2) * row_length];
        if width < 3 || height < 3 {
            return cells;
        }
        let share = |pixel: usize, side: usize| {
            let position = (pixel as f32 + 0.5) * self.grid as f32 / side as f32 + 0.5;
            (position as usize, position.fract())
        };
        let columns: Vec<_> = (1..width - 1).map(|x| share(x, width)).collect();
        let mut line = vec![0.0; row_length];
        let mut across = vec![0.0; columns.len().next_multiple_of(4)];
        let mut down = across.clone();
        for y in 1..height - 1 {
            let row = |y: usize, from: usize| &pixels[y * width + from..][..width - 2];
            subtract(&mut across, row(y, 2), row(y, 0));
            subtract(&mut down, row(y + 1, 1), row(y - 1, 1));
            line.fill(0.0);
            let gradients = across.as_chunks().0.iter().zip(down.as_chunks().0);
            for ((&dx, &dy), columns) in gradients.zip(columns.chunks(4)) {
                let (bin, lower, upper) = self.orient(f32x4::from(dx), f32x4::from(dy));
                for (lane, &(cell, right)) in columns.iter().enumerate() {
                    let bin = (bin[lane] as usize).min(bins - 1);
                    let next = if bin + 1 == bins { 0 } else { bin + 1 };
                    for (bin, weight) in [(bin, lower[lane]), (next, upper[lane])] {
                        line[cell * bins + bin] += weight * (1.0 - right);
                        line[(cell + 1) * bins + bin] += weight * right;
                    }
                }
            }
            let (cell, below) = share(y, height);
            for (cell, weight) in [(cell, 1.0 - below), (cell + 1, below)] {
                let sums = cells[cell * row_length..].iter_mut();
                sums.zip(&line).for_each(|(sum, value)| *sum += value * weight);
            }
        }
        cells
    }

    /// For four gradients: the bin at or below the angle, and the magnitude due to it and the next.
    fn orient(&self, dx: f32x4, dy: f32x4) -> ([i32; 4], [f32; 4], [f32; 4]) {
        let magnitude = (dx * dx + dy * dy).sqrt();
        let turns = dy.atan2(dx) / if self.signed { TAU } else { PI };
        let position = (turns - turns.floor()) * self.orientations as f32;
        let bin = position.floor().fast_min(f32x4::splat(self.orientations as f32 - 1.0));
        let upper = magnitude * (position - bin);
        (bin.trunc_int().to_array(), (magnitude - upper).to_array(), upper.to_array())
    }
}

fn subtract(differences: &mut [f32], from: &[f32], taken: &[f32]) {
    differences.iter_mut().zip(from).zip(taken).for_each(|((out, a), b)| *out = a - b);
}

fn set_length(values: &mut [f32], length: f32) {
    let squared: f32 = values.iter().map(|value| value * value).sum();
    let factor = if squared > 1e-12 { length / squared.sqrt() } else { 0.0 };
    values.iter_mut().for_each(|value| *value *= factor);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(width: usize, height: usize, value: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        (0..width * height).map(|i| value((i % width) as f32, (i / width) as f32)).collect()
    }

    #[crate::portable_test]
    fn a_ramp_fills_the_bin_of_its_direction() {
        for (signed, degrees, expected) in [
            (true, 0.0, 0),
            (true, 90.0, 3),
            (true, 210.0, 7),
            (false, 210.0, 2),
            (true, 330.0, 11),
        ] {
            let (sin, cos) = f32::to_radians(degrees).sin_cos();
            let hog = Hog { grid: 1, signed, ..Hog::default() };
            let descriptor = hog.describe(&picture(13, 9, |x, y| x * cos + y * sin), 13, 9);
            assert!(descriptor[expected] > 0.999, "{degrees} degrees: {descriptor:?}");
        }
    }

    #[crate::portable_test]
    fn has_unit_length_and_ignores_brightness_and_contrast() {
        let hog = Hog { block: 2, ..Hog::default() };
        let texture = |x: f32, y: f32| (x * 0.7).sin() * (y * 0.3 + x * 0.1).cos();
        let plain = hog.describe(&picture(46, 57, texture), 46, 57);
        let bright = hog.describe(&picture(46, 57, |x, y| 100.0 + 80.0 * texture(x, y)), 46, 57);
        assert_eq!(plain.len(), hog.length());
        assert!((plain.iter().map(|v| v * v).sum::<f32>() - 1.0).abs() < 1e-4);
        assert!(plain.iter().zip(&bright).all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[crate::portable_test]
    fn an_edge_shows_only_in_the_cells_beside_it() {
        let hog = Hog { grid: 4, ..Hog::default() };
        let descriptor = hog.describe(&picture(32, 32, |x, _| f32::from(x >= 8.0)), 32, 32);
        for (cell, bins) in descriptor.chunks(hog.orientations).enumerate() {
            assert_eq!(bins[0] > 0.0, cell % 4 < 2, "cell {cell}");
        }
    }

    #[crate::portable_test]
    fn flat_and_tiny_images_give_zeros() {
        let hog = Hog::default();
        for (width, height) in [(1, 1), (2, 9), (3, 3), (20, 20)] {
            let descriptor = hog.describe(&vec![7.0; width * height], width, height);
            assert_eq!(descriptor, vec![0.0; hog.length()]);
        }
    }
}
