//! Asks of two portraits: what changed that moving a sheet of paper cannot explain?
//!
//! Shifting, tilting or bending a photo moves its pixels by a smooth function, which a low
//! polynomial follows closely. That polynomial is fitted to the pixels by Gauss-Newton steps
//! (Lucas and Kanade's method). A face's relief lies in no such surface, so when a head turns, a
//! further term in the shape of that relief is needed. Eyes and mouths that move leave a local misfit.

use nalgebra::{DMatrix, DVector};

use super::portrait::Portrait;
use crate::image::{Plane, Point};
use crate::locate::landmark::*;
use crate::math::vector::dot;

/// 1, u, v; then u², uv, v²; then u³; then the relief. u and v count eye spans from the nose's tip.
const TERMS: usize = 8;
const AFFINE: usize = 3;
const QUADRATIC: usize = 6;
const SHEET: usize = 7;
/// The Gaussian radii of the detail that is matched first and last, in pixels.
const COARSE: f32 = 2.5;
const FINE: f32 = 1.2;
/// What is left of fine detail that is brighter than its surroundings. Highlights stay put when a head turns.
const HIGHLIGHTS: f32 = 0.2;
/// Keeps a step finite where the face has no texture.
const DAMPING: f64 = 0.02;

/// What two portraits show, beyond the motion of a sheet.
#[derive(Debug, Clone, Copy)]
pub(super) struct Comparison {
    /// The correlation of the faces under the sheet's motion, and with the relief's added.
    pub sheet_fit: f32,
    pub head_fit: f32,
    /// How far the sheet was sheared, and its width and height as shares of the earlier ones.
    pub shear: f32,
    pub width: f32,
    pub height: f32,
    /// How far the relief moved against the sheet, to the person's left, for each unit of its depth.
    pub parallax: f32,
    /// The nose's misfit under the sheet's motion, and the share of it that the relief's motion removes.
    pub nose_misfit: f32,
    pub nose_gain: f32,
    /// Misfits under the sheet's motion, as 1 - correlation: of the less changed eye, and so on.
    pub eye_change: f32,
    pub mouth_change: f32,
    pub nose_change: f32,
}

/// Band-passed levels with their contrast evened out, so that light and focus matter little.
struct Texture(Plane);

impl Texture {
    fn new(levels: &Plane, radius: f32) -> Self {
        let (mut detail, mut energy) = (levels.blurred(radius), levels.blurred(4.0 * radius));
        for (detail, slot) in detail.values_mut().iter_mut().zip(energy.values_mut()) {
            *detail -= *slot;
            *slot = *detail * *detail;
        }
        // A floor keeps the noise of plain skin from growing as large as an eye.
        let side = levels.size().width;
        let middle = energy.values().chunks_exact(side).skip(side / 4).take(side / 2);
        let total: f32 = middle.flat_map(|row| &row[side / 4..][..side / 2]).sum();
        let floor = 0.1 + 0.3 * total / (side * side / 4) as f32;
        for (detail, energy) in detail.values_mut().iter_mut().zip(energy.blurred(8.0).values()) {
            let weight = if *detail > 0.0 && radius == FINE { HIGHLIGHTS } else { 1.0 };
            *detail *= weight / (energy + floor).sqrt();
        }
        Self(detail)
    }

    /// The bilinear value at a point, and its slope.
    fn at(&self, point: Point) -> (f32, Point) {
        let (side, values) = (self.0.size().width, self.0.values());
        let [x, y] = [point.x, point.y].map(|at| (at - 0.5).max(0.0).min(side as f32 - 1.001));
        let (corner, across, down) = (y as usize * side + x as usize, x.fract(), y.fract());
        let [a, b, c, d] = [0, 1, side, side + 1].map(|offset| values[corner + offset]);
        let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
        (upper + (lower - upper) * down, Point::new(b - a + (d - c - b + a) * down, lower - upper))
    }
}

/// The weight of each term in x and in y: a map from the reference's crop to the other's.
#[derive(Clone, Copy, Default)]
struct Motion([Point; TERMS]);

impl Motion {
    fn apply(&self, terms: &[f32; TERMS]) -> Point {
        self.0.iter().zip(terms).fold(Point::default(), |sum, (&weight, &term)| sum + weight * term)
    }

