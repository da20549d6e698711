//! How good a sample a face makes, and what the person could change.

use serde::Serialize;

use super::{Keypoints, Pose, Template};
use crate::image::{Image, Point};

const MIN_SIZE: f32 = 64.0;
const MIN_SHARPNESS: f32 = 0.25;
const MIN_EXPOSURE: f32 = 0.15;
const MAX_EXPOSURE: f32 = 0.88;
/// The cosine of about 30 degrees.
const MIN_FRONTAL: f32 = 0.86;
/// The share of a face's height by which its outline may pass the image's edge. In a passport-like
/// crop the chin often touches it.
const MAX_OVERHANG: f32 = 0.08;
/// The darker half's brightness as a share of the other's.
const MIN_BALANCE: f32 = 0.45;

/// A reason why a face is a poor sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    /// The image's edge cuts through the face.
    CutOff,
    /// Move closer.
    TooSmall,
    /// Add light.
    TooDark,
    /// Take light away.
    TooBright,
    /// Look at the camera.
    Turned,
    /// Hold still, or focus.
    Blurred,
    /// One half is in shadow: face the light.
    HalfLit,
    /// The mesh does not fit, as in a profile. Its keypoints and pose are rough, and it matches nobody.
    Unfitted,
}

/// Measures of a face as a sample.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Quality {
    /// From forehead to chin, in pixels.
    pub size: f32,
    /// The share of fine detail, from 0 (blurred) to 1.
    pub sharpness: f32,
    /// The mean brightness, from 0 (black) to 1 (white).
    pub exposure: f32,
    /// From 0 (in profile) to 1 (looking at the camera).
    pub frontal: f32,
    /// What is wrong, the most pressing first. Empty for a good sample.
    pub flaws: Vec<Flaw>,
}

impl Quality {
    pub(crate) fn is_unfitted(&self) -> bool {
        self.flaws.contains(&Flaw::Unfitted)
    }

    /// `outline` holds points all around a face of that `size`.
    pub(super) fn measure(
        image: &Image,
        size: f32,
        outline: &[Point],
        keypoints: &Keypoints,
        pose: &Pose,
    ) -> Self {
        // From the brows to the lips, so that hair and background do not count.
        let inner = Template::ARCFACE.cropped(24.0, 38.0, 64, 64);
        let levels = keypoints.window(&inner).grey(image);
        let exposure = levels.iter().sum::<f32>() / (255.0 * levels.len() as f32);
        let sharpness = sharpness(&levels, inner.width);
        let frontal = (pose.yaw.to_radians().cos() * pose.pitch.to_radians().cos()).max(0.0);
        let is_outside = |point: &Point, margin: f32| {
            !(-margin..=image.width() as f32 + margin).contains(&point.x)
                || !(-margin..=image.height() as f32 + margin).contains(&point.y)
        };
        let is_cut_off = keypoints.points().iter().any(|point| is_outside(point, 0.0))
            || outline.iter().any(|point| is_outside(point, MAX_OVERHANG * size));
        let checks = [
            (is_cut_off, Flaw::CutOff),
            (size < MIN_SIZE, Flaw::TooSmall),
            (exposure < MIN_EXPOSURE, Flaw::TooDark),
            (exposure > MAX_EXPOSURE, Flaw::TooBright),
            (frontal < MIN_FRONTAL, Flaw::Turned),
            (sharpness < MIN_SHARPNESS, Flaw::Blurred),
            // In a turned face, one half of the window may show the background.
            (frontal >= MIN_FRONTAL && balance(&levels, inner.width) < MIN_BALANCE, Flaw::HalfLit),
        ];
        let flaws = checks.into_iter().filter_map(|(fails, flaw)| fails.then_some(flaw)).collect();
        Self { size, sharpness, exposure, frontal, flaws }
    }
}

/// The darker half's brightness over the brighter half's, of the left and the right.
fn balance(levels: &[f32], width: usize) -> f32 {
    let half = |first| levels.chunks(width / 2).skip(first).step_by(2).flatten().sum::<f32>();
    let [left, right] = [half(0), half(1)];
    left.min(right) / left.max(right)
}

/// Compares changes over 1 pixel with those over 4, which does not depend on contrast. In squares
/// the ratio is 1/4 at a step and 1/16 on a slope. The worse axis counts, since motion blurs only one.
fn sharpness(levels: &[f32], width: usize) -> f32 {
    let squared_change =
        |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
    let across = |step| {
        let rows = levels.chunks_exact(width);
        rows.map(|row| squared_change(&row[step..], &row[..width - step])).sum::<f32>()
    };
    let down =
        |step| squared_change(&levels[step * width..], &levels[..levels.len() - step * width]);
    let ratio = (across(1) / (across(4) + 1.0)).min(down(1) / (down(4) + 1.0));
    ((16.0 * ratio - 1.0) / 1.5).clamp(0.0, 1.0)
}
