//! The fields of a model file, as OpenCV's three recognizers name them.

use std::collections::BTreeMap;

use super::node::{Node, damaged};
use super::writer::{Format, ITEM, Writer};
use super::{xml, yaml};
use crate::error::{Result, ensure};
use crate::math::Matrix;

const EIGENFACES: &str = "opencv_eigenfaces";
const FISHERFACES: &str = "opencv_fisherfaces";
const LBPH: &str = "opencv_lbphfaces";

#[derive(Debug, Clone, PartialEq)]
pub struct ModelFile {
    /// The distance from which OpenCV's `predict` answers -1.
    pub threshold: Option<f64>,
    pub space: Space,
    /// One projection or histogram a row, each with its label.
    pub samples: Matrix,
    pub labels: Vec<i32>,
    /// What `setLabelInfo` was given.
    pub names: BTreeMap<i32, String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Space {
    Lbph { radius: u32, neighbors: u32, grid: [u32; 2] },
    Eigenfaces(Subspace),
    Fisherfaces(Subspace),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Subspace {
    /// Width and height. ownface writes them; OpenCV neither writes nor reads them.
    pub shape: Option<[usize; 2]>,
    pub mean: Vec<f32>,
    pub eigenvalues: Vec<f32>,
    /// One component a row. The file has one a column.
    pub basis: Matrix,
}

impl ModelFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(|_| damaged("it is not UTF-8 text"))?;
        let text = text.trim_start_matches('\u{feff}').trim_ascii_start();
        ensure!(
            !text.starts_with('{'),
            BadModel,
            "This file is JSON. Have OpenCV write the model to a name that ends in .yml or .xml."
        );
        let root = if text.starts_with('<') { xml::parse(text)? } else { yaml::parse(text)? };
        // OpenCV 2, and `write` in OpenCV 3.0 to 3.2, put the fields at the top.
        let named = [EIGENFACES, FISHERFACES, LBPH].iter().find_map(|&k| Some((k, root.find(k)?)));
        let (key, model) = named.unwrap_or(("", &root));
        if model.find("labels").is_none() {
            return Err(damaged("it has no `labels`, so it is cut short or holds something else"));
        }
        let labels = model.get("labels")?.values()?;
        ensure!(!labels.is_empty(), BadModel, "This model is empty. Train it before saving it.");

        let (space, samples) = match model.find("histograms") {
            Some(histograms) => {
                let (radius, neighbors) = (model.number("radius")?, model.number("neighbors")?);
                let grid = [model.number("grid_x")?, model.number("grid_y")?];
                (Space::Lbph { radius, neighbors, grid }, stack(histograms)?)
            }
            None => {
                // Only Fisherfaces stores its eigenvalues as a row.
                let is_row = model.get("eigenvalues")?.number("cols").is_ok_and(|n: usize| n > 1);
                let space = if key == FISHERFACES || is_row {
                    Space::Fisherfaces
                } else {
                    Space::Eigenfaces
                };
                (space(Subspace::parse(model)?), stack(model.get("projections")?)?)
            }
        };
        if samples.rows() != labels.len() {
            let (samples, labels) = (samples.rows(), labels.len());
            return Err(damaged(format_args!("it has {samples} samples and {labels} labels")));
        }
        let names = model.find("labelsInfo").map(Node::children).unwrap_or_default().iter();
        let names = names.map(|(_, info)| Ok((info.number("label")?, info.text("value")?.into())));
        let threshold = model.number("threshold").ok().filter(|&limit: &f64| limit < 1e300);
        Ok(Self { threshold, space, samples, labels, names: names.collect::<Result<_>>()? })
    }

    pub fn print(&self, format: Format) -> String {
        let (key, samples_key, kind) = match self.space {
            Space::Lbph { .. } => (LBPH, "histograms", 'f'),
            Space::Eigenfaces(_) => (EIGENFACES, "projections", 'd'),
            Space::Fisherfaces(_) => (FISHERFACES, "projections", 'd'),
        };
        let fields = |writer: &mut Writer| {
            writer.scalar("threshold", format_args!("{:.16e}", self.threshold.unwrap_or(f64::MAX)));
            match &self.space {
                Space::Lbph { radius, neighbors, grid } => {
                    writer.scalar("radius", radius);
                    writer.scalar("neighbors", neighbors);
                    writer.scalar("grid_x", grid[0]);
                    writer.scalar("grid_y", grid[1]);
                }
                Space::Eigenfaces(space) => space.print(writer, (space.eigenvalues.len(), 1)),
                Space::Fisherfaces(space) => space.print(writer, (1, space.eigenvalues.len())),
            }
            writer.list(samples_key, self.samples.iter(), |writer, row| {
                writer.floats(ITEM, (1, row.len()), kind, row.iter().copied());
            });
            writer.integers("labels", &self.labels);
            writer.list("labelsInfo", self.names.iter(), |writer, (label, name)| {
                writer.group(ITEM, |writer| {
                    writer.scalar("label", label);
                    writer.string("value", name);
                });
            });
        };
        Writer::document(format, |writer| writer.group(key, fields))
    }
}

impl Subspace {
    fn parse(model: &Node) -> Result<Self> {
        let mean = model.get("mean")?.values()?;
        let eigenvalues = model.get("eigenvalues")?.values()?;
        let mut vectors = Vec::new();
        let (pixels, components) = model.get("eigenvectors")?.append_matrix(&mut vectors)?;
        if vectors.is_empty() || (pixels, components) != (mean.len(), eigenvalues.len()) {
            return Err(damaged("its mean, eigenvalues and eigenvectors differ in size"));
        }
        let basis = Matrix::new(components, vectors).transposed();
        let shape = model.number("image_width").ok().zip(model.number("image_height").ok());
        Ok(Self { shape: shape.map(Into::into), mean, eigenvalues, basis })
    }

    fn print(&self, writer: &mut Writer, eigenvalues_shape: (usize, usize)) {
        let (components, pixels) = (self.basis.rows(), self.basis.columns());
        if let Some([width, height]) = self.shape {
            writer.scalar("image_width", width);
            writer.scalar("image_height", height);
        }
        writer.scalar("num_components", components);
        writer.floats("mean", (1, pixels), 'd', self.mean.iter().copied());
        writer.floats("eigenvalues", eigenvalues_shape, 'd', self.eigenvalues.iter().copied());
        let by_pixel = (0..pixels).flat_map(|pixel| self.basis.iter().map(move |row| row[pixel]));
        writer.floats("eigenvectors", (pixels, components), 'd', by_pixel);
    }
}

/// A list of matrices of one size, each as a row.
fn stack(list: &Node) -> Result<Matrix> {
    let mut values = Vec::new();
    let mut length = None;
    for (_, matrix) in list.children() {
        let (rows, columns) = matrix.append_matrix(&mut values)?;
        if *length.get_or_insert(rows * columns) != rows * columns {
            return Err(damaged("its samples differ in length"));
        }
    }
    let length = length.filter(|&length| length > 0).ok_or_else(|| damaged("it has no samples"))?;
    Ok(Matrix::new(length, values))
}
