//! Convolution as a matrix product, a strip of pixels at a time so that the strip stays in cache.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::{f32x4, i16x8, i32x4};

use super::activation::Curve;
use super::patches::gather_patches;
use super::product::{Floats, Panels, Rows, Shorts, Target, multiply};
use super::quantize::{Rounder, largest};
use super::weights::{condition, vectors};
use super::{Depthwise, Kernels, Precision, Scratch, Sources, View, ViewMut};
use crate::error::Result;
use crate::net::graph::{Filters, Node};
use crate::net::shape::{Shape, Window};

/// Values in a strip, which should fit the first-level cache beside a panel of filters.
const STRIP_VALUES: usize = 2048;
/// With fewer pixels than this in a strip, reading the filters would take too much of the time.
const STRIP_PIXELS: usize = 24;

/// Where the left side of the product comes from.
pub(in crate::net) enum Source {
    /// The input as it is.
    Pixels,
    /// The values under each position of a window.
    Patches(Window),
    /// A depthwise convolution of the input.
    Depthwise(Depthwise),
}

pub(in crate::net) struct Conv {
    source: Source,
    precision: Precision,
    panels: Panels,
    /// The shape of a full strip. A pixel's channels are the values that a filter reads.
    strip: Shape,
}

impl Conv {
    pub fn new(
        node: &Node,
        filters: &Filters,
        source: Source,
        input: Shape,
        kernels: Kernels,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        let Shape { height, width, channels: count } = node.shape;
        let depth = filters.values.len() / count;
        let pixels = (STRIP_VALUES / depth).max(STRIP_PIXELS).next_multiple_of(4);
        let strip = match source {
            Source::Depthwise(_) => {
                // Whole rows, and if possible whole tiles.
                let rows =
                    (pixels / width).max(1).next_multiple_of(4 >> width.trailing_zeros().min(2));
                Shape { height: rows.min(height), width, channels: depth }
            }
            _ => Shape { height: 1, width: pixels.min(height * width), channels: depth },
        };
        scratch.reserve(strip.pixels() * strip.stride() / 4);
        let panels = pack(node, filters, input.channels, kernels.precision)?;
        Ok(Self { source, precision: kernels.precision, panels, strip })
    }

    pub fn run(
        &self,
        Sources { input, residual }: Sources,
        mut out: ViewMut,
        scratch: &mut Scratch,
    ) {
        let (pixels, width) = (out.shape.pixels(), out.shape.width);
        for first in (0..pixels).step_by(self.strip.pixels()) {
            let count = self.strip.pixels().min(pixels - first);
            let shape = Shape { height: 1, width: count, ..self.strip };
            let strip = match &self.source {
                Source::Pixels => View {
                    data: &input.data[first * (input.stride / 4)..],
                    shape,
                    stride: input.stride,
                },
                Source::Patches(window) => {
                    let stride = 4 * shape.vectors();
                    gather_patches(
                        *window,
                        input,
                        width,
                        first,
                        ViewMut { data: &mut scratch.floats, shape, stride },
                    );
                    View { data: &scratch.floats, shape, stride }
                }
                Source::Depthwise(depthwise) => {
                    let (rows, stride) =
                        (Shape { height: count / width, ..self.strip }, self.strip.stride());
                    depthwise.run(
                        input,
                        first / width,
                        ViewMut { data: &mut scratch.floats, shape: rows, stride },
                    );
                    View { data: &scratch.floats, shape, stride }
                }
            };
            let target = &mut Target { out: &mut out, residual, first };
            match self.precision {
                Precision::F32 => {
                    let rows = Rows {
                        words: cast_slice(strip.data),
                        count,
                        stride: strip.stride,
                        scale: 1.0,
                    };
                    multiply::<Floats>(rows, &self.panels, target);
                }
                Precision::Int16 => multiply::<Shorts>(
                    to_shorts(strip, &mut scratch.integers),
                    &self.panels,
                    target,
                ),
            }
        }
    }
}

/// The bits of a 32-bit sum that go to the pixels. Long filters need more of them.
fn pixel_bits(depth: usize) -> u32 {
    14 - depth.ilog2().saturating_sub(5).div_ceil(2).min(7)
}

/// Rounds a strip to 16 bits, with one scale for all of it.
#[inline(never)]
fn to_shorts<'a>(strip: View, out: &'a mut [i16x8]) -> Rows<'a> {
    let (count, vectors) = (strip.shape.pixels(), strip.shape.vectors());
    // Pixels with no gaps between them are one run. With gaps, a pixel is an even number of vectors.
    let (runs, length) =
        if strip.stride == 4 * vectors { (1, count * vectors) } else { (count, vectors) };
    let run = |index: usize| &strip.data[index * (strip.stride / 4)..][..length];
    let top = (0..runs).fold(f32x4::ZERO, |top, index| top.fast_max(largest(run(index))));
    let rounder = Rounder::spanning(top.fast_reduce_max(), pixel_bits(strip.shape.channels));
    (0..runs).for_each(|index| rounder.write(run(index), &mut out[index * length / 2..]));
    Rows { words: cast_slice(out), count, stride: 2 * vectors, scale: rounder.step }
}

fn pack(node: &Node, filters: &Filters, channels: usize, precision: Precision) -> Result<Panels> {
    let (count, width) = (node.shape.channels, node.shape.vectors());
    let length = filters.values.len() / count;
    let depth = if precision == Precision::F32 { length } else { length.div_ceil(2) };
    let mut panels = Panels {
        words: vec![i32x4::ZERO; width * depth],
        depth,
        scale: vec![f32x4::ZERO; width],
        bias: vectors(&node.shift)?,
        curve: Curve::new(&node.activation)?,
    };
    let mut stored = vec![0.0; length];
    let mut filter = vec![f32x4::ZERO; length.div_ceil(4)];
    let mut shorts = vec![i16x8::ZERO; length.div_ceil(8)];
    for index in 0..count {
        let values = &mut cast_slice_mut(&mut filter)[..length];
        if filters.channels_first && length > channels {
            filters.values.read(index * length, &mut stored);
            crate::net::constant::transpose(&stored, channels, values);
        } else {
            filters.values.read(index * length, values);
        }
        let top = condition(&mut filter, node.scale[index])?;
        if precision == Precision::F32 {
            panels.set(index, cast_slice(&filter));
            continue;
        }
        // No pixel can overflow the sum, even if rounding adds half a step to every weight.
        let total =
            filter.iter().fold(f32x4::ZERO, |total, weight| total + weight.abs()).reduce_add();
        let budget = 0.99 * (1 << (31 - pixel_bits(length))) as f32 - 0.5 * length as f32;
        let step = (top / 32767.0).max(total / budget);
        filter.iter_mut().for_each(|weight| *weight = *weight * (1.0 / step));
        Rounder::WHOLE.write(&filter, &mut shorts);
        panels.set(index, cast_slice(&shorts));
        cast_slice_mut(&mut panels.scale)[index] = step;
    }
    Ok(panels)
}
