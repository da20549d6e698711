//! Activations, in the form that the kernels apply.

use wide::f32x4;

use super::weights::vectors;
use crate::error::Result;
use crate::net::graph::Activation;

pub(super) enum Curve {
    None,
    Relu,
    Clamp(f32, f32),
    /// Each slope less 1, because `x + (slope - 1) * min(x, 0)` needs no comparison.
    Leaky(Vec<f32x4>),
}

impl Curve {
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

/// Compiles `$body` once for each kind of curve, so that its loops hold no branch. In it,
/// `$for_vector(v)` is the function to apply to the `v`th vector of a pixel.
macro_rules! with_curve {
    ($curve:expr, |$for_vector:ident| $body:expr) => {{
        use wide::f32x4;
        use $crate::net::kernels::activation::Curve;
        match $curve {
            Curve::None => {
                let $for_vector = |_: usize| |x: f32x4| x;
                $body
            }
            Curve::Relu => {
                let $for_vector = |_: usize| |x: f32x4| f32x4::ZERO.fast_max(x);
                $body
            }
            Curve::Clamp(low, high) => {
                let (low, high) = (f32x4::splat(*low), f32x4::splat(*high));
                let $for_vector = |_: usize| move |x: f32x4| high.fast_min(low.fast_max(x));
                $body
            }
            Curve::Leaky(slopes) => {
                let $for_vector = |vector: usize| {
                    let slope = slopes[vector];
                    move |x: f32x4| x + slope * f32x4::ZERO.fast_min(x)
                };
                $body
            }
        }
    }};
}

pub(super) use with_curve;

impl Curve {
    /// Applies the curve to the vectors of one pixel.
    pub fn apply(&self, pixel: &mut [f32x4]) {
        with_curve!(self, |for_vector| {
            pixel
                .iter_mut()
                .enumerate()
                .for_each(|(vector, value)| *value = for_vector(vector)(*value))
        })
    }
}
