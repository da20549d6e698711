//! From a model to a file with which OpenCV gives that model's answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::{ModelFile, Space, Subspace};
use super::import::check_length;
use super::writer::Format;
use crate::classic::{Levels, Method, Model};
use crate::describe::lbp::{Bins, Operator};
use crate::error::{Result, bail, ensure};
use crate::image::Lighting;
use crate::math::{Distance, Matrix};

/// The longest string that OpenCV reads.
const MAX_NAME_BYTES: usize = 4_000;

/// How a file is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct WriteOptions {
    /// Default `yaml`.
    pub format: Format,
    /// The distance from which OpenCV's `predict` answers -1. Default: none.
    pub threshold: Option<f64>,
}

/// The file's text. Labels that are all whole numbers stay as they are; others are numbered from
/// 0 in the order of [`Model::labels`], and `getLabelInfo` gives their names.
pub fn write(model: &Model, options: &WriteOptions) -> Result<String> {
    let WriteOptions { format, threshold } = *options;
    if let Some(limit) = threshold {
        ensure!(
            limit > 0.0 && limit.is_finite(),
            BadOption,
            "`threshold` is {limit}. Use a distance above 0."
        );
    }
    ensure!(model.samples() > 0, BadModel, "The model has no samples. Add some first.");
    if let Some(feature) = unknown_to_opencv(model) {
        bail!(
            BadModel,
            "OpenCV would give other answers, since this model uses {feature}. Train it with preset \"opencv\", without that."
        );
    }
    let space = space(model);
    let (rows, columns) = (model.vectors.len(), model.vectors.columns());
    let basis = model.subspace().map_or(0, |subspace| subspace.projection.basis().values().len());
    // At about 8 bytes a bin and 16 a real number.
    check_length(8 * rows as u64 * columns as u64 + 16 * basis as u64)?;
    let mut samples = Matrix::with_capacity(rows, columns);
    (0..rows).for_each(|row| samples.push(&model.vectors.row(row)));

    let (numbers, names) = number_labels(model.labels())?;
    // Mirrored and shifted copies become samples of their own.
    let copies = model.extractor().copies();
    let labels = (0..rows).map(|row| numbers[model.classes[row / copies] as usize]).collect();
    Ok(ModelFile { threshold, space, samples, labels, names }.print(format))
}

fn unknown_to_opencv(model: &Model) -> Option<&'static str> {
    let settings = model.extractor().settings();
    let distance = if settings.lbp.is_some() { Distance::ChiSquare } else { Distance::Euclidean };
    let is_other_lbp = settings.lbp.is_some_and(|lbp| {
        (lbp.operator, lbp.bins) != (Operator::Circular, Bins::Full)
            || lbp.square_root
            || lbp.radius.fract() != 0.0
    });
    let differences = [
        (settings.hog.is_some(), "HOG"),
        (settings.lbp.is_some() == model.subspace().is_some(), "other `features`"),
        (settings.lighting != Lighting::None, "`lighting`"),
        (settings.lbp.is_none() && settings.levels != Levels::Linear, "rescaled grey levels"),
        (settings.size.is_some() && settings.size != settings.shape, "resized images"),
        (is_other_lbp, "another kind of LBP"),
        (model.distance != distance, "another `distance`"),
        (model.classifier.is_some(), "a `classifier`"),
    ];
    differences.into_iter().find_map(|(differs, feature)| differs.then_some(feature))
}

fn space(model: &Model) -> Space {
    let settings = model.extractor().settings();
    match (model.subspace(), settings.lbp) {
        (Some(subspace), _) => {
            let mut basis = subspace.projection.basis().clone();
            basis.scale_rows(subspace.gains.iter().copied());
            let space = Subspace {
                shape: settings.size.map(|size| [size.width, size.height]),
                mean: subspace.projection.mean().to_vec(),
                eigenvalues: subspace.eigenvalues.clone(),
                basis,
            };
            if model.method() == Method::Fisherfaces {
                Space::Fisherfaces(space)
            } else {
                Space::Eigenfaces(space)
            }
        }
        (None, Some(lbp)) => Space::Lbph {
            radius: lbp.radius as u32,
            neighbors: lbp.neighbors as u32,
            grid: lbp.grid.map(|cells| cells as u32),
        },
        (None, None) => unreachable!("`unknown_to_opencv` refuses a model with neither"),
    }
}

fn number_labels(labels: &[String]) -> Result<(Vec<i32>, BTreeMap<i32, String>)> {
    // "007" is a name, and -1 is what `predict` answers for a stranger.
    let as_number =
        |label: &String| label.parse().ok().filter(|n: &i32| *n != -1 && n.to_string() == *label);
    if let Some(numbers) = labels.iter().map(as_number).collect() {
        return Ok((numbers, BTreeMap::new()));
    }
    let longest = labels.iter().map(String::len).max().unwrap_or(0);
    ensure!(
        longest <= MAX_NAME_BYTES,
        TooLarge,
        "A label has {longest} bytes, and OpenCV reads up to {MAX_NAME_BYTES}. Shorten it."
    );
    Ok(((0..labels.len() as i32).collect(), (0..).zip(labels.iter().cloned()).collect()))
}
