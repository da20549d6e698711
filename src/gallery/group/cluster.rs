//! Faces that are taken for one person's.

use std::collections::BTreeSet;

use super::FacePlace;
use crate::gallery::rules::Side;
use crate::math::vector;

/// Two clusters that share a tag are two people. A photo's index is a tag, and these come after those.
pub type Tag = u64;
pub const ANCHORED: Tag = 1 << 32;
pub const EARLIER: Tag = ANCHORED + 1;
/// That of the first list of faces that are apart.
pub const APART: Tag = ANCHORED + 2;

pub struct Cluster {
    faces: Vec<FacePlace>,
    /// Of the faces' descriptors and of their cautions.
    pub sum: Vec<f32>,
    caution: f32,
    /// What the sum is multiplied by for a comparison.
    pub scale: f32,
    tags: BTreeSet<Tag>,
    /// Whether any of its faces has no flaw.
    pub is_clear: bool,
}

impl Cluster {
    pub fn new(place: FacePlace, Side { mean, caution, .. }: Side, is_clear: bool) -> Self {
        let tags = BTreeSet::from([place.photo.into()]);
        Self { faces: vec![place], sum: mean, caution, scale: 1.0, tags, is_clear }
    }

    pub fn len(&self) -> usize {
        self.faces.len()
    }

    pub fn tag(&mut self, tag: Tag) {
        self.tags.insert(tag);
    }

    pub fn handicap(&self) -> f32 {
        self.caution / self.len() as f32
    }

    /// About the mean cosine between the two clusters' faces, less their caution.
    pub fn likeness(&self, other: &Self) -> f32 {
        vector::dot(&self.sum, &other.sum) * self.scale * other.scale
            - self.handicap()
            - other.handicap()
    }

    pub fn can_join(&self, other: &Self) -> bool {
        self.tags.is_disjoint(&other.tags)
    }

    pub fn absorb(&mut self, other: Self) {
        self.faces.extend(other.faces);
        self.tags.extend(other.tags);
        vector::add_scaled(&mut self.sum, 1.0, &other.sum);
        self.caution += other.caution;
        self.is_clear |= other.is_clear;
        // Between the mean, which never rewards more faces, and the unit mean, which lets a group drift.
        let (count, length) = (self.len() as f32, vector::dot(&self.sum, &self.sum).sqrt());
        self.scale = (count * length).max(1.0).sqrt().recip();
    }

    pub fn into_faces(mut self) -> Vec<FacePlace> {
        self.faces.sort();
        self.faces
    }
}
