//! Which way a head points, from the depths that the mesh estimates.

use serde::Serialize;

use super::landmark::{CHEEKS, MIDLINE, MOUTH_CORNERS, OUTER_EYES, TEMPLES};
use super::mesh::Mesh;

/// Points that mirror each other.
const MIRRORED: [[usize; 2]; 4] = [OUTER_EYES, TEMPLES, CHEEKS, MOUTH_CORNERS];
/// How far the midline leans back in a level head, in degrees: the median over frontal photos.
const LEVEL_LEAN: f32 = 6.0;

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
