//! A turned square of the image: where a face is, or where a network looks.

use std::f32::consts::{PI, TAU};

use crate::image::{Border, Point, Similarity, Window};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Region {
    pub centre: Point,
    pub side: f32,
    /// Radians clockwise from upright.
    pub angle: f32,
}

impl Region {
    pub fn grown(self, factor: f32) -> Self {
        Self { side: self.side * factor, ..self }
    }

    /// The region as a square of `pixels` a side.
    pub fn window(&self, pixels: usize, border: Border) -> Window {
        let middle = Point::new(0.5, 0.5) * pixels as f32;
        let to_image = Similarity::new(self.side / pixels as f32, self.angle, middle, self.centre);
        Window { to_image, width: pixels, height: pixels, border }
    }

    /// The turn between two regions, from 0 to pi.
    pub fn turn_from(&self, other: &Self) -> f32 {
        ((self.angle - other.angle + PI).rem_euclid(TAU) - PI).abs()
    }

    /// Whether two regions cannot be separate faces: their centres are too close for their size.
    pub fn is_same_face(&self, other: &Self) -> bool {
        (self.centre - other.centre).length() < 0.42 * self.side.max(other.side)
    }

    /// How far apart two regions are, as a share of the side: the largest of shift, growth and turn.
    pub fn difference(&self, other: &Self) -> f32 {
        let shift = (self.centre - other.centre).length() / self.side;
        // A turn or a growth moves only the rim, and that by half the side.
        let growth = 0.5 * (other.side / self.side).ln().abs();
        shift.max(growth).max(0.5 * self.turn_from(other))
    }
}
