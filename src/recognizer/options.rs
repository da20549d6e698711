//! What a caller may choose, for a recognizer and for one call.

use crate::classify::ClassifierOptions;
use crate::describe::Curve;
use crate::error::{Result, ensure};
use crate::gallery::RecognizerMethod;
use crate::locate::{BoundingBox, PHOTO_MIN_FACE, VIDEO_MIN_FACE, check_min_face};
use serde::{Deserialize, Serialize};

const DEFAULT_FALSE_MATCH_RATE: f64 = 1e-4;

/// A recognizer's settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct RecognizerOptions {
    /// Default `fisher-lbp`.
    pub method: RecognizerMethod,
    /// What picks the candidate in `identify`. Strangers are refused whichever it is.
    #[cfg_attr(feature = "wasm", tsify(type = "ClassifierKind | ClassifierOptions"))]
    pub classifier: ClassifierOptions,
    /// The share of comparisons between two different people that may match. Default 1e-4.
    pub false_match_rate: Option<f64>,
    /// The smallest face looked for, as a share of the long side. Default 0.05, and 0.15 in video.
    pub min_face: Option<f32>,
    /// Replaces the model's own curve with one from `npx ownface calibrate`.
    pub curve: Option<Curve>,
    /// One fixed threshold in place of a curve. It does not tighten as the gallery grows.
    pub threshold: Option<f32>,
}

/// A frame's place in a video.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VideoTime {
    /// Any number that tells this video from others.
    pub source: u32,
    /// In milliseconds.
    pub time: f64,
}

/// The settings of one call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Query {
    /// Replaces the recognizer's false match rate.
    pub false_match_rate: Option<f64>,
    /// Replaces the recognizer's smallest face.
    pub min_face: Option<f32>,
    /// Where the face to use is, when an image has several.
    pub face: Option<BoundingBox>,
    /// Marks a frame of a video, in which faces are followed and not searched for afresh.
    #[serde(skip)]
    pub video: Option<VideoTime>,
}

impl RecognizerOptions {
    /// Refuses settings outside their ranges.
    pub fn check(&self) -> Result<()> {
        self.classifier.check()?;
        self.false_match_rate_for(&Query::default())?;
        self.min_face_for(&Query::default())?;
        if let Some(threshold) = self.threshold {
            ensure!(
                threshold > 0.0 && threshold < 1.0,
                BadOption,
                "`threshold` is {threshold}. Give a cosine distance above 0 and below 1, such as 0.45."
            );
        }
        Ok(())
    }

    pub(super) fn false_match_rate_for(&self, query: &Query) -> Result<f64> {
        let asked = query.false_match_rate.or(self.false_match_rate);
        ensure!(
            asked.is_none() || self.threshold.is_none(),
            BadOption,
            "A fixed `threshold` cannot keep to a `falseMatchRate`. Pass only one of them."
        );
        let rate = asked.unwrap_or(DEFAULT_FALSE_MATCH_RATE);
        ensure!(
            rate > 0.0 && rate < 1.0,
            BadOption,
            "`falseMatchRate` is {rate}. Give a share above 0 and below 1, such as 1e-4."
        );
        Ok(rate)
    }

    /// The smallest face that a call looks for.
    pub fn min_face_for(&self, query: &Query) -> Result<f32> {
        let default = if query.video.is_some() { VIDEO_MIN_FACE } else { PHOTO_MIN_FACE };
        let min_face = query.min_face.or(self.min_face).unwrap_or(default);
        check_min_face(min_face).map(|()| min_face)
    }
}
