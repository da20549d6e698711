//! A drawn head for tests, with the landmarks that a mesh would give for it.

use crate::image::{Image, Point};
use crate::locate::landmark::*;
use crate::locate::{BoundingBox, Detection, Face, Keypoints, MESH_POINTS, Pose, Quality};

const SIDE: usize = 128;
/// Pixels to an eye span, which is the unit of the head's own coordinates.
const SPAN: f32 = 56.0;

/// What the head is doing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Act {
    /// Degrees to the person's left.
    pub yaw: f32,
    pub eyes_closed: bool,
    pub mouth_open: bool,
}

/// What stands before the camera. The mesh is fooled by a sheet, and reports the act regardless.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Body {
    Head,
    /// A photo of the head at rest, bent about an upright axis by this much.
    Sheet(f32),
}

fn bell(at: Point, centre: (f32, f32), radius: (f32, f32)) -> f32 {
    (-((at.x - centre.0) / radius.0).powi(2) - ((at.y - centre.1) / radius.1).powi(2)).exp()
}

impl Body {
    /// How far the surface stands out towards the camera.
    fn relief(self, at: Point) -> f32 {
        match self {
            Self::Head => 0.3 * bell(at, (0.0, 0.42), (0.2, 0.22)) - 0.5 * at.x * at.x,
            Self::Sheet(bend) => -bend * at.x * at.x,
        }
    }
}

impl Act {
    fn level(self, at: Point) -> f32 {
        let half = Point::new(at.x.abs(), at.y);
        let eye = if self.eyes_closed {
            0.4 * bell(half, (0.35, 0.03), (0.14, 0.02))
        } else {
            bell(half, (0.35, 0.0), (0.09, 0.06))
        };
        let mouth = if self.mouth_open {
            bell(at, (0.0, 0.86), (0.2, 0.13))
        } else {
            bell(at, (0.0, 0.75), (0.26, 0.03))
        };
        let dark = eye
            + mouth
            + bell(half, (0.35, -0.2), (0.17, 0.035))
            + bell(half, (0.09, 0.5), (0.05, 0.035));
        let skin = (19.0 * at.x + 7.0 * at.y).sin() * (5.0 * at.x - 17.0 * at.y).sin();
        170.0 - 130.0 * dark + 50.0 * bell(at, (0.0, 0.36), (0.06, 0.1)) + 6.0 * skin
    }

    fn landmarks(self) -> Vec<Point> {
        let mut points = vec![Point::default(); MESH_POINTS];
        let mirrored = [
            (OUTER_EYES, 0.5, 0.0),
            (INNER_EYES, 0.2, 0.0),
            ([70, 300], 0.55, -0.18),
            ([105, 334], 0.36, -0.24),
            (INNER_BROWS, 0.13, -0.2),
            ([129, 358], 0.2, 0.48),
            (MOUTH_CORNERS, 0.28, 0.75),
            ([50, 280], 0.48, 0.42),
        ];
        for ([right, left], x, y) in mirrored {
            (points[right], points[left]) = (Point::new(-x, y), Point::new(x, y));
        }
        let lower_lip = if self.mouth_open { 0.96 } else { 0.75 };
        for (point, y) in
            [(4, 0.4), (1, 0.44), (NOSE_BASE, 0.54), (UPPER_LIP, 0.68), (13, 0.75), (14, lower_lip)]
        {
            points[point].y = y;
        }
        for [upper, lower] in LIDS.into_iter().flatten() {
            (points[upper].y, points[lower].y) =
                (if self.eyes_closed { -0.02 } else { -0.05 }, 0.05);
        }
        points
    }

    /// The frame, and the face that would be found in it.
    pub fn film(self, body: Body) -> (Image, Face) {
        let (origin, (sin, cos)) = (Point::new(64.0, 44.0), self.yaw.to_radians().sin_cos());
        let shown = if body == Body::Head { self } else { Self::default() };
        let pixel = |i: usize| {
            let seen = (Point::new((i % SIDE) as f32 + 0.5, (i / SIDE) as f32 + 0.5) - origin)
                * (1.0 / SPAN);
            let undo_turn = |at: Point, _| {
                Point::new(((seen.x - body.relief(at) * sin) / cos).clamp(-1.0, 1.0), at.y)
            };
            shown.level((0..6).fold(seen, undo_turn)) as u8
        };
        let image = Image::new((0..SIDE * SIDE).map(pixel).collect(), SIDE, SIDE).unwrap();

        let project =
            |at: Point| origin + Point::new(at.x * cos + Body::Head.relief(at) * sin, at.y) * SPAN;
        let mesh: Vec<_> = self.landmarks().into_iter().map(project).collect();
        let detection = Detection {
            bounds: BoundingBox { x: 20.0, y: 10.0, width: 88.0, height: 100.0 },
            score: 0.9,
            keypoints: Keypoints::of(&mesh),
            pose: Pose { yaw: self.yaw, ..Pose::default() },
            quality: Quality {
                size: 100.0,
                sharpness: 1.0,
                exposure: 0.5,
                frontal: cos,
                flaws: Vec::new(),
            },
        };
        (image, Face { detection, mesh })
    }
}
