//! Options with every default filled in. A model saves its recipe, so defaults may change freely.

use super::{Features, Method, Options, Preset};
use crate::classify::ClassifierOptions;
use crate::describe::hog::Hog;
use crate::describe::lbp::{Bins, Operator};
use crate::error::{Result, ensure};
use crate::image::{Lighting, Size};
use crate::math::{Distance, Keep};
use serde::{Deserialize, Serialize};

/// Everything that decides what a model computes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The method's name.
    pub method: Method,
    /// How an image becomes features.
    pub extraction: Extraction,
    /// How the subspace is fitted, for the methods that have one.
    pub reduction: Option<Reduction>,
    /// How vectors are compared.
    pub distance: Distance,
    /// How they are compared in a subspace of one or two components, where an angle says little.
    pub narrow_distance: Distance,
    /// What ranks the labels.
    pub classifier: ClassifierOptions,
}

/// How an image becomes features. With neither `lbp` nor `hog`, they are its pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extraction {
    /// The training images' usual size. Images of a much different proportion are refused.
    pub shape: Option<Size>,
    /// The size that images are resampled to; without one, each keeps its own.
    pub size: Option<Size>,
    /// What is done about lighting.
    pub lighting: Lighting,
    /// How grey levels become features, when they are the features.
    pub levels: Levels,
    /// The LBP histograms.
    pub lbp: Option<LbpSettings>,
    /// The HOG histograms.
    pub hog: Option<Hog>,
    /// Whether each sample is also stored mirrored.
    pub mirror: bool,
    /// Each sample is also stored moved by this many pixels in four directions, unless it is 0.
    pub shift: u8,
}

/// How grey levels become features.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Levels {
    /// As they are, 0 to 255.
    Linear,
    /// `√(255 x)`, still 0 to 255: bright skin and background count for less.
    SquareRoot,
    /// Scaled to unit length, which removes exposure.
    UnitLength,
}

/// The settings of LBP histograms, as in [`Options`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct LbpSettings {
    pub operator: Operator,
    pub radius: f32,
    pub neighbors: usize,
    pub bins: Bins,
    pub grid: [usize; 2],
    pub square_root: bool,
}

/// How a subspace is fitted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reduction {
    /// The principal components to find, dropped ones included.
    pub keep: Keep,
    /// The first principal components to leave out.
    pub drop: usize,
    /// The most components in the result.
    pub components: usize,
    /// Whether components get unit variance.
    pub whiten: bool,
    /// With a shrinkage, LDA follows the PCA.
    pub shrinkage: Option<f32>,
}

/// "No limit", as a number that a saved model can carry to a 32-bit machine.
const ALL: usize = i32::MAX as usize;

impl Recipe {
    /// Fills in the defaults for training images of the usual size `shape`.
    pub fn new(method: Method, options: &Options, shape: Size) -> Result<Self> {
        let features = options.features.unwrap_or(match method {
            Method::Eigenfaces | Method::Fisherfaces => Features::Pixels,
            Method::Lbph => Features::Lbp,
            Method::Hog => Features::Hog,
        });
        let tuned = options.preset == Preset::Tuned;
        let extraction = extraction(method, features, options, shape);
        let reduction = reduction(method, options)?;
        let plain_counts =
            features == Features::Lbp && extraction.lbp.is_some_and(|lbp| !lbp.square_root);
        let distance = options.distance.unwrap_or(match method {
            Method::Lbph | Method::Hog if plain_counts => Distance::ChiSquare,
            Method::Fisherfaces if tuned => Distance::Cosine,
            Method::Eigenfaces if tuned && options.lighting == Lighting::Normalize => {
                Distance::Cosine
            }
            _ => Distance::Euclidean,
        });
        let narrow_distance = options.distance.unwrap_or(Distance::Euclidean);
        let recipe = Self {
            method,
            extraction,
            reduction,
            distance,
            narrow_distance,
            classifier: options.classifier,
        };
        recipe.check()?;
        Ok(recipe)
    }

    /// Refuses settings that do not go together.
    fn check(&self) -> Result<()> {
        let needs_counts = matches!(self.distance, Distance::ChiSquare | Distance::Intersection);
        ensure!(
            !(needs_counts && self.reduction.is_some()),
            BadOption,
            "That `distance` is for histograms, and projections have negative values. Use \"euclidean\", \"cosine\" or \"absolute\"."
        );
        self.classifier.check()
    }
}

