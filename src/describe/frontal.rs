//! The frontal view: a face bent onto an average one, so that pose and expression matter less.

use super::average_face::ANCHORS;
use crate::image::{Image, Plane, Point, Size};
use crate::locate::landmark::{NOSE_BRIDGE, TEMPLES};
use crate::locate::{Face, Template};
use crate::math::{Matrix, vector};
use wide::{f32x4, i32x4};

/// The side of an aligned crop, and its pixels to one pixel of the 112x112 template.
pub const CROP_SIDE: usize = 160;
const SCALE: f32 = 1.25;
/// Where the anchors' origin lies in the template, in the crop, and in the frontal view.
const TEMPLATE_ORIGIN: Point = Point::new(56.5, 64.5);
const CROP_ORIGIN: Point = Point::new(80.0, 73.0);
const VIEW_ORIGIN: Point = Point::new(61.0, 56.0);
/// From the forehead to the chin, with a pixel to spare on each side.
const VIEW_SIDE: usize = 122;
/// The warp is computed at every fourth pixel, and interpolated between.
const NODES: usize = VIEW_SIDE.div_ceil(4) + 1;
/// Within about this many pixels of an anchor, the warp follows that anchor alone.
const REACH: f32 = 5.0;

/// A face turned upright and scaled, with all that the descriptors need of its mesh.
#[derive(Debug, Clone)]
pub struct Aligned {
    /// Grey, `CROP_SIDE` pixels square.
    pub(super) crop: Plane,
    /// Each anchor and then its twin, in the crop's pixels.
    pub(super) anchors: Vec<Point>,
    /// How much the person's right half counts, from 0 to 1: more when it faces the camera.
    pub(super) right_share: f32,
}

impl Aligned {
    /// Cuts the face out of its image.
    pub fn new(image: &Image, face: &Face) -> Self {
        let corner = TEMPLATE_ORIGIN * SCALE - CROP_ORIGIN;
        let template =
            Template::ARCFACE.scaled(SCALE).cropped(corner.x, corner.y, CROP_SIDE, CROP_SIDE);
        let window = face.window(&template);
        let to_crop = window.to_image.inverse();
        let point = |index: usize| to_crop.apply(face.mesh.get(index).copied().unwrap_or_default());
        let [right, left] = TEMPLES.map(|temple| (point(temple) - point(NOSE_BRIDGE)).length());
        Self {
            crop: Plane::new(window.grey(image), CROP_SIDE),
            anchors: ANCHORS.iter().flat_map(|anchor| [anchor.0, anchor.1].map(point)).collect(),
            right_share: (right / (right + left)).clamp(0.05, 0.95),
        }
    }

    /// The anchors of an average face, in a crop's pixels.
    pub(super) fn average_anchors() -> Vec<Point> {
        let pair = |&(_, _, x, y): &_| [-1.0, 1.0].map(|side: f32| Point::new(side * x, y));
        ANCHORS.iter().flat_map(pair).map(|point| point * SCALE + CROP_ORIGIN).collect()
    }
}

/// Makes frontal views by moving least squares (Schaefer, McPhail and Warren 2006): each place
/// gets the affine map that best fits the anchors near it.
#[derive(Debug, Clone)]
pub struct Frontal {
    /// `nodes x anchors`. A node's place in the crop is this mix of the anchors' places.
    mixes: Matrix,
}

impl Frontal {
    pub fn new() -> Self {
        let anchors = Aligned::average_anchors();
        let mut mixes = Matrix::zeros(NODES * NODES, anchors.len());
        for (node, mix) in mixes.iter_mut().enumerate() {
            let pixel = |index: usize| (4 * index) as f32 + 0.5;
            let place = Point::new(pixel(node % NODES), pixel(node / NODES));
            mix_anchors(&anchors, place - VIEW_ORIGIN + CROP_ORIGIN, mix);
        }
        Self { mixes }
    }

    /// The frontal view, which is square.
    pub fn view(&self, face: &Aligned) -> Plane {
        let nodes = |axis: fn(&Point) -> f32| {
            self.mixes.times_vector(&face.anchors.iter().map(axis).collect::<Vec<_>>())
        };
        let (xs, ys) = (nodes(|point| point.x), nodes(|point| point.y));
        let steps = f32x4::from_array([0.0, 0.25, 0.5, 0.75]);
        let mut levels = Vec::with_capacity(VIEW_SIDE * VIEW_SIDE + 4);
        for row in 0..VIEW_SIDE {
            let line = |nodes: &[f32]| -> [f32; NODES] {
                let (near, down) = (&nodes[row / 4 * NODES..][..2 * NODES], (row % 4) as f32 / 4.0);
                std::array::from_fn(|i| near[i] + (near[i + NODES] - near[i]) * down)
            };
            let (x, y) = (line(&xs), line(&ys));
            for i in 0..NODES - 1 {
                let along = |at: &[f32; NODES]| steps * (at[i + 1] - at[i]) + at[i];
                levels.extend(sample(face.crop.values(), along(&x), along(&y)).to_array());
            }
            levels.truncate((row + 1) * VIEW_SIDE);
        }
        Plane::new(levels, VIEW_SIDE)
    }
}

/// The person's right half of a view and their left half mirrored, each `width` by `2 * width`
/// pixels with a `border` around it, after a Gaussian blur.
pub fn halves(view: &Plane, width: usize, border: usize, blur: f32) -> [Plane; 2] {
    let (side, kept) = (2 * (width + border), width + 2 * border);
    let whole = view.clone().resized(Size { width: side, height: side }).blurred(blur);
    let mut halves = [0, 1].map(|_| Vec::with_capacity(side * kept));
    for row in whole.values().chunks_exact(side) {
        halves[0].extend_from_slice(&row[..kept]);
        halves[1].extend(row[side - kept..].iter().rev());
    }
    halves.map(|half| Plane::new(half, kept))
}

