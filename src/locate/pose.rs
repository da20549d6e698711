//! Which way a head points, from the depths that the mesh estimates.

use serde::Serialize;

use super::Keypoints;
use super::landmark::{CHEEKS, MIDLINE, MOUTH_CORNERS, OUTER_EYES, TEMPLES};
use super::mesh::Mesh;
use super::region::Region;
use crate::image::Point;

/// Points that mirror each other.
const MIRRORED: [[usize; 2]; 4] = [OUTER_EYES, TEMPLES, CHEEKS, MOUTH_CORNERS];
/// How far the midline leans back in a level head, in degrees: the median over frontal photos.
const LEVEL_LEAN: f32 = 6.0;

/// How far the tip of the nose stands before the eyes, as a share of the face's height.
const NOSE_DEPTH: f32 = 0.17;

/// Degrees from looking straight at the camera. They are estimates, good to about ten degrees.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Pose {
    /// Positive when the person turns to their own left.
    pub yaw: f32,
    /// Positive when the person looks up.
    pub pitch: f32,
    /// Positive when the head is tilted clockwise in the image.
    pub roll: f32,
}

impl Pose {
    /// From how far the nose lies beside the eyes. It cannot tell the pitch.
    pub(super) fn guess(
        &Keypoints { left_eye, right_eye, nose, .. }: &Keypoints,
        region: &Region,
    ) -> Self {
        let across = Point::new(region.angle.cos(), region.angle.sin());
        let beside = (nose - (left_eye + right_eye) * 0.5).dot(across) / (NOSE_DEPTH * region.side);
        Self {
            yaw: beside.clamp(-1.0, 1.0).asin().to_degrees(),
            pitch: 0.0,
            roll: region.angle.to_degrees(),
        }
    }

    pub(super) fn of(mesh: &Mesh) -> Self {
        // The angle by which lines from first points to second points lead away from the camera.
        let recession = |pairs: &[[usize; 2]]| {
            let depth: f32 = pairs.iter().map(|&[a, b]| mesh.depths[b] - mesh.depths[a]).sum();
            let span: f32 =
                pairs.iter().map(|&[a, b]| (mesh.points[b] - mesh.points[a]).length()).sum();
            depth.atan2(span).to_degrees()
        };
        Self {
            yaw: recession(&MIRRORED),
            pitch: LEVEL_LEAN - recession(&[MIDLINE]),
            roll: mesh.region.angle.to_degrees(),
        }
    }
}
