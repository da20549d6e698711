//! Classifiers: vectors in, a score for each class out. Knows nothing of faces.

mod forest;
mod options;
mod smo;
mod svm;
#[cfg(test)]
mod tests;
mod tree;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::math::{Matrix, vector};
use forest::Forest;
pub use options::{ClassifierKind, ClassifierOptions, SvmKernel};
use svm::Svm;

/// A fitted classifier. Call [`check`](Self::check) on one that was deserialised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    classes: usize,
    rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Rule {
    Vote { k: usize },
    Svm(Svm),
    Forest(Forest),
}

impl Classifier {
    /// Fits on one row of `features` for each of `labels`, which number the classes from 0.
    pub fn fit(features: &Matrix, labels: &[u32], options: &ClassifierOptions) -> Result<Self> {
        options.check()?;
        let samples = features.rows();
        ensure!(
            samples > 0 && samples == labels.len(),
            BadSamples,
            "a classifier needs samples with one label each; got {samples} and {} labels",
            labels.len()
        );
        let last = labels.iter().copied().max().unwrap_or(0) as usize;
        ensure!(
            last < samples,
            BadSamples,
            "class {last} of {samples} samples; number them from 0"
        );
        let finite = features.values().iter().all(|value| value.is_finite());
        ensure!(finite, BadSamples, "the features hold NaN or infinity");

        let classes = last + 1;
        let rule = match options.kind {
            ClassifierKind::Nearest => Rule::Vote { k: options.k as usize },
            ClassifierKind::Svm => Rule::Svm(Svm::fit(features, labels, classes, options)?),
            ClassifierKind::Forest => Rule::Forest(Forest::fit(features, labels, classes, options)),
        };
        Ok(Self { classes, rule })
    }

    /// Refuses a classifier that is damaged, or that was fitted on another shape of data.
    pub fn check(&self, classes: usize, dimensions: usize) -> Result<()> {
        let sound = match &self.rule {
            Rule::Vote { k } => *k >= 1,
            Rule::Svm(svm) => svm.fits(classes, dimensions),
            Rule::Forest(forest) => forest.fits(classes, dimensions),
        };
        ensure!(
            sound && self.classes == classes,
            BadModel,
            "the saved classifier is damaged; train the model again"
        );
        Ok(())
    }

    /// One score a class; higher is better. A best class is no claim that the query belongs to it.
    ///
    /// `neighbours` holds each training sample's class and its distance from the query, in any
    /// order. Only the vote reads it, and so follows the caller's own measure of distance.
    pub fn scores(&self, query: &[f32], neighbours: &[(u32, f32)]) -> Vec<f32> {
        match &self.rule {
            Rule::Vote { k } => vote(neighbours, *k, self.classes),
            Rule::Svm(svm) => svm.scores(query),
            Rule::Forest(forest) => forest.scores(query, self.classes),
        }
    }
}

/// A class's votes, less a fraction that breaks ties in favour of the nearer sample.
fn vote(neighbours: &[(u32, f32)], k: usize, classes: usize) -> Vec<f32> {
    let nearest_first = vector::order(neighbours.iter().map(|&(_, distance)| distance));
    let mut scores = vec![None; classes];
    for (place, class) in nearest_first.into_iter().map(|index| neighbours[index].0).enumerate() {
        if let Some(score) = scores.get_mut(class as usize) {
            let score = score.get_or_insert(-(place as f32) / neighbours.len() as f32);
            *score += f32::from(place < k);
        }
    }
    scores.into_iter().map(|score| score.unwrap_or(-1.0)).collect()
}