fn extraction(method: Method, features: Features, options: &Options, shape: Size) -> Extraction {
    let tuned = options.preset == Preset::Tuned;
    let normalized = options.lighting == Lighting::Normalize;
    let is_pixels = features == Features::Pixels;
    // Pixels match best when coarse, unless normalising has left only their fine detail.
    let area = if is_pixels && !normalized { 950.0 } else { 10_400.0 };
    let size = options.size.or(match (tuned, method) {
        (true, _) => Some(within(shape, area)),
        (false, Method::Lbph) if !is_pixels => None,
        (false, _) => Some(shape),
    });
    // Fine detail differs between a face's two sides, and does not survive a shift.
    let augment = options.augment.unwrap_or(tuned && !normalized);
    let lbp = || {
        let operator = options.operator.unwrap_or(Operator::Circular);
        let radius = if tuned && operator == Operator::Circular { 2.0 } else { 1.0 };
        // Wide cells tolerate a turned head. A small image gets fewer, so that each has codes.
        let Size { width, height } = size.unwrap_or(shape);
        let up_to = |[across, down]: [usize; 2]| {
            [(width / 5).clamp(1, across), (height / 5).clamp(1, down)]
        };
        let grid = match (tuned, normalized) {
            (false, _) => [8, 8],
            (true, false) => up_to([3, 7]),
            (true, true) => up_to([16, 16]),
        };
        let for_counts =
            matches!(options.distance, Some(Distance::ChiSquare | Distance::Intersection));
        LbpSettings {
            operator,
            radius: options.radius.unwrap_or(radius),
            neighbors: options.neighbors.unwrap_or(8),
            bins: options.bins.unwrap_or(if tuned { Bins::Uniform } else { Bins::Full }),
            grid: options.grid.unwrap_or(grid),
            square_root: options.square_root.unwrap_or(tuned && !for_counts),
        }
    };
    Extraction {
        shape: Some(shape),
        size,
        lighting: options.lighting,
        levels: match (options.square_root, is_pixels && tuned && !normalized, method) {
            (Some(true), ..) | (None, true, Method::Eigenfaces) => Levels::SquareRoot,
            (_, true, Method::Fisherfaces) => Levels::UnitLength,
            _ => Levels::Linear,
        },
        lbp: matches!(features, Features::Lbp | Features::HogAndLbp).then(lbp),
        hog: matches!(features, Features::Hog | Features::HogAndLbp).then_some(options.hog),
        // Fisherfaces would learn to ignore whatever differs between a face's two sides.
        mirror: augment && !(is_pixels && method == Method::Fisherfaces),
        // Histograms already tolerate small shifts. Fisherfaces learns to ignore them, and with
        // wide ones it would ignore the detail that tells aligned faces apart.
        shift: match method {
            _ if !(augment && is_pixels) => 0,
            Method::Fisherfaces => 1,
            _ => 2,
        },
    }
}

fn reduction(method: Method, options: &Options) -> Result<Option<Reduction>> {
    let Options { components, variance, shrinkage, .. } = *options;
    ensure!(
        components != Some(0),
        BadOption,
        "`components` is 0. Ask for at least 1, or leave it out."
    );
    if let Some(share) = variance {
        ensure!(
            share > 0.0 && share <= 1.0,
            BadOption,
            "`variance` is {share}. Give a share above 0 and up to 1, such as 0.95."
        );
    }
    if let Some(share) = shrinkage {
        ensure!((0.0..=1e6).contains(&share), BadOption, "`shrinkage` is {share}; use 0 to 1e6.");
    }
    let tuned = options.preset == Preset::Tuned;
    let normalized = options.lighting == Lighting::Normalize;
    let limit = components.unwrap_or(ALL).min(ALL);
    let keep = |count: usize| variance.map_or(Keep::Count(count.min(ALL)), Keep::Variance);
    Ok(match method {
        Method::Lbph | Method::Hog => None,
        Method::Eigenfaces => {
            let drop = options.drop.unwrap_or(0).min(ALL);
            let count = components.unwrap_or(match (tuned, normalized) {
                (false, _) => ALL,
                (true, false) => 80,
                (true, true) => 200,
            });
            let whiten = options.whiten.unwrap_or(false);
            Some(Reduction {
                keep: keep(count.saturating_add(drop)),
                drop,
                components: limit,
                whiten,
                shrinkage: None,
            })
        }
        Method::Fisherfaces => Some(Reduction {
            keep: keep(if tuned { components.unwrap_or(0).max(200) } else { ALL }),
            drop: 0,
            components: limit,
            whiten: options.whiten.unwrap_or(tuned),
            shrinkage: shrinkage.or(Some(match (tuned, normalized) {
                (false, _) => 0.0,
                (true, false) => 0.2,
                (true, true) => 5.0,
            })),
        }),
    })
}

/// `shape`, scaled down to at most about `area` pixels.
fn within(shape: Size, area: f32) -> Size {
    let scale = (area / (shape.width as f32 * shape.height as f32)).sqrt().min(1.0);
    let [width, height] =
        [shape.width, shape.height].map(|side| ((side as f32 * scale).round() as usize).max(1));
    Size { width, height }
}
