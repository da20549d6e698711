//! Rounds a convolution's filters and lays them out for the matrix product.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::{f32x4, i16x8, i32x4};

use super::activation::Activator;
use super::bytes::{RUN, pack_filter, round_filter, suits_bytes};
use super::product::{Multiply, Panels};
use super::quantize::{Rounder, pixel_bits};
use super::weights::{condition, vectors};
use super::{Kernels, Precision};
use crate::error::Result;
use crate::net::constant::transpose;
use crate::net::graph::{Filters, Node};

/// The numbers that one convolution multiplies.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Floats,
    Shorts,
    /// Held in 16 bits, unless there is a `relaxed` kernel to multiply them as they are.
    Bytes {
        relaxed: Option<Multiply>,
        lane_length: f32,
    },
}

/// `channels` is the number that the input has.
pub(super) fn pack(
    node: &Node,
    filters: &Filters,
    channels: usize,
    kernels: Kernels,
) -> Result<(Format, Panels)> {
    let (count, width) = (node.shape.channels, node.shape.vectors());
    let length = filters.values.len() / count;
    let mut format = match kernels.precision {
        Precision::F32 => Format::Floats,
        Precision::Int8 if suits_bytes(length) => {
            Format::Bytes { relaxed: kernels.relaxed, lane_length: f32::MAX }
        }
        _ => Format::Shorts,
    };
    let depth = match format {
        Format::Floats => length,
        Format::Bytes { relaxed: Some(_), .. } => length / 4 + length.div_ceil(4 * RUN),
        _ => length.div_ceil(2),
    };
    let mut panels = Panels {
        words: vec![i32x4::ZERO; width * depth],
        depth,
        scale: vec![f32x4::ZERO; width],
        bias: vectors(&node.shift)?,
        activator: Activator::new(&node.activation)?,
    };

    let mut stored = vec![0.0; length];
    let mut filter = vec![f32x4::ZERO; length.div_ceil(4)];
    let (mut shorts, mut words) = (vec![i16x8::ZERO; length.div_ceil(8)], Vec::new());
    for index in 0..count {
        let values = &mut cast_slice_mut(&mut filter)[..length];
        if filters.channels_first && length > channels {
            filters.values.read(index * length, &mut stored);
            transpose(&stored, channels, values);
        } else {
            filters.values.read(index * length, values);
        }
        let largest = condition(&mut filter, node.scale[index])?;
        cast_slice_mut(&mut panels.scale)[index] = match &mut format {
            Format::Floats => 1.0,
            Format::Shorts => scale_to_shorts(&mut filter, length, largest),
            Format::Bytes { lane_length, .. } => {
                let (step, allowed) = round_filter(&mut filter, largest);
                *lane_length = lane_length.min(allowed);
                step
            }
        };
        match format {
            Format::Floats => panels.set(index, cast_slice(&filter)),
            Format::Bytes { relaxed: Some(_), .. } => {
                pack_filter(&filter, &mut words);
                panels.set(index, &words);
            }
            _ => {
                Rounder::WHOLE.write(&filter, &mut shorts);
                panels.set(index, cast_slice(&shorts));
            }
        }
    }
    Ok((format, panels))
}

/// Scales a filter so that no pixel can overflow its 32-bit sum, even if rounding adds half a step
/// to every weight. Returns the value of one step.
#[inline(never)]
fn scale_to_shorts(filter: &mut [f32x4], length: usize, largest: f32) -> f32 {
    let total = filter.iter().fold(f32x4::ZERO, |total, weight| total + weight.abs()).reduce_add();
    let budget = 0.99 * (1 << (31 - pixel_bits(length))) as f32 - 0.5 * length as f32;
    let step = (largest / 32767.0).max(total / budget);
    filter.iter_mut().for_each(|weight| *weight *= 1.0 / step);
    step
}
