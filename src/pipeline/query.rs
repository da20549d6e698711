//! The settings of one call.

use serde::{Deserialize, Serialize};

use super::FaceChoice;

/// A frame's place in a video.
#[derive(Debug, Clone, Copy, PartialEq)]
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
    /// The face to use, when an image has several.
    pub face: Option<FaceChoice>,
    /// Marks a frame of a video, in which faces are followed and not searched for afresh.
    #[serde(skip)]
    pub video: Option<VideoTime>,
}
