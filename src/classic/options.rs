//! What a caller may choose. Whatever is left out comes from the preset.

use crate::classify::ClassifierOptions;
use crate::describe::hog::Hog;
use crate::describe::lbp::{Bins, Operator};
use crate::image::{Lighting, Size};
use crate::math::Distance;
use serde::{Deserialize, Serialize};

/// A way to recognise cropped faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The principal components of the features (Turk and Pentland 1991).
    Eigenfaces,
    /// The directions that separate the labels (Belhumeur, Hespanha and Kriegman 1997).
    Fisherfaces,
    /// Histograms of local binary patterns, compared directly (Ahonen et al. 2004).
    Lbph,
    /// Histograms of oriented gradients, compared directly (Dalal and Triggs 2005).
    Hog,
}

/// A set of defaults.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Tuned for accuracy.
    #[default]
    Tuned,
    /// The settings, and so the answers, of OpenCV's `face` module.
    Opencv,
}

/// What is measured in an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Features {
    /// The grey levels.
    Pixels,
    /// Histograms of local binary patterns.
    Lbp,
    /// Histograms of oriented gradients.
    Hog,
    /// Both kinds of histogram, joined with equal weight.
    #[serde(rename = "hog+lbp")]
    HogAndLbp,
}

/// Options for training. One that does not concern the method is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct Options {
    /// Where the defaults come from.
    pub preset: Preset,
    /// What is done about lighting.
    pub lighting: Lighting,
    /// The size that images are resampled to.
    pub size: Option<Size>,
    /// Replaces the method's own features: `"fisherfaces"` with `"lbp"` is LBP then Fisher.
    pub features: Option<Features>,
    /// Whether to take the square root of each grey level or LBP bin.
    pub square_root: Option<bool>,
    /// How a probe is compared with the samples.
    pub distance: Option<Distance>,
    /// Whether mirrored or shifted copies of each sample are matched too.
    pub augment: Option<bool>,
    /// What ranks the labels. Default: the nearest sample.
    #[cfg_attr(feature = "wasm", tsify(type = "ClassifierKind | ClassifierOptions"))]
    pub classifier: ClassifierOptions,

    /// How many eigenfaces or fisherfaces to keep, at most.
    pub components: Option<usize>,
    /// Keeps the fewest principal components that explain this share of the variance, 0 to 1.
    pub variance: Option<f32>,
    /// Eigenfaces: how many of the first components, which carry lighting, to leave out.
    pub drop: Option<usize>,
    /// Whether to give each component unit variance; for Fisherfaces, within a label.
    pub whiten: Option<bool>,
    /// Fisherfaces: the share of the mean within-label variance that is added in every direction.
    pub shrinkage: Option<f32>,

    /// LBP: where the neighbours are.
    pub operator: Option<Operator>,
    /// LBP: the circle's radius in pixels.
    pub radius: Option<f32>,
    /// LBP: the number of points on the circle.
    pub neighbors: Option<usize>,
    /// LBP: which codes get a bin of their own.
    pub bins: Option<Bins>,
    /// LBP: the number of cells across and down.
    pub grid: Option<[usize; 2]>,

    /// HOG: its cells and bins.
    pub hog: Hog,
}
