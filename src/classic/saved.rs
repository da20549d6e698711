//! A model as bytes. The body is [`Model`]'s fields in order, so changing them needs a new version.

use super::Model;
use crate::envelope::Envelope;
use crate::error::{Error, Result};

const FILE: Envelope =
    Envelope { magic: b"OWNFACEm", version: 1, noun: "model", error: Error::BadModel };

impl Model {
    /// The whole model, unencrypted. Eigenfaces and Fisherfaces let the faces be redrawn from it.
    pub fn save(&self) -> Result<Vec<u8>> {
        FILE.seal(self)
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        FILE.open::<Self>(bytes)?.checked()
    }

    /// Refuses a model whose parts do not fit together.
    pub(crate) fn checked(self) -> Result<Self> {
        let length = self.extractor.length();
        let dimensions = self.subspace.as_ref().map_or(length, |subspace| subspace.components());
        let sound = self.subspace.as_ref().is_none_or(|subspace| subspace.fits(length))
            && self.vectors.columns() == dimensions
            && self.vectors.len() == self.classes.len() * self.extractor.copies()
            && self.classes.iter().all(|&class| (class as usize) < self.labels.len());
        if !sound {
            return Err(FILE.damaged("its parts do not fit together"));
        }
        if let Some(classifier) = &self.classifier {
            classifier.check(self.labels.len(), dimensions)?;
        }
        Ok(self)
    }
}
