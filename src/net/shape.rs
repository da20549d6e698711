//! The sizes of feature maps, and of the windows that slide over them.

use std::fmt;
use std::ops::Range;

use super::limits;
use crate::error::{Result, ensure};

/// The size of a feature map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// Rows.
    pub height: usize,
    /// Pixels in a row.
    pub width: usize,
    /// Values in a pixel.
    pub channels: usize,
}

impl Shape {
    pub(super) fn check(self) -> Result<()> {
        ensure!(
            self.height > 0 && self.width > 0 && self.channels > 0,
            BadModel,
            "it has an empty map of {self}"
        );
        limits::count(&[self.channels], limits::CHANNELS, "channels")?;
        limits::count(
            &[self.height, self.width, self.stride()],
            limits::TENSOR,
            "values in one feature map",
        )?;
        Ok(())
    }

    pub(super) fn size(self) -> [usize; 2] {
        [self.height, self.width]
    }

    pub(super) fn pixels(self) -> usize {
        self.height * self.width
    }

    pub(super) fn len(self) -> usize {
        self.pixels() * self.channels
    }

    /// The SIMD vectors that hold a pixel. Lanes past the last channel are 0.
    pub(super) fn vectors(self) -> usize {
        self.channels.div_ceil(4)
    }

    /// The distance between pixels in memory, in values. Kernels walk along a row one vector wide,
    /// and a large power of two would put all those vectors into the same few cache sets.
    pub(super) fn stride(self) -> usize {
        let crowded = self.channels.is_multiple_of(128) && self.width > 1;
        4 * self.vectors() + if crowded { 16 } else { 0 }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}x{}", self.height, self.width, self.channels)
    }
}

/// A sliding window. Every pair is vertical, then horizontal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    /// Padding above and to the left.
    pub before: [usize; 2],
    /// Padding below and to the right.
    pub after: [usize; 2],
}

impl Window {
    pub const POINT: Self = Self { size: [1, 1], stride: [1, 1], before: [0, 0], after: [0, 0] };

    /// A window without padding.
    pub fn new(size: [usize; 2], stride: [usize; 2]) -> Result<Self> {
        let valid = size.iter().chain(&stride).all(|side| (1..=1024).contains(side));
        ensure!(valid, BadModel, "a window's size or stride is outside 1 to 1024");
        Ok(Self { size, stride, ..Self::POINT })
    }

    /// Pads so that the output is the input's size over the stride. An odd pixel goes after.
    pub fn same(mut self, input: Shape) -> Self {
        for (axis, length) in input.size().into_iter().enumerate() {
            let reach = (length - 1) / self.stride[axis] * self.stride[axis] + self.size[axis];
            let padding = reach.saturating_sub(length);
            (self.before[axis], self.after[axis]) = (padding / 2, padding - padding / 2);
        }
        self
    }

    /// With this much more padding.
    pub fn padded(mut self, before: [usize; 2], after: [usize; 2]) -> Self {
        for axis in 0..2 {
            self.before[axis] += before[axis];
            self.after[axis] += after[axis];
        }
        self
    }

    /// Adds a last position where the stride leaves input over, if that position starts inside it.
    pub fn rounding_up(mut self, input: Shape) -> Self {
        for (axis, length) in input.size().into_iter().enumerate() {
            let room =
                (length + self.before[axis] + self.after[axis]).saturating_sub(self.size[axis]);
            let last = room.next_multiple_of(self.stride[axis]);
            if last < length + self.before[axis] {
                self.after[axis] += last - room;
            }
        }
        self
    }

    pub fn taps(self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn output(self, input: Shape, channels: usize) -> Result<Shape> {
        let mut size = input.size();
        for (axis, length) in size.iter_mut().enumerate() {
            let padding = self.before[axis].max(self.after[axis]);
            ensure!(
                padding < self.size[axis],
                BadModel,
                "a window's padding is as wide as the window"
            );
            let padded = *length + self.before[axis] + self.after[axis];
            ensure!(
                padded >= self.size[axis],
                BadModel,
                "a window is larger than its input of {input}"
            );
            *length = (padded - self.size[axis]) / self.stride[axis] + 1;
        }
        Ok(Shape { height: size[0], width: size[1], channels })
    }

    /// For output position `at`: the taps that fall inside an input of this `length`, which are never
    /// none, and the input position of the first.
    #[inline]
    pub fn inside(self, axis: usize, at: usize, length: usize) -> (Range<usize>, usize) {
        let start = at * self.stride[axis];
        let first = self.before[axis].saturating_sub(start);
        let end = self.size[axis].min(length + self.before[axis] - start);
        (first..end, start + first - self.before[axis])
    }
}
