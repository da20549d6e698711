//! Points and similarity transforms. The pixel in column `i` covers `i..i + 1`, and y points down.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position in pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Point {
    /// From the left edge.
    pub x: f32,
    /// From the top edge.
    pub y: f32,
}

impl Point {
    /// A point from its coordinates.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The mean of some points.
    pub fn mean(points: &[Self]) -> Self {
        points.iter().fold(Self::default(), |sum, &point| sum + point) * (1.0 / points.len() as f32)
    }

    /// The distance from the origin.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The direction from the origin, in radians clockwise from the x axis.
    pub fn angle(self) -> f32 {
        self.y.atan2(self.x)
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The signed area of the parallelogram; positive when `other` is clockwise of `self`.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The top-left and bottom-right corners of the box around some points.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> (Self, Self) {
        let nothing = (Self::new(f32::MAX, f32::MAX), Self::new(f32::MIN, f32::MIN));
        points.into_iter().fold(nothing, |(low, high), Self { x, y }| {
            (Self::new(low.x.min(x), low.y.min(y)), Self::new(high.x.max(x), high.y.max(y)))
        })
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A turn, a uniform scaling and a shift.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Similarity {
    /// What a step of one along x becomes.
    pub step: Point,
    /// What the origin becomes.
    pub origin: Point,
}

impl Similarity {
    /// Scales, turns clockwise by `angle` radians, and takes `from` to `to`.
    pub fn new(scale: f32, angle: f32, from: Point, to: Point) -> Self {
        Self::with_step(Point::new(angle.cos(), angle.sin()) * scale, from, to)
    }

    fn with_step(step: Point, from: Point, to: Point) -> Self {
        Self { step, origin: to - Self { step, origin: Point::default() }.apply(from) }
    }

    /// The least-squares fit that takes each point of `from` near its partner in `to`.
    pub fn fit(from: &[Point], to: &[Point]) -> Self {
        let (from_mean, to_mean) = (Point::mean(from), Point::mean(to));
        let (mut step, mut spread) = (Point::default(), 0.0);
        for (&from, &to) in from.iter().zip(to) {
            let (from, to) = (from - from_mean, to - to_mean);
            step = step + Point::new(from.dot(to), from.cross(to));
            spread += from.dot(from);
        }
        Self::with_step(step * (1.0 / spread), from_mean, to_mean)
    }

    /// Where a point goes.
    pub fn apply(&self, Point { x, y }: Point) -> Point {
        self.origin + self.step * x + Point::new(-self.step.y, self.step.x) * y
    }

    /// The transform that undoes this one.
    pub fn inverse(&self) -> Self {
        let step = Point::new(self.step.x, -self.step.y) * (1.0 / self.step.dot(self.step));
        Self::with_step(step, self.origin, Point::default())
    }

    /// This transform, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let turn = Self { step: next.step, origin: Point::default() };
        Self { step: turn.apply(self.step), origin: next.apply(self.origin) }
    }

    /// How much longer lengths become.
    pub fn scale(&self) -> f32 {
        self.step.length()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fit_recovers_a_transform_and_inverse_undoes_it() {
        let truth = Similarity::new(2.5, 2.0, Point::new(3.0, 4.0), Point::new(-7.0, 20.0));
        let from = [Point::new(0.0, 1.0), Point::new(9.0, 2.0), Point::new(3.0, 4.0)];
        let fitted = Similarity::fit(&from, &from.map(|point| truth.apply(point)));
        assert!((fitted.apply(from[2]) - Point::new(-7.0, 20.0)).length() < 1e-4);
        assert!((fitted.scale() - 2.5).abs() < 1e-5 && (fitted.step.angle() - 2.0).abs() < 1e-5);
        assert!((fitted.then(&truth.inverse()).apply(from[1]) - from[1]).length() < 1e-4);
    }
}
