//! Aligned faces for tests: waves that depend on the person, and noise that depends on the take.

use crate::describe::frontal::{Aligned, CROP_SIDE};
use crate::image::{Plane, Point};
use crate::math::vector;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};

pub fn face(person: u64, take: u64) -> Aligned {
    let [mut identity, mut chance] =
        [person, 1000 * (person + 1) + take].map(Random::seed_from_u64);
    let waves =
        [(); 3].map(|()| [0.4, 0.4, 3.0].map(|most: f32| identity.random_range(-most..most)));
    let level = |pixel: usize| {
        let (x, y) = ((pixel % CROP_SIDE) as f32, (pixel / CROP_SIDE) as f32);
        let height: f32 = waves.iter().map(|[u, v, phase]| (u * x + v * y + phase).sin()).sum();
        120.0 + 30.0 * height + chance.random_range(0.0..12.0)
    };
    let crop = Plane::new((0..CROP_SIDE * CROP_SIDE).map(level).collect(), CROP_SIDE);
    let mut wobble = || chance.random_range(-0.5..0.5);
    let anchors =
        Aligned::average_anchors().into_iter().map(|at| at + Point::new(wobble(), wobble()));
    Aligned { crop, anchors: anchors.collect(), right_share: 0.4 }
}

pub fn mirrored(face: Aligned) -> Aligned {
    let twins = face.anchors.as_chunks().0.iter().flat_map(|&[right, left]| [left, right]);
    Aligned {
        crop: face.crop.mirrored(),
        anchors: twins.map(|at| Point::new(CROP_SIDE as f32 - at.x, at.y)).collect(),
        right_share: 1.0 - face.right_share,
    }
}

/// One level from row `top` down.
pub fn painted_below(mut face: Aligned, top: usize) -> Aligned {
    face.crop.values_mut()[top * CROP_SIDE..].fill(200.0);
    face
}

pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    1.0 - vector::dot(a, b)
}
