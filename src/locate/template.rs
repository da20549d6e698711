//! Where the five keypoints belong in an aligned crop.

use crate::image::Point;

/// The size of a crop and the places of the keypoints in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Template {
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// The person's right eye (on the left of the crop), left eye, nose, and right and left mouth corners.
    pub points: [Point; 5],
}

impl Template {
    /// The 112x112 crop that ArcFace, SFace and most other embedders expect.
    pub const ARCFACE: Self = {
        // The published figures put a pixel's centre, not its corner, on whole numbers.
        const fn at(x: f32, y: f32) -> Point {
            Point::new(x + 0.5, y + 0.5)
        }
        let points = [
            at(38.2946, 51.6963),
            at(73.5318, 51.5014),
            at(56.0252, 71.7366),
            at(41.5493, 92.3655),
            at(70.7299, 92.2041),
        ];
        Self { width: 112, height: 112, points }
    };

    /// A part of this crop, or more than it if `left` or `top` is negative.
    pub const fn cropped(self, left: f32, top: f32, width: usize, height: usize) -> Self {
        let (mut points, mut index) = (self.points, 0);
        while index < points.len() {
            points[index] = Point::new(points[index].x - left, points[index].y - top);
            index += 1;
        }
        Self { width, height, points }
    }

    /// The same crop with `margin` more pixels on every side.
    pub fn with_margin(self, margin: usize) -> Self {
        let corner = -(margin as f32);
        self.cropped(corner, corner, self.width + 2 * margin, self.height + 2 * margin)
    }

    /// The same crop at `factor` times the resolution.
    pub fn scaled(self, factor: f32) -> Self {
        let [width, height] =
            [self.width, self.height].map(|side| ((side as f32 * factor).round() as usize).max(1));
        Self { width, height, points: self.points.map(|point| point * factor) }
    }
}
