//! What a caller may choose for a recognizer.

use serde::{Deserialize, Serialize};

use crate::classify::ClassifierOptions;
use crate::describe::{Curve, ModelOptions, RecognizerMethod};

/// A recognizer's settings. The method, model, classifier and keeping of pictures default to those of
/// a saved gallery that it opens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct RecognizerOptions {
    /// Default `neural`.
    pub method: Option<RecognizerMethod>,
    /// What describes faces. Default: the method's own model, or else the preset `compact`.
    pub model: Option<ModelOptions>,
    /// Trained on the gallery, to give `identify` a `pick`. It has no part in the name.
    #[cfg_attr(feature = "wasm", tsify(type = "ClassifierKind | ClassifierOptions"))]
    pub classifier: Option<ClassifierOptions>,
    /// Also keeps each sample's aligned crop, so that the gallery can move to another model. Default: no.
    pub keep_pictures: Option<bool>,
    /// The share of comparisons between two different people that may match. Default 1e-4.
    pub false_match_rate: Option<f64>,
    /// The smallest face looked for, as a share of the long side. Default 0.05, or 0.02 with YuNet, and 0.15 in video.
    pub min_face: Option<f32>,
    /// Takes the place of the package's detector for small faces.
    pub detector: Option<DetectorOptions>,
    /// Replaces the model's own curve with one from `npx ownface calibrate`.
    pub curve: Option<Curve>,
    /// One fixed threshold in place of a rate. It does not tighten for crowded faces, or as the gallery grows.
    pub threshold: Option<f32>,
}

/// A detector that is not in the package.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct DetectorOptions {
    /// Which one it is.
    pub preset: DetectorPreset,
    /// The path of its file.
    pub source: String,
}

/// The detectors that can be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DetectorPreset {
    /// OpenCV's YuNet of March 2023.
    Yunet,
}
