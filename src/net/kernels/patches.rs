//! Lays out the values under each position of a window as one row of a matrix.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{View, ViewMut};
use crate::net::shape::Window;

/// Fills `out` with the patches of the output pixels from `first` on, in rows of `width` pixels.
/// Writes go four values at a time and in order, so each overwrites what the last one overshot.
#[inline(never)]
pub(super) fn gather_patches(
    window: Window,
    input: View,
    width: usize,
    first: usize,
    out: ViewMut,
) {
    let (from, to): (&[f32], &mut [f32]) = (cast_slice(input.data), cast_slice_mut(out.data));
    let channels = input.shape.channels;
    let line = window.size[1] * channels;
    let (mut y, mut x) = (first / width, first % width);
    for patch in (0..out.shape.pixels()).map(|index| index * out.stride) {
        let (rows, top) = window.inside(0, y, input.shape.height);
        let (columns, left) = window.inside(1, x, input.shape.width);
        // Pixels with no gaps between them are one run.
        let (runs, length) = if input.stride == channels {
            (1, columns.len() * channels)
        } else {
            (columns.len(), channels)
        };
        let mut written = patch;
        for (line_start, y) in rows.map(|row| patch + row * line).zip(top..) {
            let start = line_start + columns.start * channels;
            clear(to, written, start);
            for run in 0..runs {
                let source = (y * input.shape.width + left + run) * input.stride;
                copy(&from[source..], &mut to[start + run * length..], length);
            }
            written = start + runs * length;
        }
        clear(to, written, patch + out.stride);
        (y, x) = if x + 1 == width { (y + 1, 0) } else { (y, x + 1) };
    }
}

#[inline(always)]
fn clear(values: &mut [f32], start: usize, end: usize) {
    for at in (start..end).step_by(4) {
        values[at..at + 4].fill(0.0);
    }
}

#[inline(always)]
fn copy(from: &[f32], to: &mut [f32], length: usize) {
    for at in (0..length).step_by(4) {
        to[at..at + 4].copy_from_slice(&from[at..at + 4]);
    }
}
