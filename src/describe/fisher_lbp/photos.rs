//! Labelled faces to fit on.

use crate::Image;
use crate::describe::frontal::{Aligned, CROP_SIDE};
use crate::error::{Result, ensure};
use crate::image::{Plane, Point};
use crate::locate::Face;
use std::collections::HashMap;

/// Each photo takes about 45 KB while fitting, and WebAssembly has 4 GB.
const MAX_PHOTOS: usize = 50_000;

/// Aligned faces, each with the person whom it shows.
#[derive(Debug, Default)]
pub struct Photos {
    faces: Vec<Stored>,
    labels: Vec<u32>,
    people: HashMap<String, u32>,
}

/// An [`Aligned`] face in a quarter of the memory.
#[derive(Debug)]
struct Stored {
    levels: Vec<u8>,
    anchors: Vec<Point>,
    right_share: f32,
}

impl Photos {
    /// Refuses a number of photos past the limit, before any is read.
    pub fn check_count(count: usize) -> Result<()> {
        ensure!(
            count <= MAX_PHOTOS,
            TooLarge,
            "{count} photos are past the limit of {MAX_PHOTOS}. Keep fewer of each person: more people help more than more photos."
        );
        Ok(())
    }

    /// Adds one face of `person`.
    pub fn add(&mut self, person: &str, image: &Image, face: &Face) -> Result<()> {
        self.add_aligned(person, Aligned::new(image, face))
    }

    pub(super) fn add_aligned(&mut self, person: &str, face: Aligned) -> Result<()> {
        Self::check_count(self.faces.len() + 1)?;
        let Aligned { crop, anchors, right_share } = face;
        self.faces.push(Stored { levels: crop.to_image()?.into_data(), anchors, right_share });
        let next = self.people.len() as u32;
        self.labels.push(*self.people.entry(person.into()).or_insert(next));
        Ok(())
    }

    /// Each photo's person, numbered from 0.
    pub(super) fn labels(&self) -> &[u32] {
        &self.labels
    }

    pub(super) fn people(&self) -> usize {
        self.people.len()
    }

    pub(super) fn face(&self, index: usize) -> Aligned {
        let Stored { levels, anchors, right_share } = &self.faces[index];
        let crop = Plane::new(levels.iter().map(|&level| level.into()).collect(), CROP_SIDE);
        Aligned { crop, anchors: anchors.clone(), right_share: *right_share }
    }
}
