//! Brings crops that were cut by hand to one shape, so that a model takes any of them.

use super::Samples;
use crate::error::Result;
use crate::image::{Plane, Size};
use serde::Serialize;

/// Two crops that are this near the usual proportions are near enough to each other for a model.
const SAME_SHAPE: f32 = 1.08;
/// Trimming a fifth off one side stretches by 1.25. A 92x112 crop on its side is at 1.48.
const MOST_FITTED: f32 = 1.3;

/// What [`Samples::fit_shapes`] did. Samples are named by the positions that they had before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Fitting {
    /// The usual size: that of the crop with the median proportions.
    pub size: Size,
    /// The samples that were resampled to it.
    pub fitted: Vec<usize>,
    /// The samples that were removed.
    pub misfits: Vec<Misfit>,
}

/// A sample whose shape cannot be meant for its set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Misfit {
    /// Its position.
    pub sample: usize,
    /// What is wrong, and what to do.
    pub message: String,
}

impl Samples {
    /// Resamples each crop of somewhat other proportions to the usual size, and removes each of
    /// quite other ones. Returns `None` if there are no samples.
    pub fn fit_shapes(&mut self) -> Result<Option<Fitting>> {
        let Some(size) = self.median_shape() else { return Ok(None) };
        let mut fitting = Fitting { size, fitted: Vec::new(), misfits: Vec::new() };
        for (sample, (label, mut image)) in std::mem::take(self).into_pairs().enumerate() {
            let own = image.size();
            if stretch(own, size) > MOST_FITTED {
                let message = format!(
                    "The image is {own}, but most are shaped like {size}. Crop it to the same proportions, and check that it is upright."
                );
                fitting.misfits.push(Misfit { sample, message });
                continue;
            }
            if stretch(own, size) > SAME_SHAPE {
                image = Plane::from(&image).resized(size).to_image()?;
                fitting.fitted.push(sample);
            }
            self.push(&label, &image)?;
        }
        Ok(Some(fitting))
    }

    /// Among crops that were each cut by hand, the commonest size may be any freak's.
    fn median_shape(&self) -> Option<Size> {
        let mut sizes: Vec<Size> = self.images().iter().map(|image| image.size()).collect();
        sizes.sort_unstable_by(|&a, &b| proportion(a).total_cmp(&proportion(b)).then(a.cmp(&b)));
        sizes.get(sizes.len() / 2).copied()
    }
}

fn proportion(size: Size) -> f32 {
    size.width as f32 / size.height as f32
}

/// The factor, from 1 up, by which one shape must be stretched to have the other's proportions.
pub(super) fn stretch(a: Size, b: Size) -> f32 {
    let ratio = proportion(a) / proportion(b);
    ratio.max(1.0 / ratio)
}
