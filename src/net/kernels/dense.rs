//! A convolution with one output pixel: a fully connected layer. Each weight is used once, so the
//! time goes into reading them, and they stay in the file's order.

use bytemuck::{cast, cast_slice_mut};
use wide::{f32x4, i8x16, i16x8, i16x16, i32x4};

use super::activation::Activator;
use super::bytes::to_bytes;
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
    Bytes(Vec<i8x16>),
}

impl Weights {
    /// Appends a filter whose largest magnitude is `top`, and returns the value of one step.
    #[inline(never)]
    fn push(&mut self, filter: &[f32x4], top: f32) -> f32 {
        match self {
            Self::Floats(floats) => {
                floats.extend_from_slice(filter);
                1.0
            }
            Self::Shorts(shorts) => {
                let rounder = Rounder::spanning(top, BITS);
                shorts.extend(
                    filter.as_chunks().0.iter().map(|&[low, high]| rounder.narrow(low, high)),
                );
                rounder.step
            }
            Self::Bytes(bytes) => {
                let factor = f32x4::splat(127.0 / top);
                let round = |weights: f32x4| Rounder::WHOLE.steps(weights * factor);
                bytes.extend(
                    filter
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&[a, b, c, d]| to_bytes([round(a), round(b), round(c), round(d)])),
                );
                top / 127.0
            }
        }
    }
}

pub(in crate::net) struct Dense {
    /// One filter after another, each padded to `length` values.
    weights: Weights,
    length: usize,
    channels_first: bool,
    /// For each filter, the value of one step of its integers.
    scale: Vec<f32>,
    bias: Vec<f32x4>,
    activator: Activator,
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
            Precision::Int8 => Weights::Bytes(Vec::with_capacity(count * length / 16)),
        };
        let mut scale = vec![1.0; count];
        let mut filter = vec![f32x4::ZERO; length / 4];
        for (index, step) in scale.iter_mut().enumerate() {
            filters
                .values
                .read(index * input.len(), &mut cast_slice_mut(&mut filter)[..input.len()]);
            let top = condition(&mut filter, node.scale[index])?;
            *step = weights.push(&filter, top);
        }
        let (bias, activator) = (vectors(&node.shift)?, Activator::new(&node.activation)?);
        Ok(Self { weights, length, channels_first: filters.channels_first, scale, bias, activator })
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
        let (shorts, mut step) = (&mut scratch.integers[..self.length / 8], 1.0);
        if !matches!(self.weights, Weights::Floats(_)) {
            let rounder = Rounder::spanning(largest(floats).fast_reduce_max(), BITS);
            rounder.write(floats, shorts);
            step = rounder.step;
        }
        for (index, (sum, scale)) in sums.iter_mut().zip(&self.scale).enumerate() {
            let start = index * self.length;
            let product = match &self.weights {
                Weights::Floats(weights) => dot(floats, &weights[start / 4..]),
                Weights::Shorts(weights) => {
                    dot_shorts(shorts, weights[start / 8..].as_chunks().0, |pair| *pair)
                }
                Weights::Bytes(weights) => dot_shorts(shorts, &weights[start / 16..], |bytes| {
                    cast(i16x16::from_i8x16(*bytes))
                }),
            };
            *sum += product * step * scale;
        }
        if let Some(residual) = residual {
            out.iter_mut().zip(residual.pixel(0)).for_each(|(sum, value)| *sum += *value);
        }
        self.activator.apply(out);
    }
}

#[inline(never)]
fn dot(values: &[f32x4], filter: &[f32x4]) -> f32 {
    let mut sums = [f32x4::ZERO; 4];
    for (values, filter) in values.as_chunks::<4>().0.iter().zip(filter.as_chunks::<4>().0) {
        (0..4).for_each(|v| sums[v] += values[v] * filter[v]);
    }
    (sums[0] + sums[1] + (sums[2] + sums[3])).reduce_add()
}

/// `widen` gives the 16 weights in one item of the filter.
#[inline(never)]
fn dot_shorts<T>(values: &[i16x8], filter: &[T], widen: impl Fn(&T) -> [i16x8; 2]) -> f32 {
    let mut total = f32x4::ZERO;
    for (values, filter) in
        values.as_chunks::<{ BLOCK / 8 }>().0.iter().zip(filter.as_chunks::<{ BLOCK / 16 }>().0)
    {
        let mut sum = i32x4::ZERO;
        for (values, weights) in values.as_chunks::<2>().0.iter().zip(filter) {
            let [low, high] = widen(weights);
            sum += values[0].dot(low) + values[1].dot(high);
        }
        total += f32x4::from_i32x4(sum);
    }
    total.reduce_add()
}
