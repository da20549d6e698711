//! A scale, a shift, a residual or an activation that no convolution could take in.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::activation::Activator;
use super::weights::vectors;
use super::{Sources, ViewMut};
use crate::error::Result;
use crate::net::graph::Node;

pub(in crate::net) struct Map {
    scale: Vec<f32x4>,
    shift: Vec<f32x4>,
    activator: Activator,
}

impl Map {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self {
            scale: vectors(&node.scale)?,
            shift: vectors(&node.shift)?,
            activator: Activator::new(&node.activation)?,
        })
    }

    /// The strides need not be whole vectors: what a pixel's last vector overshoots is overwritten by
    /// the next pixel.
    #[inline(never)]
    pub fn run(&self, Sources { input, residual }: Sources, out: ViewMut) {
        let (from, to): (&[f32], &mut [f32]) = (cast_slice(input.data), cast_slice_mut(out.data));
        let length = 4 * self.scale.len();
        super::activation::with_activator!(&self.activator, |for_vector| {
            for pixel in 0..input.shape.pixels() {
                let residual = residual.map_or(&[][..], |residual| residual.pixel(pixel));
                let from = from[pixel * input.stride..][..length].as_chunks().0;
                let to = to[pixel * out.stride..][..length].as_chunks_mut().0;
                for (vector, (to, &from)) in to.iter_mut().zip(from).enumerate() {
                    let value = f32x4::from_array(from) * self.scale[vector] + self.shift[vector];
                    *to = for_vector(vector)(
                        value + residual.get(vector).copied().unwrap_or_default(),
                    )
                    .to_array();
                }
            }
        })
    }
}
