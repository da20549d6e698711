//! What an evaluation says about one method. Every rate runs from 0 to 1.

use serde::Serialize;

use super::rates::Rates;

/// The figures for one method.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// The share of test images whose best candidate is right, or of pairs judged rightly.
    pub accuracy: f64,
    /// Wilson's 95% interval for `accuracy`, counting each image or pair once.
    pub interval: [f64; 2],
    /// How many answers `accuracy` rests on.
    pub tests: usize,
    /// Entry `i` is the share of tests with the right person among the best `i + 1`, up to 50.
    pub rank_curve: Vec<f64>,
    /// The confusion matrix's cells that are not zero.
    pub confusion: Vec<Confusion>,
    /// The samples that got a wrong answer.
    pub mistakes: Vec<Mistake>,
    /// The samples in which the method found no face. Each test of one is a wrong answer.
    pub no_face: Vec<usize>,
    /// Checking a claim: each test image against each enrolled person, or each pair.
    pub verification: Option<Rates>,
    /// Searching with strangers about: a false match is a stranger who gets any name, and an
    /// accepted probe is one that gets its own.
    pub open_set: Option<Rates>,
    /// Milliseconds to train once, with the training images' features.
    pub train_ms: f64,
    /// Milliseconds to match one image or judge one pair, with its features.
    pub match_ms: f64,
    /// The size of the first trained model when saved.
    pub model_bytes: usize,
    /// Accuracy against the number of components, for a method that has them.
    pub by_components: Vec<SweepPoint>,
    /// Accuracy against the number of training images a person.
    pub by_training_size: Vec<SweepPoint>,
}

/// How often images of `label` were taken for `predicted`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Confusion {
    /// Who it was.
    pub label: String,
    /// The best candidate, unless no face was found.
    pub predicted: Option<String>,
    /// The number of tests.
    pub count: usize,
}

/// A wrong answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Mistake {
    /// The sample's position.
    pub sample: usize,
    /// The best candidate, unless no face was found.
    pub predicted: Option<String>,
}

/// The accuracy and the times at one setting.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SweepPoint {
    /// The number of components, or of training images a person.
    pub value: usize,
    /// As in [`Outcome`].
    pub accuracy: f64,
    /// As in [`Outcome`].
    pub interval: [f64; 2],
    /// As in [`Outcome`].
    pub tests: usize,
    /// As in [`Outcome`].
    pub train_ms: f64,
    /// As in [`Outcome`].
    pub match_ms: f64,
}