    /// Adds the least-squares change of the first `count` terms. Each equation asks that a point
    /// move so that its dot product with a direction grows by an amount.
    fn step(&mut self, count: usize, equations: &[(&[f32; TERMS], Point, f32)]) {
        let column = |unknown: usize| -> Vec<f32> {
            let along = |direction: Point| [direction.x, direction.y][unknown % 2];
            equations
                .iter()
                .map(|&(terms, direction, _)| terms[unknown / 2] * along(direction))
                .collect()
        };
        // The relief moves only sideways.
        let unknowns = 2 * count - usize::from(count == TERMS);
        let columns: Vec<_> = (0..unknowns).map(column).collect();
        let amounts: Vec<_> = equations.iter().map(|&(.., amount)| amount).collect();
        let product = |i: usize, j: usize| match i.cmp(&j) {
            std::cmp::Ordering::Less => 0.0, // Cholesky reads only the lower triangle.
            order => f64::from(dot(&columns[i], &columns[j])) + DAMPING * f64::from(order.is_eq()),
        };
        let Some(normal) = DMatrix::from_fn(unknowns, unknowns, product).cholesky() else {
            return;
        };
        let change =
            normal.solve(&DVector::from_fn(unknowns, |i, _| dot(&columns[i], &amounts).into()));
        for (weight, change) in self.0.iter_mut().zip(change.as_slice().chunks(2)) {
            *weight =
                *weight + Point::new(change[0] as f32, change.get(1).map_or(0.0, |&y| y as f32));
        }
    }
}

/// Points of the reference, with their terms and the texture there.
struct Samples {
    terms: Vec<[f32; TERMS]>,
    values: Vec<f32>,
}

impl Samples {
    fn refine(&self, motion: &mut Motion, other: &Texture, count: usize, steps: usize) {
        for _ in 0..steps {
            let equations = self.terms.iter().zip(&self.values).map(|(terms, wanted)| {
                let (value, slope) = other.at(motion.apply(terms));
                (terms, slope, wanted - value)
            });
            motion.step(count, &equations.collect::<Vec<_>>());
        }
    }

    fn correlation(&self, motion: &Motion, other: &Texture) -> f32 {
        let theirs: Vec<_> =
            self.terms.iter().map(|terms| other.at(motion.apply(terms)).0).collect();
        dot(&self.values, &theirs)
            / (dot(&self.values, &self.values) * dot(&theirs, &theirs)).sqrt()
    }
}

/// The face before a challenge, prepared for comparing with later frames.
pub(super) struct Reference {
    pub portrait: Portrait,
    surface: [[f32; TERMS]; SURFACE.len()],
    coarse: Samples,
    fine: Samples,
    eyes: [Samples; 2],
    mouth: Samples,
    nose: Samples,
    nose_base: Samples,
}

impl Reference {
    pub fn new(portrait: Portrait) -> Self {
        let ([across, down], tip) = (portrait.axes(), portrait.between(NOSE_TIP));
        let eye_row = (portrait.between(OUTER_EYES) - tip).y / across.length();
        let terms = |point: Point| {
            let Point { x: u, y: v } = (point - tip) * (1.0 / across.length());
            [1.0, u, v, u * u, u * v, v * v, u * u * u, relief(u, v, eye_row)]
        };
        let samples = |points: &[Point], texture: &Texture| Samples {
            terms: points.iter().map(|&point| terms(point)).collect(),
            values: points.iter().map(|&point| texture.at(point).0).collect(),
        };
        let [coarse, fine] = [COARSE, FINE].map(|radius| Texture::new(&portrait.levels, radius));

        // From the brows to the lips, narrowing like a face so that no background is in it.
        let inner = grid(32).map(|at| Point::new(0.55 * at.x, 0.425 + 0.725 * at.y));
        let inner = inner.filter(|at| at.x.abs() <= 0.55 - 0.2 * (at.y - 0.3).max(0.0));
        let origin = portrait.between(OUTER_EYES);
        let inner: Vec<_> = inner.map(|at| origin + across * at.x + down * at.y).collect();
        let disc = |centre: Point, radius: f32| {
            let inside = grid(14).filter(|at| at.length() <= 1.0);
            samples(
                &inside.map(|at| centre + at * (radius * across.length())).collect::<Vec<_>>(),
                &fine,
            )
        };
        Self {
            surface: SURFACE.map(|point| terms(portrait.mesh[point])),
            coarse: samples(&inner, &coarse),
            fine: samples(&inner, &fine),
            eyes: [0, 1]
                .map(|eye| disc(portrait.between([OUTER_EYES[eye], INNER_EYES[eye]]), 0.14)),
            mouth: disc(portrait.between(LIP_GAP) + down * 0.15, 0.22),
            nose: disc(tip, 0.25),
            nose_base: disc(portrait.mesh[NOSE_BASE] - down * 0.1, 0.2),
            portrait,
        }
    }

