//! Making a model from samples, and changing its samples afterwards.

use super::room::make_room;
use super::{Extractor, Method, Model, Options, Recipe, Reduction, Samples, Subspace};
use crate::classify::Classifier;
use crate::error::{Result, ensure};
use crate::math::{Matrix, PackedRows, Pca};
use crate::{OnProgress, Progress};
use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ops::Range;

/// The most feature values in all the samples together: 1 GB while training.
const MAX_VALUES: usize = 250_000_000;
/// Samples are projected this many at a time: enough to keep the matrix product at full speed.
const BATCH: usize = 16;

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
        // Rows are stored as 16-bit values in blocks, and a batch more covers the last block's rest.
        make_room((count * copies + 2 * BATCH) * self.vectors.columns() * size_of::<i16>());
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
