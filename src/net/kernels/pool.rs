//! Pooling. Padding takes no part in it.

use wide::f32x4;

use super::{View, ViewMut};
use crate::net::shape::Window;

#[inline(never)]
pub(in crate::net) fn max_pool(window: Window, input: View, mut out: ViewMut) {
    let width = input.shape.width;
    for y in 0..out.shape.height {
        let (rows, top) = window.inside(0, y, input.shape.height);
        for x in 0..out.shape.width {
            let (columns, left) = window.inside(1, x, width);
            let (best, corner) = (out.pixel(y * out.shape.width + x), top * width + left);
            if (rows.len(), columns.len()) == (2, 2) {
                let (a, b) = (input.pixel(corner), input.pixel(corner + 1));
                let (c, d) = (input.pixel(corner + width), input.pixel(corner + width + 1));
                for (v, best) in best.iter_mut().enumerate() {
                    *best = a[v].fast_max(b[v]).fast_max(c[v].fast_max(d[v]));
                }
                continue;
            }
            best.fill(f32x4::splat(f32::MIN));
            for line in (0..rows.len()).map(|row| corner + row * width) {
                for pixel in line..line + columns.len() {
                    best.iter_mut()
                        .zip(input.pixel(pixel))
                        .for_each(|(best, value)| *best = best.fast_max(*value));
                }
            }
        }
    }
}

#[inline(never)]
pub(in crate::net) fn average_pool(window: Window, input: View, mut out: ViewMut) {
    for y in 0..out.shape.height {
        let (rows, top) = window.inside(0, y, input.shape.height);
        for x in 0..out.shape.width {
            let (columns, left) = window.inside(1, x, input.shape.width);
            let (mean, share) =
                (out.pixel(y * out.shape.width + x), 1.0 / (rows.len() * columns.len()) as f32);
            mean.fill(f32x4::ZERO);
            for line in (top..top + rows.len()).map(|row| row * input.shape.width + left) {
                for pixel in line..line + columns.len() {
                    mean.iter_mut()
                        .zip(input.pixel(pixel))
                        .for_each(|(mean, value)| *mean += *value * share);
                }
            }
        }
    }
}
