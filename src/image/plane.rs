//! One channel of `f32` values, and the linear filters on it.

use super::Image;
use crate::math::vector;
use serde::{Deserialize, Serialize};
use wide::f32x4;

/// A width and a height in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Grey values, row by row. They run from 0 to 255 until a filter changes that.
#[derive(Debug, Clone, PartialEq)]
pub struct Plane {
    values: Vec<f32>,
    width: usize,
}

impl From<&Image> for Plane {
    fn from(image: &Image) -> Self {
        Self::new(image.grey().data().iter().map(|&level| level.into()).collect(), image.width())
    }
}

impl Plane {
    /// # Panics
    /// Unless `values` is one or more whole rows.
    pub fn new(values: Vec<f32>, width: usize) -> Self {
        assert!(!values.is_empty() && values.len().is_multiple_of(width));
        Self { values, width }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.values.len() / self.width }
    }

    /// All values.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All values, to be changed.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Gives the values back without copying.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// Rounds to 8 bits, clamping to 0..=255.
    pub fn to_image(&self) -> crate::Result<Image> {
        let Size { width, height } = self.size();
        Image::new(self.values.iter().map(|value| (value + 0.5) as u8).collect(), width, height)
    }

    /// Resamples with a triangle filter, widened when shrinking so that nothing aliases.
    pub fn resized(self, size: Size) -> Self {
        if size == self.size() {
            return self;
        }
        let along = |plane: &Self, length: usize| {
            let ratio = plane.size().height as f32 / length as f32;
            let reach = ratio.max(1.0);
            let centre = |row: usize| (row as f32 + 0.5) * ratio - 0.5;
            plane.mix_rows(length, centre, reach, |offset| 1.0 - offset.abs() / reach).transposed()
        };
        along(&along(&self, size.height), size.width)
    }

    /// A Gaussian blur.
    pub fn blurred(&self, sigma: f32) -> Self {
        let reach = (3.0 * sigma).ceil();
        let bell = |step: usize| (-0.5 * (step as f32 / sigma).powi(2)).exp();
        let weights: Vec<f32> = (0..=reach as usize).map(bell).collect();
        let along = |plane: &Self| {
            let weight = |offset: f32| weights[offset.abs() as usize];
            plane.mix_rows(plane.size().height, |row| row as f32, reach, weight).transposed()
        };
        along(&along(self))
    }

    /// Moves the picture right by `dx` and down by `dy`, repeating the border.
    pub fn shifted(&self, dx: isize, dy: isize) -> Self {
        let Size { width, height } = self.size();
        let gap = dx.unsigned_abs().min(width);
        let mut values = Vec::with_capacity(self.values.len());
        for y in 0..height {
            let row = self.row(y.saturating_add_signed(-dy).min(height - 1));
            let (before, after) = if dx > 0 { (gap, 0) } else { (0, gap) };
            values.extend(std::iter::repeat_n(row[0], before));
            values.extend_from_slice(&row[after..width - before]);
            values.extend(std::iter::repeat_n(row[width - 1], after));
        }
        Self { values, width }
    }

    /// Swaps left and right.
    pub fn mirrored(&self) -> Self {
        let mut mirrored = self.clone();
        mirrored.values.chunks_exact_mut(self.width).for_each(<[f32]>::reverse);
        mirrored
    }

    fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    /// Each of `height` new rows is the weighted mean of the rows within `reach` of its `centre`.
    fn mix_rows(
        &self,
        height: usize,
        centre: impl Fn(usize) -> f32,
        reach: f32,
        weight: impl Fn(f32) -> f32,
    ) -> Self {
        let last = self.size().height - 1;
        let mut values = vec![0.0; height * self.width];
        for (y, target) in values.chunks_exact_mut(self.width).enumerate() {
            let centre = centre(y);
            let near = ((centre - reach).ceil() as usize)..=last.min((centre + reach) as usize);
            let total: f32 = near.clone().map(|row| weight(row as f32 - centre)).sum();
            near.for_each(|row| {
                vector::add_scaled(target, weight(row as f32 - centre) / total, self.row(row))
            });
        }
        Self { values, width: self.width }
    }

    fn transposed(&self) -> Self {
        let Size { width, height } = self.size();
        if width < 4 || height < 4 {
            let values =
                (0..width).flat_map(|x| (0..height).map(move |y| self.row(y)[x])).collect();
            return Self { values, width: height };
        }
        let mut values = vec![0.0; self.values.len()];
        // In 4x4 blocks; the last of each row and column overlaps the one before it.
        let starts = |length: usize| (0..length).step_by(4).map(move |start| start.min(length - 4));
        for y in starts(height) {
            let rows = [0, 1, 2, 3].map(|i| self.row(y + i));
            for x in starts(width) {
                let block =
                    rows.map(|row| f32x4::from_array(row[x..x + 4].try_into().unwrap_or_default()));
                for (i, column) in f32x4::transpose(block).iter().enumerate() {
                    values[(x + i) * height + y..][..4].copy_from_slice(column.as_array());
                }
            }
        }
        Self { values, width: height }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::portable_test;

    fn ramp(width: usize, height: usize) -> Plane {
        Plane::new(
            (0..width * height).map(|i| (3 * (i % width) + 7 * (i / width)) as f32).collect(),
            width,
        )
    }

    #[portable_test]
    fn filters_keep_a_ramp_straight_away_from_the_border() {
        let (blurred, halved) =
            (ramp(22, 18).blurred(1.0), ramp(22, 18).resized(Size { width: 11, height: 9 }));
        assert!((blurred.row(9)[10] - 93.0).abs() < 1e-3);
        assert!((halved.row(4)[5] - (3.0 * 10.5 + 7.0 * 8.5)).abs() < 1e-3);
    }

    #[portable_test]
    fn shrinking_does_not_alias() {
        let stripes = Plane::new((0..90 * 3).map(|i| (i % 2 * 255) as f32).collect(), 90);
        let small = stripes.resized(Size { width: 10, height: 1 });
        assert!(small.values().iter().all(|value| (value - 127.5).abs() < 8.0), "{small:?}");
    }

    #[portable_test]
    fn shifts_repeat_the_border() {
        assert_eq!(ramp(3, 2).shifted(1, -1).values(), [7.0, 7.0, 10.0, 7.0, 7.0, 10.0]);
        assert_eq!(ramp(3, 2).shifted(-5, 0).values(), [6.0, 6.0, 6.0, 13.0, 13.0, 13.0]);
        assert_eq!(ramp(3, 1).mirrored().values(), [6.0, 3.0, 0.0]);
    }
}
