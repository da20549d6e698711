//! Convolution as a matrix product, a strip of pixels at a time so that the strip stays in cache.

use bytemuck::cast_slice;

use super::bytes::round_pixels;
use super::pack::{Format, pack};
use super::patches::gather_patches;
use super::product::{Floats, Panels, Rows, Shorts, Target, multiply};
use super::quantize::round_strip;
use super::{Depthwise, Kernels, Scratch, Sources, View, ViewMut};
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
        let (format, panels) = pack(node, filters, input.channels, kernels)?;
        Ok(Self { source, format, panels, strip })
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
            let (integers, scales) = (&mut scratch.integers, &mut scratch.scales);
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
