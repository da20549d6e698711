//! What picks the candidate when it is not simply the nearest: something fitted on the gallery.

use crate::classic::{self, Method, Samples};
use crate::classify::Classifier;
use crate::error::{Error, Result};
use crate::gallery::{Descriptor, Gallery, RecognizerMethod};
use crate::image::{Image, Plane};
use crate::locate::{Face, Template};
use crate::math::{Matrix, vector};
use crate::quiet;

pub enum Ranker {
    /// The gallery's own search.
    Nearest,
    /// Eigenfaces or Fisherfaces of the crops.
    Subspace(Box<classic::Model>),
    /// A classifier of the descriptors, which it keeps for the vote.
    Classifier { classifier: Classifier, rows: Matrix, places: Vec<u32> },
}

/// The picture that Eigenfaces and Fisherfaces keep of a sample: 56x56 and grey. Saved galleries
/// hold these, so it cannot change within a format version.
pub fn crop(image: &Image, face: &Face) -> Result<Image> {
    let template = Template::ARCFACE.scaled(0.5);
    Plane::new(face.window(&template).grey(image), template.width).to_image()
}

impl Ranker {
    pub fn fit(gallery: &Gallery) -> Result<Self> {
        let (header, people) = (gallery.header(), gallery.people());
        let samples = || {
            (0..).zip(people).flat_map(|(place, person)| {
                person.samples.iter().map(move |sample| (place, person, sample))
            })
        };
        let method = match header.method {
            _ if people.len() < 2 => return Ok(Self::Nearest),
            RecognizerMethod::Eigenfaces => Method::Eigenfaces,
            RecognizerMethod::Fisherfaces => Method::Fisherfaces,
            _ if header.classifier.is_plain_nearest() => return Ok(Self::Nearest),
            _ => {
                let rows = Matrix::new(
                    header.length,
                    samples().flat_map(|(.., sample)| sample.descriptor.to_vec()).collect(),
                );
                let places: Vec<u32> = samples().map(|(place, ..)| place).collect();
                let classifier = Classifier::fit(&rows, &places, &header.classifier)?;
                return Ok(Self::Classifier { classifier, rows, places });
            }
        };
        let mut crops = Samples::default();
        for (_, person, sample) in samples() {
            sample.crop.iter().try_for_each(|crop| crops.push(&person.name, crop))?;
        }
        let options = classic::Options { classifier: header.classifier, ..Default::default() };
        match classic::Model::train(method, &crops, &options, &mut quiet) {
            // Everyone has the same picture, so there is no space to learn.
            Err(Error::BadSamples(_)) => Ok(Self::Nearest),
            model => Ok(Self::Subspace(Box::new(model?))),
        }
    }

    /// Places in the gallery, best first; nothing where the gallery's own search decides.
    pub fn rank(
        &self,
        probe: &Descriptor,
        image: &Image,
        face: &Face,
    ) -> Result<Option<Vec<usize>>> {
        Ok(match self {
            Self::Nearest => None,
            // The model's labels are in the gallery's order.
            Self::Subspace(model) => {
                let ranked = model.rank(model.extractor().features(&crop(image, face)?)?);
                Some(ranked.into_iter().map(|(place, _)| place).collect())
            }
            Self::Classifier { classifier, rows, places } => {
                let probe = probe.to_vec();
                let distances = rows.iter().map(|row| 1.0 - vector::dot(row, &probe));
                let neighbours: Vec<_> = places.iter().copied().zip(distances).collect();
                Some(vector::order(
                    classifier.scores(&probe, &neighbours).iter().map(|score| -score),
                ))
            }
        })
    }
}
