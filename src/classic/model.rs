//! A trained model: its samples as vectors, and the search among them.

use super::{Extractor, Method, Subspace};
use crate::classify::{Classifier, ClassifierOptions};
use crate::math::{Distance, PackedRows, vector};
use crate::{Image, Result};
use serde::{Deserialize, Serialize};

/// A label and how far its nearest sample is from the probe.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Match {
    /// The label.
    pub label: String,
    /// 0 for a sample itself. The scale depends on the method and its options.
    pub distance: f32,
}

/// A trained model. It ranks its labels, and makes no claim that a face is one of them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    pub(crate) method: Method,
    pub(crate) extractor: Extractor,
    pub(crate) subspace: Option<Subspace>,
    pub(crate) distance: Distance,
    pub(crate) labels: Vec<String>,
    /// Each sample's index in `labels`.
    pub(crate) classes: Vec<u32>,
    /// `extractor.copies()` rows for each sample, the original first.
    pub(crate) vectors: PackedRows,
    pub(crate) classifier_options: ClassifierOptions,
    pub(crate) classifier: Option<Classifier>,
}

impl Model {
    /// The `count` best labels, best first.
    pub fn nearest(&self, image: &Image, count: usize) -> Result<Vec<Match>> {
        let ranked = self.rank(self.extractor.features(image)?).into_iter().take(count);
        Ok(ranked
            .map(|(class, distance)| Match { label: self.labels[class].clone(), distance })
            .collect())
    }

    /// Every label's index and distance, best first, for features from this model's extractor.
    pub fn rank(&self, features: Vec<f32>) -> Vec<(usize, f32)> {
        let probe = self.project(features);
        let neighbours: Vec<(u32, f32)> =
            self.classes.iter().copied().zip(self.distances(&probe)).collect();
        let mut nearest = vec![f32::MAX; self.labels.len()];
        for &(class, distance) in &neighbours {
            if distance < nearest[class as usize] {
                nearest[class as usize] = distance;
            }
        }
        let mut ranked = vector::order(nearest.iter().copied());
        if let Some(classifier) = &self.classifier {
            let scores = classifier.scores(&self.for_classifier(probe), &neighbours);
            let by_score = vector::order(ranked.iter().map(|&class| -scores[class]));
            ranked = by_score.into_iter().map(|place| ranked[place]).collect();
        }
        ranked.into_iter().map(|class| (class, nearest[class])).collect()
    }

    /// The distance from an image to each sample, in the order in which they were added.
    pub fn sample_distances(&self, image: &Image) -> Result<Vec<f32>> {
        Ok(self.distances(&self.features(image)?))
    }

    /// The vector that is compared: the histograms, or the coordinates in the subspace.
    pub fn features(&self, image: &Image) -> Result<Vec<f32>> {
        Ok(self.project(self.extractor.features(image)?))
    }

    /// The method that it was trained with.
    pub fn method(&self) -> Method {
        self.method
    }

    /// How it compares a probe with its samples.
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// The labels, in the order in which they first appeared.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.classes.len()
    }

    /// The steps before the subspace.
    pub fn extractor(&self) -> &Extractor {
        &self.extractor
    }

    /// The eigenfaces or fisherfaces.
    pub fn subspace(&self) -> Option<&Subspace> {
        self.subspace.as_ref()
    }

    fn project(&self, features: Vec<f32>) -> Vec<f32> {
        match &self.subspace {
            Some(subspace) => subspace.project(features),
            None => features,
        }
    }

    /// One for each sample: that of its nearest copy.
    fn distances(&self, probe: &[f32]) -> Vec<f32> {
        let to_copies = self.vectors.distances(probe, self.distance);
        let nearest = |copies: &[f32]| {
            // A changed file can hold values that overflow, and -inf would pass any threshold.
            copies.iter().copied().filter(|d| d.is_finite()).fold(f32::MAX, f32::min)
        };
        to_copies.chunks(self.extractor.copies()).map(nearest).collect()
    }

    /// Under the cosine distance a vector's length means nothing, so the classifier must not see it.
    pub(super) fn for_classifier(&self, mut vector: Vec<f32>) -> Vec<f32> {
        if self.distance == Distance::Cosine {
            vector::normalize(&mut vector);
        }
        vector
    }
}
