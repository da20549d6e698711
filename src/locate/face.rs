//! A face that has been found: what callers are told, and the mesh that aligns it.

use serde::Serialize;

use super::detector::{Candidate, sigmoid};
use super::landmark::{INNER_EYES, MOUTH_CORNERS, NOSE_TIP, OUTER_EYES};
use super::mesh::Mesh;
use super::{Flaw, Pose, Quality, Template};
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

    /// The same box in an image `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        let [x, y, width, height] =
            [self.x, self.y, self.width, self.height].map(|length| length * factor);
        Self { x, y, width, height }
    }

    /// Intersection over union, from 0 to 1. It is 0 if either is empty or not a number.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = |a: f32, a_length: f32, b: f32, b_length: f32| {
            ((a + a_length).min(b + b_length) - a.max(b)).max(0.0)
        };
        let both = shared(self.x, self.width, other.x, other.width)
            * shared(self.y, self.height, other.y, other.height);
        let share = both / (self.area() + other.area() - both);
        if (share + self.x + self.y + other.x + other.y).is_finite() { share } else { 0.0 }
    }
}

/// "Left" is the person's left, which is on the right of an image that is not mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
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
        let eye = |side: usize| (mesh[OUTER_EYES[side]] + mesh[INNER_EYES[side]]) * 0.5;
        let [right_mouth, left_mouth] = MOUTH_CORNERS.map(|corner| mesh[corner]);
        Self::at([eye(0), eye(1), mesh[NOSE_TIP[1]], right_mouth, left_mouth])
    }

    /// From points in the order of a [`Template`].
    pub fn at([right_eye, left_eye, nose, right_mouth, left_mouth]: [Point; 5]) -> Self {
        Self { left_eye, right_eye, nose, left_mouth, right_mouth }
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
    fn scaled(mut self, factor: f32) -> Self {
        self.bounds = self.bounds.scaled(factor);
        self.quality.size *= factor;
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
    /// The same face in an image `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        let mesh = self.mesh.into_iter().map(|point| point * factor).collect();
        Self { detection: self.detection.scaled(factor), mesh }
    }

    pub(super) fn measure(image: &Image, mesh: Mesh, score: f32) -> Self {
        let (keypoints, pose) = (Keypoints::of(&mesh.points), Pose::of(&mesh));
        let quality = Quality::measure(image, mesh.region.side, &mesh.points, &keypoints, &pose);
        let bounds = bounds_within(image, &mesh.points);
        Self { detection: Detection { bounds, score, keypoints, pose, quality }, mesh: mesh.points }
    }

    /// A face as the detector alone sees it. `mesh` is the fit that failed.
    pub(super) fn unfitted(image: &Image, mesh: Mesh, seen: &Candidate) -> Self {
        let &Candidate { region, breadth, keypoints, logit, .. } = seen;
        let half = Point::new(breadth, 1.0) * (0.5 * region.side);
        let (outline, pose) =
            ([region.centre - half, region.centre + half], Pose::guess(&keypoints, &region));
        let mut quality = Quality::measure(image, region.side, &outline, &keypoints, &pose);
        quality.flaws.push(Flaw::Unfitted);
        let (bounds, score) = (bounds_within(image, &outline), sigmoid(logit));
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

fn bounds_within(image: &Image, points: &[Point]) -> BoundingBox {
    let (width, height) = (image.width() as f32, image.height() as f32);
    let within = |&Point { x, y }: &Point| Point::new(x.clamp(0.0, width), y.clamp(0.0, height));
    let (low, high) = Point::bounds(points.iter().map(within));
    BoundingBox { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y }
}
