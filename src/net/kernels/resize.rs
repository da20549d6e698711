//! Changes the size of a map.

use wide::f32x4;

use super::{View, ViewMut};

/// Nearest-neighbour, to whole multiples of the input's sides.
#[inline(never)]
pub(in crate::net) fn enlarge(input: View, mut out: ViewMut) {
    let (down, across) =
        (out.shape.height / input.shape.height, out.shape.width / input.shape.width);
    for y in 0..out.shape.height {
        for x in 0..out.shape.width {
            let from = input.pixel(y / down * input.shape.width + x / across);
            out.pixel(y * out.shape.width + x)
                .iter_mut()
                .zip(from)
                .for_each(|(to, from)| *to = *from);
        }
    }
}

/// Bilinear, with pixel centres at halves.
#[inline(never)]
pub(in crate::net) fn resize(input: View, mut out: ViewMut) {
    let width = input.shape.width;
    for y in 0..out.shape.height {
        let (top, bottom, down) = neighbours(y, input.shape.height, out.shape.height);
        for x in 0..out.shape.width {
            let (left, right, across) = neighbours(x, width, out.shape.width);
            let pixel = out.pixel(y * out.shape.width + x);
            let (a, b) = (input.pixel(top * width + left), input.pixel(top * width + right));
            let (c, d) = (input.pixel(bottom * width + left), input.pixel(bottom * width + right));
            for (v, value) in pixel.iter_mut().enumerate() {
                let (upper, lower) = (a[v] + (b[v] - a[v]) * across, c[v] + (d[v] - c[v]) * across);
                *value = upper + (lower - upper) * down;
            }
        }
    }
}

/// The input positions on either side of an output position, and the share of the second.
#[inline]
fn neighbours(at: usize, from: usize, to: usize) -> (usize, usize, f32x4) {
    let position = ((at as f32 + 0.5) * (from as f32 / to as f32) - 0.5).max(0.0);
    let first = (position as usize).min(from - 1);
    (first, (first + 1).min(from - 1), f32x4::splat(position - first as f32))
}
