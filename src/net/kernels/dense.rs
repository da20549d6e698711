//! A convolution with one output pixel: a fully connected layer. Each weight is used once, so the
//! time goes into reading them, and they stay in the file's order.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::{f32x4, i16x8, i32x4};

use super::activation::Curve;
use super::quantize::{Rounder, largest};
use super::weights::{condition, vectors};
use super::{Kernels, Precision, Scratch, Sources, ViewMut};
use crate::error::Result;
use crate::net::graph::{Filters, Node};
use crate::net::shape::Shape;

/// Values that are summed in integers before the sum moves to a float. A lane takes 16 of the
/// products, each of at most 2^`BITS` x 2^`BITS`.
const BLOCK: usize = 64;
const BITS: u32 = 13;

enum Weights {
    Floats(Vec<f32x4>),
    Shorts(Vec<i16x8>),
}

pub(in crate::net) struct Dense {
    /// One filter after another, each padded to `length` values.
    weights: Weights,
    length: usize,
    channels_first: bool,
    /// For each filter, the value of one step of its integers.
    scale: Vec<f32>,
    bias: Vec<f32x4>,
    curve: Curve,
}

impl Dense {
    pub fn new(
        node: &Node,
        filters: &Filters,
        input: Shape,
        kernels: Kernels,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        let (count, length) = (node.shape.channels, input.len().next_multiple_of(BLOCK));
        scratch.reserve(length / 4);
        let mut weights = match kernels.precision {
            Precision::F32 => Weights::Floats(Vec::with_capacity(count * length / 4)),
            Precision::Int16 => Weights::Shorts(Vec::with_capacity(count * length / 8)),
        };
        let mut scale = vec![1.0; count];
        let mut filter = vec![f32x4::ZERO; length / 4];
        for (index, step) in scale.iter_mut().enumerate() {
            filters
                .values
                .read(index * input.len(), &mut cast_slice_mut(&mut filter)[..input.len()]);
            let top = condition(&mut filter, node.scale[index])?;
            match &mut weights {
                Weights::Floats(floats) => floats.extend_from_slice(&filter),
                Weights::Shorts(shorts) => {
                    let rounder = Rounder::spanning(top, BITS);
                    *step = rounder.step;
                    shorts.extend(
                        filter.as_chunks().0.iter().map(|&[low, high]| rounder.narrow(low, high)),
                    );
                }
            }
        }
        let (bias, curve) = (vectors(&node.shift)?, Curve::new(&node.activation)?);
        Ok(Self { weights, length, channels_first: filters.channels_first, scale, bias, curve })
    }

    #[inline(never)]
    pub fn run(
        &self,
        Sources { input, residual }: Sources,
        mut out: ViewMut,
        scratch: &mut Scratch,
    ) {
        let floats = &mut scratch.floats[..self.length / 4];
        let (values, padding) = cast_slice_mut(floats).split_at_mut(input.shape.len());
        padding.fill(0.0);
        if self.channels_first {
            for (index, pixel) in input.pixels().enumerate() {
                values[index..]
                    .iter_mut()
                    .step_by(input.shape.pixels())
                    .zip(pixel)
                    .for_each(|(to, from)| *to = *from);
            }
        } else {
            input.copy_to(values);
        }

        let out = out.pixel(0);
        out.copy_from_slice(&self.bias);
        let sums: &mut [f32] = cast_slice_mut(out);
        match &self.weights {
            Weights::Floats(weights) => {
                sums.iter_mut()
                    .zip(weights.chunks(floats.len()))
                    .for_each(|(sum, filter)| *sum += dot(floats, filter));
            }
            Weights::Shorts(weights) => {
                let rounder = Rounder::spanning(largest(floats).fast_reduce_max(), BITS);
                let shorts = &mut scratch.integers[..self.length / 8];
                rounder.write(floats, shorts);
                for ((sum, filter), scale) in
                    sums.iter_mut().zip(weights.chunks(shorts.len())).zip(&self.scale)
                {
                    *sum += dot_shorts(shorts, filter) * rounder.step * scale;
                }
            }
        }
        if let Some(residual) = residual {
            out.iter_mut().zip(residual.pixel(0)).for_each(|(sum, value)| *sum += *value);
        }
        self.curve.apply(out);
    }
}

fn dot(values: &[f32x4], filter: &[f32x4]) -> f32 {
    let mut sums = [f32x4::ZERO; 4];
    for (values, filter) in values.as_chunks::<4>().0.iter().zip(filter.as_chunks::<4>().0) {
        (0..4).for_each(|v| sums[v] += values[v] * filter[v]);
    }
    (sums[0] + sums[1] + (sums[2] + sums[3])).reduce_add()
}

fn dot_shorts(values: &[i16x8], filter: &[i16x8]) -> f32 {
    let blocks = |shorts| cast_slice::<i16x8, [i16x8; BLOCK / 8]>(shorts).iter();
    let sums = blocks(values).zip(blocks(filter)).map(|(values, filter)| {
        f32x4::from_i32x4((0..BLOCK / 8).fold(i32x4::ZERO, |sum, v| sum + values[v].dot(filter[v])))
    });
    sums.fold(f32x4::ZERO, |total, sum| total + sum).reduce_add()
}
