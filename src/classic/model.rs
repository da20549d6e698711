//! A trained model: its samples as vectors, and the search among them.

use super::{Extractor, Method, Options, Recipe, Reduction, Samples, Subspace};
use crate::classify::{Classifier, ClassifierOptions};
use crate::error::{Result, ensure};
use crate::math::{Distance, Matrix, PackedRows, Pca, vector};
use crate::{Image, OnProgress, Progress};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ops::Range;

/// The most feature values in all the samples together: 1 GB while training.
const MAX_VALUES: usize = 250_000_000;
/// Samples are projected this many at a time: enough to keep the matrix product at full speed.
const BATCH: usize = 16;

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

/// Gives the features of some copies of one sample, as [`Extractor::features_of_copies`] does.
pub type FeatureSource<'a> = &'a dyn Fn(usize, Range<usize>) -> Result<Matrix>;

impl Model {
    /// Trains on labelled crops.
    pub fn train(
        method: Method,
        samples: &Samples,
        options: &Options,
        progress: OnProgress,
    ) -> Result<Self> {
        let recipe = Recipe::new(method, options, samples.shape()?)?;
        let extractor = Extractor::try_from(recipe.extraction.clone())?;
        extractor.check_all(samples)?;
        let features =
            |sample: usize, copies| extractor.features_of_copies(&samples.images()[sample], copies);
        Self::fit(&recipe, samples.labels(), &features, progress)
    }

    /// Trains on features that the recipe's extractor made, so that several fits can share them.
    pub fn fit(
        recipe: &Recipe,
        labels: &[impl AsRef<str>],
        features: FeatureSource,
        progress: OnProgress,
    ) -> Result<Self> {
        let extractor = Extractor::try_from(recipe.extraction.clone())?;
        let (count, length) = (labels.len(), extractor.length());
        let mut model = Self {
            method: recipe.method,
            subspace: None,
            distance: recipe.distance,
            labels: Vec::new(),
            classes: Vec::new(),
            vectors: PackedRows::new(length),
            classifier_options: recipe.classifier,
            classifier: None,
            extractor,
        };
        model.append_labels(labels);
        match &recipe.reduction {
            None => model.append_vectors(count, features, progress)?,
            Some(reduction) => {
                let (subspace, vectors) = model.fit_subspace(reduction, features, progress)?;
                model.vectors = vectors;
                if subspace.components() < 3 {
                    model.distance = recipe.narrow_distance;
                }
                model.subspace = Some(subspace);
            }
        }
        model.fit_classifier()?;
        Ok(model)
    }

    /// Adds samples, all or none. A subspace stays as it was fitted.
    pub fn add(&mut self, samples: &Samples, progress: OnProgress) -> Result<()> {
        let before = self.classes.len();
        Samples::check_count(before + samples.len())?;
        self.extractor.check_all(samples)?;
        let extractor = self.extractor.clone();
        let features =
            |sample: usize, copies| extractor.features_of_copies(&samples.images()[sample], copies);
        let known = self.labels.len();
        self.append_labels(samples.labels());
        let added = self
            .append_vectors(samples.len(), &features, progress)
            .and_then(|()| self.fit_classifier());
        if added.is_err() {
            self.labels.truncate(known);
            self.classes.truncate(before);
            self.vectors.retain(|row| row < before * extractor.copies());
        }
        added
    }