/// Appends the square root of the mix of two halves' histograms, each scaled to sum to 1.
pub fn pool([right, left]: [&[f32]; 2], right_share: f32, out: &mut Vec<f32>) {
    let total = |counts: &[f32]| {
        let (fours, rest) = counts.as_chunks();
        let lanes: f32x4 = fours.iter().map(|&four| f32x4::from_array(four)).sum();
        lanes.reduce_add() + rest.iter().sum::<f32>() + 1e-6
    };
    let (of_right, of_left) = (right_share / total(right), (1.0 - right_share) / total(left));
    out.extend(right.iter().zip(left).map(|(r, l)| (r * of_right + l * of_left).sqrt()));
}

/// The weights, summing to 1, by which the anchors' mean is `place`.
fn mix_anchors(anchors: &[Point], place: Point, mix: &mut [f32]) {
    for (weight, &anchor) in mix.iter_mut().zip(anchors) {
        let nearness = ((anchor - place).dot(anchor - place) / (REACH * REACH) + 1.0).recip();
        *weight = nearness * nearness * nearness;
    }
    vector::scale(mix, mix.iter().sum::<f32>().recip());
    let weighted = || anchors.iter().zip(&*mix);
    let centre = weighted().fold(Point::default(), |sum, (&anchor, &by)| sum + anchor * by);
    let [xx, xy, yy] = weighted().fold([0.0; 3], |[xx, xy, yy], (&anchor, &by)| {
        let Point { x, y } = anchor - centre;
        [xx + by * x * x, xy + by * x * y, yy + by * y * y]
    });
    let Point { x, y } = (place - centre) * (xx * yy - xy * xy).recip();
    let slope = Point::new(yy * x - xy * y, xx * y - xy * x);
    for (weight, &anchor) in mix.iter_mut().zip(anchors) {
        *weight *= 1.0 + slope.dot(anchor - centre);
    }
}

/// Four bilinear samples of a crop, whose border repeats.
#[inline(always)]
fn sample(crop: &[f32], x: f32x4, y: f32x4) -> f32x4 {
    let split = |at: f32x4| {
        let at = at - 0.5;
        let before = at.trunc_int().max(i32x4::ZERO).min(i32x4::splat(CROP_SIDE as i32 - 2));
        (before, (at - before.round_float()).fast_max(f32x4::ZERO).fast_min(f32x4::ONE))
    };
    let ((left, across), (top, down)) = (split(x), split(y));
    let corners = (top * CROP_SIDE as i32 + left).to_array().map(|start| {
        let near = &crop[start as usize..][..CROP_SIDE + 2];
        f32x4::from_array([near[0], near[1], near[CROP_SIDE], near[CROP_SIDE + 1]])
    });
    let [a, b, c, d] = f32x4::transpose(corners);
    let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
    upper + (lower - upper) * down
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::portable_test;

    fn slope(Point { x, y }: Point) -> f32 {
        x + 0.5 * y
    }

    fn centre_of(pixel: usize, side: usize) -> Point {
        Point::new((pixel % side) as f32 + 0.5, (pixel / side) as f32 + 0.5)
    }

    fn on_slope(anchors: Vec<Point>) -> Aligned {
        let levels = (0..CROP_SIDE * CROP_SIDE).map(|i| slope(centre_of(i, CROP_SIDE)));
        Aligned { crop: Plane::new(levels.collect(), CROP_SIDE), anchors, right_share: 0.5 }
    }

    #[portable_test]
    fn an_affine_change_of_the_anchors_is_undone_everywhere() {
        let shear = |Point { x, y }| Point::new(0.8 * x + 0.1 * y + 5.0, 0.9 * y + 9.0);
        let face = on_slope(Aligned::average_anchors().into_iter().map(shear).collect());
        for (pixel, level) in Frontal::new().view(&face).values().iter().enumerate() {
            let place = centre_of(pixel, VIEW_SIDE) - VIEW_ORIGIN + CROP_ORIGIN;
            assert!((level - slope(shear(place))).abs() < 0.15, "pixel {pixel}");
        }
    }

    #[portable_test]
    fn moving_one_anchor_moves_its_surroundings_only() {
        let (frontal, mut anchors) = (Frontal::new(), Aligned::average_anchors());
        let before = frontal.view(&on_slope(anchors.clone()));
        let moved = 2 * ANCHORS.iter().position(|anchor| anchor.0 == 61).unwrap();
        let place = anchors[moved] - CROP_ORIGIN + VIEW_ORIGIN;
        anchors[moved].x += 4.0;
        let after = frontal.view(&on_slope(anchors));
        let change = |x: usize, y: usize| {
            after.values()[y * VIEW_SIDE + x] - before.values()[y * VIEW_SIDE + x]
        };
        assert!(change(place.x as usize, place.y as usize) > 2.5);
        assert!(change(80, 40).abs() < 0.02);
    }

    #[portable_test]
    fn anchors_that_are_not_finite_read_nothing_outside_the_crop() {
        for wild in [f32::NAN, f32::INFINITY, -1e30] {
            let view = Frontal::new().view(&on_slope(vec![Point::new(wild, wild); 96]));
            assert_eq!(view.values().len(), VIEW_SIDE * VIEW_SIDE);
        }
    }
}
