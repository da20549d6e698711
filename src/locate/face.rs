//! A face that has been found: what callers are told, and the mesh that aligns it.

use serde::Serialize;

use super::mesh::Mesh;
use super::{Pose, Quality, Template};
use crate::image::{Border, Image, Point, Similarity, Window};

/// An upright rectangle, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BoundingBox {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub width: f32,
    /// The height.
    pub height: f32,
}

impl BoundingBox {
    /// In square pixels.
    pub fn area(&self) -> f32 {
        self.width * self.height
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        Point::new(self.x + 0.5 * self.width, self.y + 0.5 * self.height)
    }
}

/// "Left" is the person's left, which is on the right of an image that is not mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Keypoints {
    /// Midway between the eye's corners.
    pub left_eye: Point,
    /// Midway between the eye's corners.
    pub right_eye: Point,
    /// The tip.
    pub nose: Point,
    /// The corner of the mouth.
    pub left_mouth: Point,
    /// The corner of the mouth.
    pub right_mouth: Point,
}

impl Keypoints {
    pub(crate) fn of(mesh: &[Point]) -> Self {
        Self {
            left_eye: (mesh[362] + mesh[263]) * 0.5,
            right_eye: (mesh[33] + mesh[133]) * 0.5,
            nose: mesh[1],
            left_mouth: mesh[291],
            right_mouth: mesh[61],
        }
    }

    /// In the order of a [`Template`].
    pub fn points(&self) -> [Point; 5] {
        [self.right_eye, self.left_eye, self.nose, self.right_mouth, self.left_mouth]
    }

    /// The window that puts these points nearest to the template's.
    pub fn window(&self, template: &Template) -> Window {
        let to_image = Similarity::fit(&template.points, &self.points());
        Window { to_image, width: template.width, height: template.height, border: Border::Repeat }
    }
}

/// Where a face is and how well it can be seen.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Detection {
    /// From forehead to chin and cheek to cheek, within the image.
    #[serde(rename = "box")]
    pub bounds: BoundingBox,
    /// The detector's score, from 0.5 to 1.
    pub score: f32,
    /// The eyes, nose and mouth.
    pub keypoints: Keypoints,
    /// Which way the head points.
    pub pose: Pose,
    /// How good a sample the face makes.
    pub quality: Quality,
}

impl Detection {
    /// The same detection in an image `factor` times as large, such as the one before shrinking.
    pub fn scaled(mut self, factor: f32) -> Self {
        let BoundingBox { x, y, width, height } = &mut self.bounds;
        for length in [x, y, width, height, &mut self.quality.size] {
            *length *= factor;
        }
        let Keypoints { left_eye, right_eye, nose, left_mouth, right_mouth } = &mut self.keypoints;
        for point in [left_eye, right_eye, nose, left_mouth, right_mouth] {
            *point = *point * factor;
        }
        self
    }
}

/// A detection with its landmarks.
#[derive(Debug, Clone, PartialEq)]
pub struct Face {
    /// What callers are told.
    pub detection: Detection,
    /// The [`MESH_POINTS`](super::MESH_POINTS) points of Face Mesh, in the image's pixels.
    pub mesh: Vec<Point>,
}

impl Face {
    pub(super) fn measure(image: &Image, mesh: Mesh, score: f32) -> Self {
        let (width, height) = (image.width() as f32, image.height() as f32);
        let within =
            |&Point { x, y }: &Point| Point::new(x.clamp(0.0, width), y.clamp(0.0, height));
        let (low, high) = Point::bounds(mesh.points.iter().map(within));
        let bounds =
            BoundingBox { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y };
        let (keypoints, pose) = (Keypoints::of(&mesh.points), Pose::of(&mesh));
        let quality = Quality::measure(image, &keypoints, &pose, mesh.region.side);
        Self { detection: Detection { bounds, score, keypoints, pose, quality }, mesh: mesh.points }
    }

    /// The window that aligns this face to a template.
    pub fn window(&self, template: &Template) -> Window {
        self.detection.keypoints.window(template)
    }

    /// The aligned crop, in RGB.
    pub fn crop(&self, image: &Image, template: &Template) -> Image {
        self.window(template).image(image)
    }
}
