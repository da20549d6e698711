//! The two projections that take features to a descriptor.

use super::features::block_lengths;
use super::layer::Layer;
use crate::math::vector;
use serde::{Deserialize, Serialize};

/// The longest descriptor.
pub const MAX_LENGTH: usize = 256;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// Each block's principal components.
    pub blocks: Vec<Layer>,
    /// The mean of the blocks' outputs over the training faces.
    pub mean: Vec<f32>,
    pub discriminants: Layer,
}

impl Weights {
    /// Whether weights that were read from a file can be applied.
    pub fn is_whole(&self) -> bool {
        self.blocks.len() == block_lengths().count()
            && self.blocks.iter().zip(block_lengths()).all(|(block, length)| block.takes(length))
            && self.blocks.iter().map(Layer::outputs).sum::<usize>() == self.mean.len()
            && self.mean.iter().all(|value| value.is_finite())
            && self.discriminants.takes(self.mean.len())
            && (1..=MAX_LENGTH).contains(&self.discriminants.outputs())
    }

    /// The descriptor, at unit length.
    pub fn project(&self, features: &[f32]) -> Vec<f32> {
        let mut components = reduce(&self.blocks, features);
        vector::add_scaled(&mut components, -1.0, &self.mean);
        let mut descriptor = Vec::with_capacity(MAX_LENGTH);
        self.discriminants.apply(&components, &mut descriptor);
        vector::normalize(&mut descriptor);
        descriptor
    }
}

/// Every block's components, one block after another.
pub fn reduce(blocks: &[Layer], mut features: &[f32]) -> Vec<f32> {
    let mut components = Vec::with_capacity(blocks.iter().map(Layer::outputs).sum());
    for (block, length) in blocks.iter().zip(block_lengths()) {
        let (own, rest) = features.split_at(length);
        block.apply(own, &mut components);
        features = rest;
    }
    components
}
