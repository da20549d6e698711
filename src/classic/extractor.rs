//! From an image to its features: the steps on which nothing is fitted.

use super::samples::check_crop;
use super::shapes::stretch;
use super::{Extraction, Levels, Samples};
use crate::describe::lbp::Lbp;
use crate::error::{Result, ensure};
use crate::image::{Image, Plane, Size};
use crate::math::{Matrix, vector};
use serde::{Deserialize, Serialize, Serializer};
use std::ops::Range;

/// The most values in one image's features.
const MAX_LENGTH: usize = 1 << 22;
/// Proportions that differ by up to this factor are taken as the same crop. 92x112 and 112x112 are not.
const MAX_STRETCH: f32 = 1.18;

/// A checked [`Extraction`].
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Extraction")]
pub struct Extractor {
    settings: Extraction,
    pub(super) lbp: Option<Lbp>,
    length: usize,
}

impl TryFrom<Extraction> for Extractor {
    type Error = crate::Error;

    fn try_from(settings: Extraction) -> Result<Self> {
        let lbp = settings
            .lbp
            .map(|of| Lbp::new(of.operator, of.radius, of.neighbors, of.bins))
            .transpose()?;
        let pixels = settings.size.map(check_crop).transpose()?;
        ensure!(
            pixels != Some(0),
            BadOption,
            "`size` has no pixels. Give a width and a height of at least 1."
        );
        let mut length = 0;
        if let Some((operator, lbp)) = lbp.as_ref().zip(settings.lbp) {
            ensure!(
                !lbp.grid.contains(&0),
                BadOption,
                "`grid` is {:?}. Use at least one cell each way.",
                lbp.grid
            );
            length = lbp.grid.into_iter().fold(operator.bins(), usize::saturating_mul);
        }
        if let Some(hog) = settings.hog {
            hog.check()?;
            length = length.saturating_add(hog.length());
        }
        if length == 0 {
            length = pixels.unwrap_or(usize::MAX);
        }
        ensure!(
            length <= MAX_LENGTH,
            TooLarge,
            "Each image would give {length} values, over the limit of {MAX_LENGTH}. Use a smaller `size` or `grid`."
        );
        Ok(Self { settings, lbp, length })
    }
}

impl Serialize for Extractor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.settings.serialize(serializer)
    }
}

impl Extractor {
    /// The settings that it was made from.
    pub fn settings(&self) -> &Extraction {
        &self.settings
    }

    /// The number of values in an image's features.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The size of the picture that the features are, when they are pixels.
    pub fn picture_size(&self) -> Option<Size> {
        self.settings.size.filter(|_| self.settings.lbp.is_none() && self.settings.hog.is_none())
    }

    /// How many copies of a sample are stored, the original included.
    pub fn copies(&self) -> usize {
        (1 + usize::from(self.settings.mirror)) * if self.settings.shift > 0 { 5 } else { 1 }
    }

    /// Refuses an image whose shape cannot be meant for this model.
    pub fn check(&self, size: Size) -> Result<()> {
        check_crop(size)?;
        if let Some(shape) = self.settings.shape {
            ensure!(
                stretch(size, shape) <= MAX_STRETCH,
                BadImage,
                "The image is {size}, but the model's images are {shape}. Crop it to the same proportions, and check that it is upright."
            );
        }
        if let Some((operator, lbp)) = self.lbp.as_ref().zip(self.settings.lbp) {
            let size = self.settings.size.unwrap_or(size);
            let [width, height] = lbp.grid.map(|cells| cells + 2 * operator.border());
            ensure!(
                size.width >= width && size.height >= height,
                BadImage,
                "The image is {size}, and this `grid` and `radius` need {width}x{height}. Use a larger image or a smaller grid."
            );
        }
        Ok(())
    }

    /// As [`check`](Self::check) on each sample; the error names the one at fault.
    pub fn check_all(&self, samples: &Samples) -> Result<()> {
        for (index, (image, label)) in samples.images().iter().zip(samples.labels()).enumerate() {
            self.check(image.size())
                .map_err(|error| error.about(&format!("Sample {index} ({label:?})")))?;
        }
        Ok(())
    }

    /// The features of an image.
    pub fn features(&self, image: &Image) -> Result<Vec<f32>> {
        Ok(self.describe(self.prepare(image)?))
    }

    /// The features of some of an image's [`copies`](Self::copies), one to a row. Copy 0 is the original.
    pub fn features_of_copies(&self, image: &Image, copies: Range<usize>) -> Result<Matrix> {
        if copies == (0..1) {
            return Ok(Matrix::new(self.length, self.features(image)?));
        }
        let plane = self.prepare(image)?;
        let sides =
            if self.settings.mirror { vec![plane.clone(), plane.mirrored()] } else { vec![plane] };
        let step = isize::from(self.settings.shift);
        let shifts = [(0, 0), (step, 0), (-step, 0), (0, step), (0, -step)];
        let mut rows = Matrix::with_capacity(copies.len(), self.length);
        for copy in copies {
            let (dx, dy) = shifts[copy / sides.len()];
            rows.push(&self.describe(sides[copy % sides.len()].shifted(dx, dy)));
        }
        Ok(rows)
    }

    /// The image as the features see it: grey, resized and relit.
    pub fn prepare(&self, image: &Image) -> Result<Plane> {
        self.check(image.size())?;
        let plane = Plane::from(image).resized(self.settings.size.unwrap_or(image.size()));
        Ok(self.settings.lighting.apply(plane))
    }

    fn describe(&self, plane: Plane) -> Vec<f32> {
        let Size { width, height } = plane.size();
        let hog = self.settings.hog.map(|hog| hog.describe(plane.values(), width, height));
        let lbp = self.lbp.as_ref().zip(self.settings.lbp).map(|(operator, lbp)| {
            let mut histograms = operator.histograms(&plane, lbp.grid);
            if lbp.square_root {
                vector::square_root(&mut histograms);
            }
            histograms
        });
        match (hog, lbp) {
            (Some(hog), Some(mut lbp)) => {
                vector::normalize(&mut lbp);
                [hog, lbp].concat()
            }
            (Some(one), None) | (None, Some(one)) => one,
            (None, None) => {
                let mut pixels = plane.into_values();
                match self.settings.levels {
                    Levels::Linear => {}
                    Levels::SquareRoot => vector::map(&mut pixels, |level| (level * 255.0).sqrt()),
                    Levels::UnitLength => vector::normalize(&mut pixels),
                }
                pixels
            }
        }
    }
}
