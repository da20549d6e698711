//! Ways to spoil a face without changing whose it is. Fitting learns to ignore what they do, so
//! that two strangers do not look alike for having the same bad camera or the same mask.

use crate::describe::frontal::{Aligned, CROP_SIDE};
use crate::image::{Plane, Point, Size};
use crate::math::vector;
use rand::{RngExt, rngs::Xoshiro256PlusPlus as Random};
use std::f32::consts::FRAC_PI_2;

/// One way to spoil a face, and how much it counts beside the real changes between a person's photos.
pub struct Nuisance {
    pub weight: f32,
    pub spoil: fn(&mut Aligned, &mut Random),
}

/// Lengths are in pixels of the crop, where the eyes are 44 apart.
pub const NUISANCES: [Nuisance; 14] = [
    Nuisance { weight: 0.15, spoil: |face, random| jitter(face, random, 1.0) },
    Nuisance { weight: 0.06, spoil: |face, random| blur(face, random, 1.0, 2.5) },
    Nuisance { weight: 0.05, spoil: |face, random| blur(face, random, 3.0, 7.0) },
    Nuisance { weight: 0.03, spoil: pixelate },
    Nuisance { weight: 0.03, spoil: smear },
    Nuisance { weight: 0.08, spoil: sharpen },
    Nuisance { weight: 0.08, spoil: |face, random| add_noise(face, random, 2.0, 12.0) },
    Nuisance { weight: 0.02, spoil: darken },
    Nuisance { weight: 0.02, spoil: relight },
    Nuisance { weight: 0.02, spoil: overexpose },
    Nuisance { weight: 0.05, spoil: hide_a_part },
    Nuisance { weight: 0.015, spoil: mask },
    Nuisance { weight: 0.01, spoil: sunglasses },
    Nuisance { weight: 0.05, spoil: glasses },
];

const WHOLE: Size = Size { width: CROP_SIDE, height: CROP_SIDE };
const MIDDLE: f32 = CROP_SIDE as f32 / 2.0;

/// Uniform, with mean 0 and variance 1.
fn unit(random: &mut Random) -> f32 {
    random.random_range(-1.732..1.732)
}

/// Smooth noise, with `knots` independent values along a side.
fn field(random: &mut Random, knots: usize) -> Plane {
    Plane::new((0..knots * knots).map(|_| unit(random)).collect(), knots).resized(WHOLE)
}

/// Sets each level from its own and that of `other`, as a camera would store it.
fn combine(face: &mut Aligned, other: &Plane, level: impl Fn(f32, f32) -> f32) {
    for (own, &other) in face.crop.values_mut().iter_mut().zip(other.values()) {
        *own = level(*own, other).clamp(0.0, 255.0).round_ties_even();
    }
}

/// Bends the mesh a little, as its network does from one frame to the next.
fn jitter(face: &mut Aligned, random: &mut Random, pixels: f32) {
    let bends = [(); 6].map(|()| Point::new(unit(random), unit(random)) * pixels);
    for anchor in &mut face.anchors {
        let Point { x, y } = (*anchor - Point::new(MIDDLE, MIDDLE)) * (1.0 / 50.0);
        for (&bend, term) in bends.iter().zip([1.0, x, y, x * x, x * y, y * y]) {
            *anchor = *anchor + bend * term;
        }
    }
}

fn blur(face: &mut Aligned, random: &mut Random, least: f32, most: f32) {
    let blurred = face.crop.blurred(random.random_range(least..most));
    combine(face, &blurred, |_, blurred| blurred);
    jitter(face, random, 0.5);
}

/// A face that was only a few pixels wide.
fn pixelate(face: &mut Aligned, random: &mut Random) {
    let side = random.random_range(20..56);
    face.crop = face.crop.clone().resized(Size { width: side, height: side }).resized(WHOLE);
    jitter(face, random, 1.0);
}

/// Movement during the exposure, roughly across or down.
fn smear(face: &mut Aligned, random: &mut Random) {
    let angle = if random.random() { 0.0 } else { FRAC_PI_2 } + 0.35 * unit(random);
    let reach: i8 = random.random_range(3..12);
    let mut sum = Plane::new(vec![0.0; CROP_SIDE * CROP_SIDE], CROP_SIDE);
    for step in -reach..=reach {
        let [dx, dy] = [angle.cos(), angle.sin()].map(|by| (by * f32::from(step)).round() as isize);
        vector::add_scaled(sum.values_mut(), 1.0, face.crop.shifted(dx, dy).values());
    }
    combine(face, &sum, |_, sum| sum / f32::from(2 * reach + 1));
    jitter(face, random, 0.5);
}

