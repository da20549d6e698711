//! Takes in a saved gallery, even another model's if it kept its pictures.

use super::Recognizer;
use crate::error::Result;
use crate::gallery::{ImportOptions, Sample, SavedGallery};
use crate::{OnProgress, Progress, quiet};

impl Recognizer {
    /// Adds the people of a saved gallery, all or none. Refuses to join two people under one name, or
    /// to list one person under two: [`Gallery::import`](crate::Gallery::import) has options for that.
    pub fn import(&mut self, saved: SavedGallery) -> Result<()> {
        let saved = self.describe_again(saved, &mut quiet)?;
        self.gallery.import(saved, &ImportOptions::default())
    }

    /// The same people with this model's descriptors, if another model made theirs and every sample
    /// has its picture. Any other gallery comes back as it is.
    pub fn describe_again(
        &mut self,
        mut saved: SavedGallery,
        progress: OnProgress,
    ) -> Result<SavedGallery> {
        let mut samples: Vec<_> =
            saved.people.iter_mut().flat_map(|person| &mut person.samples).collect();
        let header = self.gallery.header();
        if saved.header.model == header.model
            || samples.iter().any(|sample| sample.picture.is_none())
        {
            return Ok(saved);
        }
        let total = samples.len();
        for (done, sample) in (1..).zip(&mut samples) {
            let Some(picture) = sample.picture.take() else { continue };
            let face = self.pipeline.locator().aligned(&picture);
            let face = self.pipeline.describe_face(&picture, &face)?.with_picture(picture)?;
            let (id, quality) = (sample.id, sample.quality.take());
            **sample = Sample { id, quality, ..self.gallery.sample(&face)? };
            progress(Progress { stage: "import", done, total })?;
        }
        Ok(SavedGallery { header: header.clone(), people: saved.people })
    }
}
