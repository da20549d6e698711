//! Convolution as a matrix product, a strip of pixels at a time so that the strip stays in cache.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::bytes::round_pixels;
use super::pack::{Format, pack};
use super::patches::{PIECE, Patches};
use super::product::{Floats, Panels, Rows, Shorts, Target, multiply};
use super::quantize::{Rounder, largest_in, pixel_bits, round_strip};
use super::{Depthwise, Kernels, Scratch, Sources, View, ViewMut};
use crate::error::Result;
use crate::net::graph::{Filters, Node};
use crate::net::shape::Shape;

/// Values in a strip, which should fit the first-level cache beside a panel of filters.
const STRIP_VALUES: usize = 2048;
/// With fewer pixels than this in a strip, reading the filters would take too much of the time.
const STRIP_PIXELS: usize = 24;

/// Where the left side of the product comes from.
pub(in crate::net) enum Source {
    /// The input as it is.
    Pixels,
    /// The values under each position of a window.
    Patches(Patches),
    /// A depthwise convolution of the input.
    Depthwise(Depthwise),
}

pub(in crate::net) struct Conv {
    source: Source,
    format: Format,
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
        scratch.scales.resize(scratch.scales.len().max(strip.pixels()), 0.0);
        if let Source::Patches(patches) = &source {
            let vectors = patches.frame.len().div_ceil(4) + PIECE / 16;
            scratch.frame.resize(scratch.frame.len().max(vectors), f32x4::ZERO);
        }
        let (format, panels) = pack(node, filters, input.channels, kernels)?;
        Ok(Self { source, format, panels, strip })
    }

    /// Prepares the frame that patches are taken from. If it holds shorts, gives the value of one step.
    #[inline(never)]
    fn fill_frame(&self, input: View, frame: &mut [f32x4]) -> Option<f32> {
        let Source::Patches(patches) = &self.source else { return None };
        if !matches!(self.format, Format::Shorts) {
            patches.fill(input, cast_slice_mut(frame), |from, to| to.copy_from_slice(from));
            return None;
        }
        let rounder = Rounder::spanning(largest_in(input), pixel_bits(self.strip.channels));
        patches.fill(input, cast_slice_mut(frame), |from, to| rounder.write_exactly(from, to));
        Some(rounder.step)
    }

    pub fn run(
        &self,
        Sources { input, residual }: Sources,
        mut out: ViewMut,
        scratch: &mut Scratch,
    ) {
        let (pixels, width) = (out.shape.pixels(), out.shape.width);
        let Scratch { floats, frame, integers, scales } = scratch;
        let step = self.fill_frame(input, frame);
        for first in (0..pixels).step_by(self.strip.pixels()) {
            let count = self.strip.pixels().min(pixels - first);
            let target = &mut Target { out: &mut out, residual, first };
            let shape = Shape { height: 1, width: count, ..self.strip };
            let packed = 4 * shape.vectors();
            let strip = match (&self.source, step) {
                (Source::Pixels, _) => {
                    View { data: &input.data[first * (input.stride / 4)..], shape, ..input }
                }
                (Source::Patches(patches), Some(scale)) => {
                    patches.gather::<i16>(
                        cast_slice(frame),
                        first,
                        count,
                        cast_slice_mut(integers),
                        packed,
                    );
                    let rows = Rows {
                        words: cast_slice(integers),
                        count,
                        stride: packed / 2,
                        scale,
                        scales: &[],
                    };
                    multiply::<Shorts<false>>(rows, &self.panels, target);
                    continue;
                }
                (Source::Patches(patches), None) => {
                    patches.gather::<f32>(
                        cast_slice(frame),
                        first,
                        count,
                        cast_slice_mut(floats),
                        packed,
                    );
                    View { data: floats, shape, stride: packed }
                }
                (Source::Depthwise(depthwise), _) => {
                    let (rows, stride) =
                        (Shape { height: count / width, ..self.strip }, self.strip.stride());
                    depthwise.run(
                        input,
                        first / width,
                        ViewMut { data: floats, shape: rows, stride },
                    );
                    View { data: floats, shape, stride }
                }
            };
            match self.format {
                Format::Floats => {
                    let rows = Rows {
                        words: cast_slice(strip.data),
                        count,
                        stride: strip.stride,
                        scale: 1.0,
                        scales: &[],
                    };
                    multiply::<Floats>(rows, &self.panels, target);
                }
                Format::Shorts => {
                    multiply::<Shorts<false>>(round_strip(strip, integers), &self.panels, target)
                }
                Format::Bytes { relaxed: None, lane_length } => {
                    let rows = round_pixels::<false>(strip, lane_length, integers, scales);
                    multiply::<Shorts<true>>(rows, &self.panels, target);
                }
                Format::Bytes { relaxed: Some(multiply), lane_length } => {
                    multiply(
                        round_pixels::<true>(strip, lane_length, integers, scales),
                        &self.panels,
                        target,
                    );
                }
            }
        }
    }
}