    /// Removes a label's samples, and returns how many there were. A subspace stays as it was fitted.
    pub fn remove(&mut self, label: &str) -> Result<usize> {
        let Some(class) = self.labels.iter().position(|known| known == label) else { return Ok(0) };
        self.labels.remove(class);
        let (class, before, copies) = (class as u32, self.classes.len(), self.extractor.copies());
        self.vectors.retain(|row| self.classes[row / copies] != class);
        self.classes.retain(|&other| other != class);
        self.classes.iter_mut().for_each(|other| *other -= u32::from(*other > class));
        self.classifier = None;
        self.fit_classifier()?;
        Ok(before - self.classes.len())
    }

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
            copies.iter().fold(f32::MAX, |least, &d| if d < least { d } else { least })
        };
        to_copies.chunks(self.extractor.copies()).map(nearest).collect()
    }

    fn append_labels(&mut self, labels: &[impl AsRef<str>]) {
        let mut known: BTreeMap<String, u32> = self.labels.iter().cloned().zip(0..).collect();
        for label in labels.iter().map(AsRef::as_ref) {
            self.classes.push(*known.entry(label.into()).or_insert_with(|| {
                self.labels.push(label.into());
                self.labels.len() as u32 - 1
            }));
        }
    }

    /// PCA sees each sample once. LDA sees its copies too, and so learns to ignore how they differ.
    fn fit_subspace(
        &self,
        reduction: &Reduction,
        features: FeatureSource,
        progress: OnProgress,
    ) -> Result<(Subspace, PackedRows)> {
        let (count, copies, length) =
            (self.samples(), self.extractor.copies(), self.extractor.length());
        let keep = reduction.principal_components(count * copies, self.labels.len())?;
        check_values(count, length)?;
        let mut originals = Matrix::with_capacity(count, length);
        in_batches("features", count, progress, |batch| {
            batch
                .into_iter()
                .try_for_each(|sample| features(sample, 0..1).map(|row| originals.append(&row)))
        })?;
        let mut pca = Pca::fit(originals, keep, progress)?;
        if copies > 1 {
            pca = pca.rescored(|projection| {
                check_values(count * copies, projection.basis().rows())?;
                let mut scores = Matrix::with_capacity(count * copies, projection.basis().rows());
                in_batches("samples", count, progress, |batch| {
                    let mut rows = Matrix::with_capacity(batch.len() * copies, length);
                    for sample in batch {
                        rows.append(&features(sample, 0..copies)?);
                    }
                    scores.append(&projection.apply_to_rows(rows));
                    Ok(())
                })?;
                Ok(scores)
            })?;
        }
        let classes: Vec<u32> =
            self.classes.iter().flat_map(|&class| repeat_n(class, copies)).collect();
        Subspace::fit(pca, &classes, reduction)
    }

    fn append_vectors(
        &mut self,
        count: usize,
        features: FeatureSource,
        progress: OnProgress,
    ) -> Result<()> {
        let copies = self.extractor.copies();
        check_values(self.samples() * copies, self.vectors.columns())?;
        in_batches("samples", count, progress, |batch| {
            for sample in batch {
                for row in features(sample, 0..copies)?.iter() {
                    match &self.subspace {
                        Some(subspace) => self.vectors.push(&subspace.project(row.to_vec())),
                        None => self.vectors.push(row),
                    }
                }
            }
            Ok(())
        })
    }

    fn fit_classifier(&mut self) -> Result<()> {
        if self.classifier_options.is_plain_nearest() || self.classes.is_empty() {
            return Ok(());
        }
        let mut rows = Matrix::with_capacity(self.samples(), self.vectors.columns());
        for sample in 0..self.samples() {
            rows.push(&self.for_classifier(self.vectors.row(sample * self.extractor.copies())));
        }
        self.classifier = Some(Classifier::fit(&rows, &self.classes, &self.classifier_options)?);
        Ok(())
    }

    /// Under the cosine distance a vector's length means nothing, so the classifier must not see it.
    fn for_classifier(&self, mut vector: Vec<f32>) -> Vec<f32> {
        if self.distance == Distance::Cosine {
            vector::normalize(&mut vector);
        }
        vector
    }
}

fn in_batches(
    stage: &'static str,
    total: usize,
    progress: OnProgress,
    mut work: impl FnMut(Range<usize>) -> Result<()>,
) -> Result<()> {
    for done in (0..total).step_by(BATCH) {
        progress(Progress { stage, done, total })?;
        work(done..total.min(done + BATCH))?;
    }
    progress(Progress { stage, done: total, total })
}

fn check_values(rows: usize, length: usize) -> Result<()> {
    ensure!(
        rows.saturating_mul(length) <= MAX_VALUES,
        TooLarge,
        "{rows} vectors of {length} values are over the limit of {} million values. Use a smaller `size` or `grid`, or fewer samples.",
        MAX_VALUES / 1_000_000
    );
    Ok(())
}
