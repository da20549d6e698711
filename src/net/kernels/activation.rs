//! Activations, in the form that the kernels apply.

use bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use super::weights::vectors;
use crate::error::Result;
use crate::net::graph::Activation;

pub(super) enum Activator {
    None,
    Relu,
    Clamp(f32, f32),
    /// Each slope less 1, because `x + (slope - 1) * min(x, 0)` needs no comparison.
    Leaky(Vec<f32x4>),
}

impl Activator {
    pub fn new(activation: &Activation) -> Result<Self> {
        Ok(match activation {
            Activation::None => Self::None,
            Activation::Relu => Self::Relu,
            Activation::Clamp(low, high) => Self::Clamp(*low, *high),
            Activation::Leaky(slopes) => {
                Self::Leaky(vectors(&slopes.iter().map(|slope| slope - 1.0).collect::<Vec<_>>())?)
            }
        })
    }
}

// These compare the floats' bits as integers. That is one instruction on every processor, and one
// that no compiler swaps for a relaxed one.

#[inline(always)]
pub(super) fn positive_part(x: f32x4) -> f32x4 {
    cast(cast::<_, i32x4>(x).max(i32x4::ZERO))
}

#[inline(always)]
pub(super) fn negative_part(x: f32x4) -> f32x4 {
    cast(cast::<_, i32x4>(x).min(i32x4::ZERO))
}

/// `low` must have its sign bit set, and `high` must not.
#[inline(always)]
pub(super) fn clamp(x: f32x4, [low, high]: [f32x4; 2]) -> f32x4 {
    cast(cast::<_, u32x4>(cast::<_, i32x4>(x).min(cast(high))).min(cast(low)))
}

/// Compiles `$body` once for each kind of activator, so that its loops hold no branch. In it,
/// `$for_vector(v)` is the function to apply to the `v`th vector of a pixel.
macro_rules! with_activator {
    ($activator:expr, |$for_vector:ident| $body:expr) => {{
        use wide::f32x4;
        use $crate::net::kernels::activation::{Activator, clamp, negative_part, positive_part};
        match $activator {
            Activator::None => {
                let $for_vector = |_: usize| |x: f32x4| x;
                $body
            }
            Activator::Relu => {
                let $for_vector = |_: usize| |x: f32x4| positive_part(x);
                $body
            }
            Activator::Clamp(low, high) => {
                let bounds = [f32x4::splat(-low.abs()), f32x4::splat(high.abs())];
                let $for_vector = |_: usize| move |x: f32x4| clamp(x, bounds);
                $body
            }
            Activator::Leaky(slopes) => {
                let $for_vector = |vector: usize| {
                    let slope = slopes[vector];
                    move |x: f32x4| x + slope * negative_part(x)
                };
                $body
            }
        }
    }};
}

pub(super) use with_activator;

impl Activator {
    /// Applies the activator to the vectors of one pixel.
    pub fn apply(&self, pixel: &mut [f32x4]) {
        with_activator!(self, |for_vector| {
            pixel
                .iter_mut()
                .enumerate()
                .for_each(|(vector, value)| *value = for_vector(vector)(*value))
        })
    }
}
