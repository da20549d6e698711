//! Lays out the values under each position of a window as one row of a matrix. The input is first
//! copied into a frame of zeros, so that no position is special and no value is rounded twice.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::View;
use crate::error::Result;
use crate::net::limits;
use crate::net::shape::{Shape, Window};

/// Bytes that are copied at once. A line of a first layer's patch is one such piece.
pub(super) const PIECE: usize = 32;

pub(in crate::net) struct Patches {
    window: Window,
    /// The input with its padding, and with no gaps between pixels.
    pub(super) frame: Shape,
    /// Positions in a row.
    width: usize,
}

impl Patches {
    pub fn new(window: Window, input: Shape, output: Shape) -> Result<Self> {
        let [height, width] =
            [0, 1].map(|axis| window.before[axis] + input.size()[axis] + window.after[axis]);
        limits::count(
            &[height, width, input.channels],
            limits::TENSOR,
            "values in one padded feature map",
        )?;
        Ok(Self { window, frame: Shape { height, width, ..input }, width: output.width })
    }

    /// Fills `frame` from the input. `write` converts a run of values.
    #[inline(always)]
    pub(super) fn fill<T: Pod>(
        &self,
        input: View,
        frame: &mut [T],
        write: impl Fn(&[f32], &mut [T]),
    ) {
        let (values, channels): (&[f32], _) = (cast_slice(input.data), input.shape.channels);
        let frame = &mut frame[..self.frame.len()];
        if self.frame != input.shape {
            frame.fill(T::zeroed());
        }
        // Pixels with no gaps between them are one run.
        let pixels = if input.stride == channels { input.shape.width } else { 1 };
        let [top, left] = self.window.before;
        for y in 0..input.shape.height {
            for x in (0..input.shape.width).step_by(pixels) {
                let from =
                    &values[(y * input.shape.width + x) * input.stride..][..pixels * channels];
                write(
                    from,
                    &mut frame[((top + y) * self.frame.width + left + x) * channels..]
                        [..from.len()],
                );
            }
        }
    }

    /// Writes the patches of `count` positions from `first` on, `stride` values apart. Both slices need
    /// a `PIECE` to spare, and whatever follows a patch in its row is junk.
    #[inline(always)]
    pub(super) fn gather<T: Pod>(
        &self,
        frame: &[T],
        first: usize,
        count: usize,
        out: &mut [T],
        stride: usize,
    ) {
        let size = size_of::<T>();
        self.gather_bytes(
            cast_slice(frame),
            size * self.frame.channels,
            first..first + count,
            cast_slice_mut(out),
            size * stride,
        );
    }

    #[inline(never)]
    fn gather_bytes(
        &self,
        frame: &[u8],
        pixel: usize,
        positions: std::ops::Range<usize>,
        out: &mut [u8],
        stride: usize,
    ) {
        let Window { size: [lines, columns], stride: [down, across], .. } = self.window;
        let (line, row, step) = (columns * pixel, self.frame.width * pixel, across * pixel);
        let reach = line.next_multiple_of(PIECE);
        let mut position = positions.start;
        while position < positions.end {
            // The positions from here to the end of their row.
            let (y, x) = (position / self.width, position % self.width);
            let last = (self.width - x).min(positions.end - position) - 1;
            let from = frame[y * down * row + x * step..]
                [..last * step + (lines - 1) * row + reach]
                .as_ptr();
            let to = out[(position - positions.start) * stride..]
                [..last * stride + (lines - 1) * line + reach]
                .as_mut_ptr();
            // Pieces go in order, so each overwrites what the one before overshot.
            for patch in 0..=last {
                for index in 0..lines {
                    let (source, target) =
                        (patch * step + index * row, patch * stride + index * line);
                    let mut at = 0;
                    while at < line {
                        // SAFETY: the two slices above end with the last piece of the last line.
                        unsafe {
                            let piece = from
                                .add(source + at)
                                .cast::<[wide::u8x16; PIECE / 16]>()
                                .read_unaligned();
                            to.add(target + at)
                                .cast::<[wide::u8x16; PIECE / 16]>()
                                .write_unaligned(piece);
                        }
                        at += PIECE;
                    }
                }
            }
            position += last + 1;
        }
    }
}
