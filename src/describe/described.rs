//! A face as data: all that a decision needs, and its form as a short string.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_bytes::Bytes;

use super::Descriptor;
use super::crowd::Caution;
use super::saved_quality::SavedQuality;
use crate::Image;
use crate::envelope::Envelope;
use crate::error::{Error, Result, ensure};
use crate::locate::{Quality, Template};

const TEMPLATE: Envelope =
    Envelope { magic: b"OWNFACEt", version: 1, noun: "template", error: Error::BadTemplate };
/// Above the template of the longest descriptor.
const MAX_CHARACTERS: usize = 20_000;

/// The model's id, the descriptor, the quality, and the crowd's checksum with the caution.
type Version1<'a> = (&'a str, &'a Bytes, SavedQuality, Option<([u8; 4], f32)>);

/// A face that decides as its photo does, wherever a photo is taken.
#[derive(Debug, Clone, PartialEq)]
pub struct DescribedFace {
    pub(crate) model: Arc<str>,
    pub(crate) descriptor: Descriptor,
    pub(crate) caution: Option<Caution>,
    pub(crate) picture: Option<Image>,
    /// How good a sample it makes.
    pub quality: Quality,
}

impl DescribedFace {
    /// The id of the model that described it.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// What is compared.
    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    /// The aligned 112x112 crop, if the recognizer keeps pictures or trains on them.
    pub fn picture(&self) -> Option<&Image> {
        self.picture.as_ref()
    }

    /// Gives a face that was read from a template its picture back.
    pub fn with_picture(self, picture: Image) -> Result<Self> {
        let (width, height) = (picture.width(), picture.height());
        ensure!(
            is_picture(&picture),
            BadImage,
            "A described face's `picture` is 112x112 in RGB, and this one is {width}x{height}. Pass it as `describe` gave it, or leave it out."
        );
        Ok(Self { picture: Some(picture), ..self })
    }

    /// A string to keep in a database. It holds no picture, and is biometric data all the same.
    pub fn to_template(&self) -> Result<String> {
        let steps = self.descriptor.to_bytes();
        let caution = self.caution.map(|found| (found.among.to_le_bytes(), found.amount));
        let saved: Version1 = (&self.model, Bytes::new(&steps), (&self.quality).into(), caution);
        Ok(BASE64_URL_SAFE_NO_PAD.encode(TEMPLATE.seal(&saved)?))
    }

    /// Reads what [`to_template`](Self::to_template) gave, in this or any earlier release.
    pub fn from_template(template: &str) -> Result<Self> {
        let text = Some(template.trim()).filter(|text| text.len() <= MAX_CHARACTERS);
        let bytes = text.and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
        let bytes = bytes.ok_or_else(|| TEMPLATE.damaged("it is cut short, or is other text"))?;
        let (model, steps, quality, caution): Version1 = TEMPLATE.open(&bytes)?;
        let descriptor = Descriptor::from_bytes(steps)
            .filter(|_| caution.is_none_or(|(_, amount)| amount >= 0.0))
            .ok_or_else(|| TEMPLATE.damaged("it describes no face"))?;
        let caution =
            caution.map(|(among, amount)| Caution { among: u32::from_le_bytes(among), amount });
        Ok(Self {
            model: model.into(),
            descriptor,
            caution,
            picture: None,
            quality: quality.into(),
        })
    }
}

/// Whether an image has the shape of the aligned crop.
pub(crate) fn is_picture(image: &Image) -> bool {
    let Template { width, height, .. } = Template::ARCFACE;
    (image.width(), image.height(), image.channels()) == (width, height, 3)
}
