//! Histograms of gradient directions in cells one SIMD vector wide, with no angle and no branch.

use crate::image::Plane;
use wide::f32x4;

/// The side of a cell, in pixels.
pub const CELL: usize = 4;
/// Bins 30 degrees apart, clockwise from the right.
pub const DIRECTIONS: usize = 12;

const COS_30: f32 = 0.866_025_4;
/// Changes below this are rounding, and get no vote.
const FLAT: f32 = 1e-3;

/// The cell whose top-left pixel is at `x`, `y`, not counting the plane's border of one pixel.
///
/// A gradient votes for the two bins within 30 degrees of it, by how far the cosine between them
/// exceeds that of 30 degrees, times the square root of its length.
pub fn histogram(plane: &Plane, x: usize, y: usize) -> [f32; DIRECTIONS] {
    let stride = plane.size().width;
    let mut votes = [f32x4::ZERO; DIRECTIONS];
    for row in y..y + CELL {
        let [above, here, below] =
            [0, 1, 2].map(|down| &plane.values()[(row + down) * stride + x..][..CELL + 2]);
        let four = |row: &[f32], from: usize| {
            f32x4::from_array([row[from], row[from + 1], row[from + 2], row[from + 3]])
        };
        let (dx, dy) = (four(here, 2) - four(here, 0), four(below, 1) - four(above, 1));
        let root = (dx * dx + dy * dy + FLAT * FLAT).sqrt().sqrt();
        let (inverse, least) = (1.0 / root, root * COS_30);
        let (dx, dy) = (dx * inverse, dy * inverse);
        let [x30, x60, y30, y60] = [dx * COS_30, dx * 0.5, dy * 0.5, dy * COS_30];
        let along = [dx, x30 + y30, x60 + y60, dy, y60 - x60, y30 - x30];
        for (axis, along) in along.into_iter().enumerate() {
            votes[axis] += (along - least).fast_max(f32x4::ZERO);
            votes[axis + DIRECTIONS / 2] -= (along + least).fast_min(f32x4::ZERO);
        }
    }
    let sum_each = |first: usize| {
        let [a, b, c, d] = f32x4::transpose([0, 1, 2, 3].map(|i| votes[first + i]));
        (a + b) + (c + d)
    };
    bytemuck::cast([0, 4, 8].map(sum_each))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[crate::portable_test]
    fn votes_equal_those_computed_from_angles() {
        let level = |x: usize, y: usize| ((x * x * 7 + y * y * 31 + x * y * 13) % 101) as f32;
        let plane = Plane::new((0..11 * 9).map(|i| level(i % 11, i / 11)).collect(), 11);
        for (left, top) in [(0, 0), (5, 3), (2, 1)] {
            for (bin, found) in histogram(&plane, left, top).into_iter().enumerate() {
                let vote = |pixel: usize| {
                    let (x, y) = (left + 1 + pixel % CELL, top + 1 + pixel / CELL);
                    let dx = level(x + 1, y) - level(x - 1, y);
                    let dy = level(x, y + 1) - level(x, y - 1);
                    let apart = dy.atan2(dx) - (30.0 * bin as f32).to_radians();
                    (apart.cos() - COS_30).max(0.0) * dx.hypot(dy).sqrt()
                };
                assert!((found - (0..CELL * CELL).map(vote).sum::<f32>()).abs() < 1e-3);
            }
        }
    }

    #[crate::portable_test]
    fn a_flat_cell_has_no_votes() {
        assert_eq!(histogram(&Plane::new(vec![77.0; 36], 6), 0, 0), [0.0; DIRECTIONS]);
    }
}
