//! The answer of a method or a classifier that is trained on the gallery.

use crate::classic::{self, Method, Samples};
use crate::classify::{Classifier, ClassifierOptions};
use crate::describe::{DescribedFace, RecognizerMethod};
use crate::error::{Error, Result};
use crate::gallery::{Candidate, Gallery, Sample};
use crate::math::{Matrix, vector};
use crate::quiet;

/// Trains anew only when the gallery has changed.
pub struct Trainer {
    options: ClassifierOptions,
    /// With the revision of the gallery that it was trained on.
    trained: Option<(u64, Picker)>,
}

impl Trainer {
    pub fn new(options: ClassifierOptions) -> Self {
        Self { options, trained: None }
    }

    pub fn trained_on(&mut self, gallery: &Gallery) -> Result<&Picker> {
        let current = self.trained.take().filter(|(revision, _)| *revision == gallery.revision());
        let picker =
            current.map_or_else(|| Picker::train(gallery, self.options), |(_, known)| Ok(known))?;
        Ok(&self.trained.insert((gallery.revision(), picker)).1)
    }
}

pub enum Picker {
    /// Nothing is trained, or there is too little to train on.
    None,
    /// Eigenfaces or Fisherfaces of the thumbnails.
    Subspace(Box<classic::Model>),
    /// A classifier of the descriptors, which it keeps for the vote, with each one's person.
    Classifier { classifier: Classifier, rows: Matrix, places: Vec<u32> },
}

impl Picker {
    fn train(gallery: &Gallery, classifier: ClassifierOptions) -> Result<Self> {
        let (header, people) = (gallery.header(), gallery.people());
        let samples = || {
            (0..).zip(people).flat_map(|(place, person)| {
                person.samples.iter().map(move |sample| (place, person, sample))
            })
        };
        let method = match header.method {
            _ if people.len() < 2 => return Ok(Self::None),
            RecognizerMethod::Eigenfaces => Method::Eigenfaces,
            RecognizerMethod::Fisherfaces => Method::Fisherfaces,
            _ if classifier.is_plain_nearest() => return Ok(Self::None),
            _ => {
                let values = samples().flat_map(|(.., sample)| sample.descriptor.to_vec());
                let rows = Matrix::new(header.length, values.collect());
                let places: Vec<u32> = samples().map(|(place, ..)| place).collect();
                let classifier = Classifier::fit(&rows, &places, &classifier)?;
                return Ok(Self::Classifier { classifier, rows, places });
            }
        };
        let mut crops = Samples::default();
        for (_, person, sample) in samples() {
            sample.thumbnail.iter().try_for_each(|crop| crops.push(&person.name, crop))?;
        }
        let options = classic::Options { classifier, ..Default::default() };
        match classic::Model::train(method, &crops, &options, &mut quiet) {
            // Too few people have pictures, or all have the same one, so there is no space to learn.
            Err(Error::BadSamples(_)) => Ok(Self::None),
            model => Ok(Self::Subspace(Box::new(model?))),
        }
    }

    /// The best person, with the distance to their nearest sample.
    pub fn pick(&self, face: &DescribedFace, gallery: &Gallery) -> Result<Option<Candidate>> {
        Ok(match (self, face.picture()) {
            (Self::None, _) | (Self::Subspace(_), None) => None,
            (Self::Subspace(model), Some(picture)) => {
                let best = model.nearest(&Sample::thumbnail_of(picture)?, 1)?.pop();
                best.map(|best| Candidate { name: best.label, distance: best.distance })
            }
            (Self::Classifier { classifier, rows, places }, _) => {
                let probe = face.descriptor().to_vec();
                let distances = rows.iter().map(|row| (1.0 - vector::dot(row, &probe)).max(0.0));
                let neighbours: Vec<_> = places.iter().copied().zip(distances).collect();
                let scores = classifier.scores(&probe, &neighbours);
                let best = vector::order(scores.iter().map(|score| -score))[0];
                let own = neighbours.iter().filter(|&&(place, _)| place as usize == best);
                let distance = own.map(|&(_, distance)| distance).fold(f32::INFINITY, f32::min);
                Some(Candidate { name: gallery.people()[best].name.clone(), distance })
            }
        })
    }
}
