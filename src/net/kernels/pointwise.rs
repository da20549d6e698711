//! Steps on single values that are too rare to be folded into a convolution.

use bytemuck::cast_slice_mut;
use wide::f32x4;

use super::quantize::Rounder;
use super::{View, ViewMut};
use crate::net::graph::Function;

#[inline(never)]
pub(in crate::net) fn apply(function: Function, input: View, mut out: ViewMut) {
    let channels = input.shape.channels;
    for pixel in 0..input.shape.pixels() {
        let to = out.pixel(pixel);
        for (to, &from) in to.iter_mut().zip(input.pixel(pixel)) {
            *to = match function {
                Function::Sigmoid => {
                    f32x4::ONE / (f32x4::ONE + (-from).fast_min(f32x4::splat(80.0)).exp())
                }
                Function::Round => Rounder::WHOLE.round(from),
            };
        }
        cast_slice_mut::<f32x4, f32>(to)[channels..].fill(0.0);
    }
}

/// `gate` has the input's pixels, or one for all.
#[inline(never)]
pub(in crate::net) fn multiply(input: View, gate: View, mut out: ViewMut) {
    for pixel in 0..input.shape.pixels() {
        let factors = input.pixel(pixel).iter().zip(gate.pixel(pixel % gate.shape.pixels()));
        out.pixel(pixel).iter_mut().zip(factors).for_each(|(to, (&a, &b))| *to = a * b);
    }
}
