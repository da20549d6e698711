//! The two projections that take features to a descriptor.

use super::features::block_lengths;
use super::layer::Layer;
use crate::math::vector;
use serde::{Deserialize, Serialize};

/// The longest descriptor.
pub const MAX_LENGTH: usize = 256;

/// A block counts half when the mean square of its components is this. For most blocks it is about 1.
const UNUSUAL: f32 = 1.3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub blocks: Vec<Block>,
    /// The mean of [`reduce`] over the training faces.
    pub mean: Vec<f32>,
    pub discriminants: Layer,
}

/// One block's principal components, each scaled to variance 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub components: Layer,
    /// The components of the block's mean.
    pub centre: Vec<f32>,
}

impl Weights {
    /// Whether weights that were read from a file can be applied.
    pub fn is_whole(&self) -> bool {
        let fits = |(Block { components, centre }, length): (&Block, usize)| {
            components.takes(length) && components.outputs() == centre.len()
        };
        let centres = || self.blocks.iter().flat_map(|block| &block.centre);
        self.blocks.len() == block_lengths().count()
            && self.blocks.iter().zip(block_lengths()).all(fits)
            && centres().count() == self.mean.len()
            && centres().chain(&self.mean).all(|value| value.is_finite())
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
///
/// A block unlike that part of any face probably shows a hand, a mask or glare, and is damped.
pub fn reduce(blocks: &[Block], mut features: &[f32]) -> Vec<f32> {
    let mut all = Vec::with_capacity(blocks.iter().map(|block| block.centre.len()).sum());
    for (Block { components, centre }, length) in blocks.iter().zip(block_lengths()) {
        let start = all.len();
        components.apply(features.split_off(..length).unwrap_or_default(), &mut all);
        let own = &mut all[start..];
        vector::add_scaled(own, -1.0, centre);
        let oddness = vector::dot(own, own) / (UNUSUAL * own.len() as f32);
        vector::scale(own, (1.0 + oddness * oddness).recip());
    }
    all
}