fn sharpen(face: &mut Aligned, random: &mut Random) {
    let (amount, blurred) = (random.random_range(1.0..3.0), face.crop.blurred(1.3));
    combine(face, &blurred, |level, blurred| level + amount * (level - blurred));
}

fn add_noise(face: &mut Aligned, random: &mut Random, least: f32, most: f32) {
    let (amount, knots) = (random.random_range(least..most), random.random_range(60..=CROP_SIDE));
    combine(face, &field(random, knots), |level, noise| level + amount * noise);
}

/// So little light that few levels are left, and the sensor's noise shows.
fn darken(face: &mut Aligned, random: &mut Random) {
    let gain = random.random_range(0.03..0.2);
    face.crop.values_mut().iter_mut().for_each(|level| *level *= gain);
    add_noise(face, random, 0.0, 3.0);
}

/// So much light that a good part of the skin is white.
fn overexpose(face: &mut Aligned, random: &mut Random) {
    let cheeks = &face.crop.values()[80 * CROP_SIDE..][50..110];
    let gain = random.random_range(220.0..340.0) * cheeks.len() as f32
        / (cheeks.iter().sum::<f32>() + 1.0);
    face.crop.values_mut().iter_mut().for_each(|level| *level = (*level * gain).min(255.0));
}

fn relight(face: &mut Aligned, random: &mut Random) {
    let (gamma, knots) = ((0.4 * unit(random)).exp(), random.random_range(2..7));
    let level = |level: f32, light: f32| 255.0 * (level / 255.0).powf(gamma) * (0.5 * light).exp();
    combine(face, &field(random, knots), level);
}

/// A bar or an oval, in the middle or to one side: a hand, a phone, a brim, a censor's stripe.
fn hide_a_part(face: &mut Aligned, random: &mut Random) {
    let [aside, height, wide, tall, level] =
        [-30.0..35.0f32, 30.0..125.0, 15.0..60.0, 6.0..26.0, 0.0..255.0]
            .map(|of| random.random_range(of));
    let power = if random.random() { 2 } else { 16 };
    let hides = |Point { x, y }| {
        ((x - MIDDLE - aside.max(0.0)) / wide).powi(power) + ((y - height) / tall).powi(power) < 1.0
    };
    cover(face, random, level, hides);
}

fn mask(face: &mut Aligned, random: &mut Random) {
    let (top, level) = (random.random_range(64.0..94.0), random.random_range(10.0..240.0));
    let slope = random.random_range(0.0..0.4);
    cover(face, random, level, |Point { x, y }| y > top + slope * (x - MIDDLE).abs());
}

fn sunglasses(face: &mut Aligned, random: &mut Random) {
    let [wide, tall, level] = [16.0..24.0, 10.0..18.0, 0.0..50.0].map(|of| random.random_range(of));
    let in_lens =
        |Point { x, y }| ((x - MIDDLE).abs() - 23.0).hypot((y - 60.0) * wide / tall) < wide;
    cover(face, random, level, in_lens);
}

/// Two rims, from oval to nearly square, and the bar that runs through them to the temples.
fn glasses(face: &mut Aligned, random: &mut Random) {
    let [wide, tall, squareness, height, thickness, opacity, shade] =
        [16.0..21.0, 10.0..18.0, 2.0..4.0, 57.0..63.0, 1.1..2.7, 0.4..1.0, 0.0..13.0f32]
            .map(|of| random.random_range(of));
    let rows = face.crop.values_mut().chunks_exact_mut(CROP_SIDE).enumerate();
    for (y, row) in rows.filter(|&(y, _)| (y as f32 - height).abs() < tall + 4.0) {
        let down = y as f32 - height;
        for (x, level) in row.iter_mut().enumerate() {
            let out = (x as f32 - MIDDLE).abs();
            let terms = [(out - 24.0) / wide, down / tall].map(|by| by.abs().powf(squareness));
            let off_rim = ((terms[0] + terms[1]).powf(squareness.recip()) - 1.0) * tall;
            let off_bar = if off_rim > 0.0 && out < 52.0 { down + tall / 3.0 } else { f32::MAX };
            let ink = (thickness - off_rim.abs().min(off_bar.abs())).clamp(0.0, 1.0);
            *level += (shade * shade - *level) * ink * opacity;
        }
    }
}

/// Paints over a part of the face with a nearly even level.
fn cover(face: &mut Aligned, random: &mut Random, level: f32, hides: impl Fn(Point) -> bool) {
    let (folds, depth) = (field(random, 12), random.random_range(-4.0..8.0f32).max(0.0));
    for (i, (own, fold)) in face.crop.values_mut().iter_mut().zip(folds.values()).enumerate() {
        if hides(Point::new((i % CROP_SIDE) as f32, (i / CROP_SIDE) as f32)) {
            *own = (level + depth * fold).round_ties_even();
        }
    }
}
