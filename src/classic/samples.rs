//! Labelled training images, within the limits.

use crate::error::{Result, ensure};
use crate::image::{Image, Size};

/// The most samples in a model.
pub const MAX_SAMPLES: usize = 50_000;
/// The most pixels in all the samples together: 50,000 crops of 112x112 fit.
const MAX_TOTAL_PIXELS: usize = 640_000_000;
/// The most pixels in one crop.
pub(super) const MAX_CROP_PIXELS: usize = 16_000_000;

/// Grey crops and their labels.
#[derive(Debug, Clone, Default)]
pub struct Samples {
    labels: Vec<String>,
    images: Vec<Image>,
    pixels: usize,
}

impl Samples {
    /// Refuses more samples than a model may have, before any is read.
    pub fn check_count(count: usize) -> Result<()> {
        ensure!(
            count <= MAX_SAMPLES,
            TooLarge,
            "{count} samples are over the limit of {MAX_SAMPLES}. Use fewer for each label."
        );
        Ok(())
    }

    /// Adds a grey copy of `image`.
    pub fn push(&mut self, label: &str, image: &Image) -> Result<()> {
        Self::check_count(self.len() + 1)?;
        let pixels = self.pixels + check_crop(image.size())?;
        ensure!(
            pixels <= MAX_TOTAL_PIXELS,
            TooLarge,
            "The samples have over {} million pixels in all. Crop them to the face, or scale them down.",
            MAX_TOTAL_PIXELS / 1_000_000
        );
        self.pixels = pixels;
        self.labels.push(label.into());
        self.images.push(image.grey().into_owned());
        Ok(())
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.images.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    /// Each sample's label.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Each sample's grey image.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// Each label and its image.
    pub(super) fn into_pairs(self) -> impl Iterator<Item = (String, Image)> {
        self.labels.into_iter().zip(self.images)
    }

    /// The commonest size; among equally common ones, the middle one.
    pub fn shape(&self) -> Result<Size> {
        ensure!(
            !self.is_empty(),
            BadSamples,
            "There are no samples. Pass at least one {{ label, image }}."
        );
        let key = |image: &Image| (image.width() as u64) << 32 | image.height() as u64;
        let mut sizes: Vec<u64> = self.images.iter().map(key).collect();
        sizes.sort_unstable();
        let runs = || sizes.chunk_by(|a, b| a == b);
        let longest = runs().map(<[_]>::len).max();
        let commonest: Vec<_> = runs().filter(|run| Some(run.len()) == longest).collect();
        let size = commonest[commonest.len() / 2][0];
        Ok(Size { width: (size >> 32) as usize, height: size as u32 as usize })
    }
}

/// Returns the number of pixels.
pub(super) fn check_crop(size: Size) -> Result<usize> {
    let pixels = size.width.saturating_mul(size.height);
    ensure!(
        pixels <= MAX_CROP_PIXELS,
        TooLarge,
        "A crop of {size} is over the limit of {} megapixels. Crop it to the face, as `align` does, or scale it down.",
        MAX_CROP_PIXELS / 1_000_000
    );
    Ok(pixels)
}
