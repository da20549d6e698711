//! Depthwise convolution: one small filter for each channel.

use std::array::from_fn;

use wide::f32x4;

use super::activation::{Activator, with_activator};
use super::weights::vectors;
use super::{View, ViewMut};
use crate::error::Result;
use crate::net::graph::Node;
use crate::net::shape::{Shape, Window};

pub(in crate::net) struct Depthwise {
    window: Window,
    /// For each vector of channels: the taps row by row, then the bias.
    filters: Vec<f32x4>,
    activator: Activator,
}

impl Depthwise {
    /// `weights` are ordered row, column, channel.
    pub fn new(node: &Node, window: Window, weights: &[f32]) -> Result<Self> {
        let (channels, length) = (node.shape.channels, window.taps() + 1);
        let mut filters = vec![0.0; 4 * node.shape.vectors() * length];
        for channel in 0..channels {
            let taps = weights[channel..]
                .iter()
                .step_by(channels)
                .map(|weight| weight * node.scale[channel]);
            for (tap, value) in taps.chain([node.shift[channel]]).enumerate() {
                filters[(channel / 4 * length + tap) * 4 + channel % 4] = value;
            }
        }
        Ok(Self {
            window,
            filters: vectors(&filters)?,
            activator: Activator::new(&node.activation)?,
        })
    }

    /// Fills `out` with the rows of the result from `first_row` on.
    #[inline(never)]
    pub fn run(&self, input: View, first_row: usize, mut out: ViewMut) {
        for row in 0..out.shape.height {
            let y = first_row + row;
            match self.window {
                Window { size: [3, 3], stride: [_, 1], before: [_, 1], after: [_, 1] } => {
                    self.row_of_3x3::<1>(input, y, &mut out, row)
                }
                Window { size: [3, 3], stride: [_, 2], before: [_, 0 | 1], after: [_, 0 | 1] } => {
                    self.row_of_3x3::<2>(input, y, &mut out, row)
                }
                _ => self.row_of_any(input, y, &mut out, row),
            }
        }
    }

    /// Keeps one vector's nine taps in registers and slides along the row, loading each pixel once.
    #[inline(never)]
    fn row_of_3x3<const STRIDE: usize>(
        &self,
        input: View,
        y: usize,
        out: &mut ViewMut,
        row: usize,
    ) {
        let Shape { height, width, .. } = input.shape;
        let (vectors, step) = (input.shape.vectors(), input.stride / 4);
        let (inside, top) = self.window.inside(0, y, height);
        let zeros = [f32x4::ZERO];
        // A row of padding is one vector of zeros, walked with steps of 0.
        let lines: [(&[f32x4], usize); 3] = from_fn(|tap| match inside.contains(&tap) {
            true => (
                &input.data[(top + tap - inside.start) * width * step..]
                    [..(width - 1) * step + vectors],
                1,
            ),
            false => (&zeros[..], 0),
        });
        let (out_width, out_step) = (out.shape.width, out.stride / 4);
        let out =
            &mut out.data[row * out_width * out_step..][..(out_width - 1) * out_step + vectors];
        let skipped = 1 - self.window.before[1];
        // The outputs whose right-hand column is inside the input. At most one more follows.
        let whole = if STRIDE == 1 { width - 1 } else { (width - skipped) / 2 };
        let last_is_cut = out_width > whole;
        // At stride 1 the first column is read before the loop, and the last output is always written.
        let (columns_read, columns_written) = match STRIDE {
            1 => (1 + whole, whole + 1),
            _ => (skipped + 2 * whole + usize::from(last_is_cut), whole + usize::from(last_is_cut)),
        };
        assert!(columns_read <= width && columns_written == out_width);

        with_activator!(&self.activator, |for_vector| {
            for (vector, filter) in self.filters.as_chunks::<10>().0[..vectors].iter().enumerate() {
                let (activator, filter) = (for_vector(vector), *filter);
                let mut from = lines
                    .map(|(line, real)| (line.as_ptr().wrapping_add(real * vector), real * step));
                let mut to = out.as_mut_ptr().wrapping_add(vector);
                let mut read = || {
                    from.each_mut().map(|(at, step)| {
                        // SAFETY: by the assertion, the loops below read at most `width` columns.
                        let value = unsafe { **at };
                        *at = at.wrapping_add(*step);
                        value
                    })
                };
                let mut write = |sum: f32x4| {
                    // SAFETY: by the assertion, the loops below write `out_width` columns.
                    unsafe { *to = activator(sum) };
                    to = to.wrapping_add(out_step);
                };
                let add = |sum: f32x4, column: [f32x4; 3], tap: usize| {
                    sum + column[0] * filter[tap]
                        + column[1] * filter[3 + tap]
                        + column[2] * filter[6 + tap]
                };
                let bias = filter[9];
                if STRIDE == 1 {
                    let column = read();
                    let (mut here, mut next) = (add(bias, column, 1), add(bias, column, 0));
                    for _ in 0..whole {
                        let column = read();
                        write(add(here, column, 2));
                        (here, next) = (add(next, column, 1), add(bias, column, 0));
                    }
                    write(here);
                } else {
                    let mut here = if skipped == 1 { add(bias, read(), 0) } else { bias };
                    for _ in 0..whole {
                        here = add(here, read(), 1);
                        let column = read();
                        write(add(here, column, 2));
                        here = add(bias, column, 0);
                    }
                    if last_is_cut {
                        write(add(here, read(), 1));
                    }
                }
            }
        })
    }

    fn row_of_any(&self, input: View, y: usize, out: &mut ViewMut, row: usize) {
        let taps = self.window.taps();
        let (rows, top) = self.window.inside(0, y, input.shape.height);
        for x in 0..out.shape.width {
            let (columns, left) = self.window.inside(1, x, input.shape.width);
            let sums = out.pixel(row * out.shape.width + x);
            let filters = self.filters.chunks_exact(taps + 1);
            sums.iter_mut().zip(filters.clone()).for_each(|(sum, filter)| *sum = filter[taps]);
            for (tap_y, y) in rows.clone().zip(top..) {
                for (tap_x, x) in columns.clone().zip(left..) {
                    let pixel = input.pixel(y * input.shape.width + x);
                    for ((sum, value), filter) in sums.iter_mut().zip(pixel).zip(filters.clone()) {
                        *sum += *value * filter[tap_y * self.window.size[1] + tap_x];
                    }
                }
            }
            self.activator.apply(sums);
        }
    }
}
