//! What a search needs from a network that proposes faces.

use dyn_clone::DynClone;

use super::Keypoints;
use super::region::Region;
use crate::Image;

/// Under this logit, a candidate is seldom a face.
pub(super) const WEAK: f32 = -1.0;

/// Where a face may be.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    /// About where the mesh would lie.
    pub region: Region,
    /// The face's width, as a share of the region's side.
    pub breadth: f32,
    pub keypoints: Keypoints,
    pub logit: f32,
    /// Whether its detector knows profiles and small faces better than the other networks do.
    pub is_trusted: bool,
}

/// Clones share the weights.
pub(super) trait Detector: DynClone + Send {
    /// The candidates in `view`, in the image's coordinates, likeliest first.
    fn detect(&mut self, image: &Image, view: &Region) -> Vec<Candidate>;
}

dyn_clone::clone_trait_object!(Detector);

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
