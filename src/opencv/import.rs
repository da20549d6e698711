//! From OpenCV's file to a model that gives OpenCV's answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::{self, ModelFile, Space};
use super::node::damaged;
use crate::classic::{
    Extraction, Extractor, Method, Model, Options, Preset, Recipe, Samples, Subspace,
};
use crate::error::{Result, bail, ensure};
use crate::image::Size;
use crate::math::{PackedRows, Projection};

/// LBPH takes about 100 kB a sample in a file.
pub const MAX_FILE_BYTES: usize = 1_000_000_000;

/// What a file does not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// The training images' size, which Eigenfaces and Fisherfaces need and OpenCV does not store.
    pub size: Option<Size>,
    /// Label by OpenCV's numbers even where `setLabelInfo` gave names.
    pub numeric_labels: bool,
}

/// What a file holds.
#[derive(Debug, Clone)]
pub struct Imported {
    /// It ranks labels whatever their distance.
    pub model: Model,
    /// The distance from which OpenCV's `predict` answers -1, if one was set.
    pub threshold: Option<f64>,
}

/// Refuses a file past [`MAX_FILE_BYTES`] before it is read.
pub fn check_length(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_FILE_BYTES as u64,
        TooLarge,
        "The model file is over the limit of {} MB. Train it on fewer samples.",
        MAX_FILE_BYTES / 1_000_000
    );
    Ok(())
}

/// Reads a model of any of the three kinds, in either syntax.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Imported> {
    check_length(bytes.len() as u64)?;
    let ModelFile { threshold, space, samples, labels, mut names } = ModelFile::parse(bytes)?;
    Samples::check_count(labels.len())?;
    let preset = Options { preset: Preset::Opencv, ..Options::default() };
    let with_subspace = |method, space: file::Subspace| {
        let recipe = Recipe::new(method, &preset, image_size(&space, options.size)?)?;
        Result::Ok((recipe, Some(subspace(method, space))))
    };
    let (recipe, subspace) = match space {
        Space::Eigenfaces(space) => with_subspace(Method::Eigenfaces, space)?,
        Space::Fisherfaces(space) => with_subspace(Method::Fisherfaces, space)?,
        Space::Lbph { radius, neighbors, grid } => {
            if samples.values().iter().any(|&value| value < 0.0) {
                return Err(damaged("a histogram has a negative value"));
            }
            let (radius, neighbors) = (Some(radius as f32), Some(neighbors as usize));
            let grid = Some(grid.map(|cells| cells as usize));
            let options = Options { radius, neighbors, grid, ..preset };
            // As in OpenCV, a probe may have any size.
            let recipe = Recipe::new(Method::Lbph, &options, Size { width: 1, height: 1 })?;
            (Recipe { extraction: Extraction { shape: None, ..recipe.extraction }, ..recipe }, None)
        }
    };
    let extractor = Extractor::try_from(recipe.extraction).map_err(|error| {
        crate::Error::BadModel(format!("The model's settings are not supported: {error}"))
    })?;
    if samples.columns() != subspace.as_ref().map_or(extractor.length(), Subspace::components) {
        return Err(damaged("its samples' length does not follow from its settings"));
    }
    let mut vectors = PackedRows::new(samples.columns());
    samples.iter().for_each(|row| vectors.push(row));

    names.retain(|_, name| !options.numeric_labels && !name.is_empty());
    let (labels, classes) = name_labels(&labels, &names);
    let Recipe { method, distance, classifier: classifier_options, .. } = recipe;
    let model = Model {
        method,
        extractor,
        subspace,
        distance,
        labels,
        classes,
        vectors,
        classifier_options,
        classifier: None,
    };
    Ok(Imported { model: model.checked()?, threshold })
}

fn image_size(space: &file::Subspace, given: Option<Size>) -> Result<Size> {
    let pixels = space.mean.len();
    let size = given.or(space.shape.map(|[width, height]| Size { width, height }));
    if let Some(size) = size.filter(|size| size.width.checked_mul(size.height) == Some(pixels)) {
        return Ok(size);
    }
    let width = (1..=pixels.isqrt()).rfind(|&width| pixels.is_multiple_of(width)).unwrap_or(1);
    let problem =
        size.map_or("OpenCV does not store their shape".into(), |size| format!("{size} has not"));
    bail!(
        BadOption,
        "The model's images have {pixels} pixels, and {problem}. Give their `size`, which may be {width}x{}.",
        pixels / width
    )
}

/// OpenCV's fisherfaces have whatever length its solver gave them, which here becomes their gain.
fn subspace(method: Method, space: file::Subspace) -> Subspace {
    let mut projection = Projection::new(space.mean, space.basis);
    let lengths = projection.normalize();
    let gains =
        lengths.into_iter().map(|length| if length == 0.0 { 1.0 } else { length }).collect();
    let total_variance =
        if method == Method::Eigenfaces { space.eigenvalues.iter().sum() } else { 0.0 };
    Subspace { projection, gains, eigenvalues: space.eigenvalues, total_variance }
}

/// The distinct labels as text, and each sample's position among them. Different numbers stay
/// different people: if any two would share a name, every name gets its number after it.
fn name_labels(numbers: &[i32], names: &BTreeMap<i32, String>) -> (Vec<String>, Vec<u32>) {
    let mut distinct = Vec::new();
    let mut positions = BTreeMap::new();
    let mut position = |&number: &i32| {
        *positions.entry(number).or_insert_with(|| {
            distinct.push(number);
            distinct.len() as u32 - 1
        })
    };
    let classes = numbers.iter().map(&mut position).collect();
    let name = |number: &i32| names.get(number).cloned().unwrap_or(number.to_string());
    let mut labels: Vec<String> = distinct.iter().map(name).collect();
    if std::collections::BTreeSet::from_iter(&labels).len() < labels.len() {
        labels = distinct.iter().map(|number| format!("{} ({number})", name(number))).collect();
    }
    (labels, classes)
}
