//! One frame's face, reduced to what the challenges measure.

use crate::image::{Image, Plane, Point};
use crate::locate::landmark::*;
use crate::locate::{Face, Pose, Template};

/// The inner face, a little wider than the usual crop so that a turned one still fits.
const SIDE: usize = 104;

/// An aligned grey crop, with the mesh in the crop's pixels.
#[derive(Debug, Clone)]
pub(super) struct Portrait {
    pub levels: Plane,
    pub mesh: Vec<Point>,
    pub pose: Pose,
}

impl Portrait {
    pub fn new(image: &Image, face: &Face) -> Self {
        let window = face.window(&Template::ARCFACE.cropped(4.0, 16.0, SIDE, SIDE));
        let to_crop = window.to_image.inverse();
        Self {
            levels: Plane::new(window.grey(image), SIDE),
            mesh: face.mesh.iter().map(|&point| to_crop.apply(point)).collect(),
            pose: face.detection.pose,
        }
    }

    pub fn between(&self, points: [usize; 2]) -> Point {
        Point::mean(&points.map(|point| self.mesh[point]))
    }

    /// From one outer eye corner to the other, and from between them down to the upper lip.
    pub fn axes(&self) -> [Point; 2] {
        let [right, left] = OUTER_EYES.map(|point| self.mesh[point]);
        [left - right, self.mesh[UPPER_LIP] - self.between(OUTER_EYES)]
    }

    /// The second axis over the first.
    pub fn proportion(&self) -> f32 {
        let [across, down] = self.axes();
        down.length() / across.length()
    }

    /// How far one point is below another, in units of the second axis. Tilting does not change it.
    fn drop(&self, [upper, lower]: [usize; 2]) -> f32 {
        let [across, down] = self.axes();
        across.cross(self.mesh[lower] - self.mesh[upper]) / across.cross(down)
    }

    /// The gap between the lids of the eye that is more open.
    pub fn eye_gap(&self) -> f32 {
        let [right, left] = LIDS.map(|pairs| pairs.map(|pair| self.drop(pair)).iter().sum::<f32>());
        right.max(left) / 3.0
    }

    /// The gap between the lips: about 0 when closed and 0.3 when open wide.
    pub fn mouth_gap(&self) -> f32 {
        self.drop(LIP_GAP)
    }
}