    pub fn compare(&self, other: &Portrait) -> Comparison {
        let [coarse, fine] = [COARSE, FINE].map(|radius| Texture::new(&other.levels, radius));
        let span = self.portrait.axes()[0].length();
        let fit = |motion: &Motion| self.fine.correlation(motion, &fine);
        let better = |one, other| if fit(&one) >= fit(&other) { one } else { other };
        let refined = |mut motion, count, steps| {
            self.fine.refine(&mut motion, &fine, count, steps);
            motion
        };
        let start = |count, parallax: f32| {
            let mut motion = self.follow_landmarks(other, count);
            motion.0[SHEET].x = parallax * span;
            self.coarse.refine(&mut motion, &coarse, QUADRATIC, 6);
            motion
        };
        let [flat, bent] = [AFFINE, QUADRATIC].map(|count| refined(start(count, 0.0), SHEET, 6));
        let turn = (other.pose.yaw - self.portrait.pose.yaw).to_radians().sin();
        let sheet = better(flat, bent);
        let head = better(refined(sheet, TERMS, 6), refined(start(QUADRATIC, turn), TERMS, 8));
        // A sheet that was missed from a poor start could pass for a head, so it also starts from the head.
        let mut flattened = head;
        flattened.0[SHEET] = Point::default();
        let sheet = better(sheet, refined(flattened, SHEET, 6));

        let change = |part: &Samples, motion: &Motion| 1.0 - part.correlation(motion, &fine);
        let [across, down] = [1, 2].map(|term| sheet.0[term] * span.recip());
        Comparison {
            sheet_fit: fit(&sheet),
            head_fit: fit(&head),
            shear: (across.y + down.x).abs(),
            width: across.x,
            height: down.y,
            parallax: head.0[SHEET].x / span,
            nose_misfit: change(&self.nose, &sheet),
            nose_gain: 1.0 - change(&self.nose, &head) / change(&self.nose, &sheet),
            eye_change: change(&self.eyes[0], &sheet).min(change(&self.eyes[1], &sheet)),
            mouth_change: change(&self.mouth, &sheet),
            nose_change: change(&self.nose_base, &sheet),
        }
    }

    /// The motion of `count` terms that takes this mesh nearest to the other.
    fn follow_landmarks(&self, other: &Portrait, count: usize) -> Motion {
        // Long directions make the damping negligible here.
        let axes = [Point::new(100.0, 0.0), Point::new(0.0, 100.0)];
        let equations =
            self.surface.iter().zip(SURFACE).flat_map(|(terms, point)| {
                axes.map(|axis| (terms, axis, axis.dot(other.mesh[point])))
            });
        let mut motion = Motion::default();
        motion.step(count, &equations.collect::<Vec<_>>());
        motion
    }
}

/// How far a usual face stands out of its smooth surface: the nose and the lips do, and the eyes lie behind it.
fn relief(u: f32, v: f32, eye_row: f32) -> f32 {
    let bell = |x: f32, y: f32| (-x * x - y * y).exp();
    let nose = bell(u / 0.16, v / if v > 0.0 { 0.13 } else { 0.28 });
    let (lips, sockets) =
        (bell(u / 0.3, (v - 0.35) / 0.2), bell((u.abs() - 0.28) / 0.2, (v - eye_row) / 0.15));
    0.22 * nose + 0.06 * lips - 0.07 * sockets
}

/// `side` by `side` points from -1 to 1.
fn grid(side: usize) -> impl Iterator<Item = Point> {
    let at = move |index: usize| 2.0 * index as f32 / (side - 1) as f32 - 1.0;
    (0..side * side).map(move |index| Point::new(at(index % side), at(index / side)))
}
