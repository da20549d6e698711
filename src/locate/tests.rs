//! The pipeline on stand-in networks, to which a face is a red disc with a green spot at its top.

use std::cell::Cell;
use std::rc::Rc;

use super::detector::VALUES_PER_ANCHOR;
use super::region::Region;
use super::*;
use crate::image::{Point, Similarity};
use crate::net::Outputs;

/// A disc that is blue as well fools the detector but not the mesh.
#[derive(Clone, Copy)]
struct Disc {
    region: Region,
    is_decoy: bool,
}

fn face(x: f32, y: f32, side: f32, degrees: f32) -> Disc {
    Disc {
        region: Region { centre: Point::new(x, y), side, angle: degrees.to_radians() },
        is_decoy: false,
    }
}

fn scene(width: usize, height: usize, discs: &[Disc]) -> Image {
    let mut data = vec![0; width * height * 3];
    for Disc { region, is_decoy } in discs {
        let spot = Similarity::new(region.side, region.angle, Point::default(), region.centre)
            .apply(Point::new(0.0, -0.25));
        for (i, pixel) in data.as_chunks_mut().0.iter_mut().enumerate() {
            let at = Point::new((i % width) as f32 + 0.5, (i / width) as f32 + 0.5);
            if (at - region.centre).length() < 0.5 * region.side {
                let is_spot = (at - spot).length() < 0.15 * region.side;
                *pixel = [true, is_spot, *is_decoy].map(|on| 255 * u8::from(on));
            }
        }
    }
    Image::new(data, width, height).unwrap()
}

/// The discs in a network's input that its edge does not cut.
fn discs_in(input: &[f32], side: usize, black: f32) -> Vec<Disc> {
    let level = |i: usize, color: usize| (input[3 * i + color] - black) / (1.0 - black);
    let mut unseen: Vec<_> = (0..side * side).map(|i| level(i, 0) > 0.5).collect();
    let mut discs = Vec::new();
    while let Some(first) = unseen.iter().position(|&is_red| is_red) {
        let (mut pixels, mut next) = (Vec::new(), vec![first]);
        while let Some(i) = next.pop() {
            if unseen.get_mut(i).is_some_and(std::mem::take) {
                pixels.push(i);
                next.extend([i + 1, i + side, i.wrapping_sub(1), i.wrapping_sub(side)]);
            }
        }
        let points: Vec<_> = pixels
            .iter()
            .map(|i| Point::new((i % side) as f32 + 0.5, (i / side) as f32 + 0.5))
            .collect();
        let (centre, (low, high)) = (Point::mean(&points), Point::bounds(points.clone()));
        let up = pixels
            .iter()
            .zip(&points)
            .fold(Point::default(), |sum, (&i, &at)| sum + (at - centre) * level(i, 1));
        let region = Region {
            centre,
            side: (pixels.len() as f32 / std::f32::consts::FRAC_PI_4).sqrt(),
            angle: up.x.atan2(-up.y),
        };
        if low.x.min(low.y) > 1.0 && high.x.max(high.y) < side as f32 - 1.0 {
            discs.push(Disc { region, is_decoy: level(pixels[pixels.len() / 2], 2) > 0.5 });
        }
    }
    discs
}

struct StandIn {
    /// The mesh has none.
    range: Option<Range>,
    input: Vec<f32>,
    outputs: [Vec<f32>; 2],
    runs: Rc<Cell<usize>>,
}

impl StandIn {
    /// Sees discs that are large enough and nearly upright, each with two anchors.
    fn detect(&self, range: Range) -> [Vec<f32>; 2] {
        let anchors = range.anchors();
        let (mut values, mut logits) =
            (vec![0.0; VALUES_PER_ANCHOR * anchors.len()], vec![-9.0; anchors.len()]);
        let smallest = if range == Range::Short { 22.0 } else { 13.0 };
        let regions = discs_in(&self.input, range.side(), -1.0).into_iter().map(|disc| disc.region);
        let seen = regions.filter(|region| region.side > smallest && region.angle.abs() < 0.9);
        for (anchor, Region { centre, side, angle }) in
            seen.flat_map(|region| [region; 2]).enumerate()
        {
            let Point { x, y } = centre - anchors[anchor];
            values[anchor * VALUES_PER_ANCHOR..][..8].copy_from_slice(&[
                x,
                y,
                side,
                side,
                0.0,
                0.0,
                angle.cos(),
                angle.sin(),
            ]);
            logits[anchor] = 2.0;
        }
        [values, logits]
    }

    /// Puts the points on a circle around the disc nearest the middle, with the eyes level on it.
    fn mesh(&self) -> [Vec<f32>; 2] {
        let off_centre = |disc: &Disc| (disc.region.centre - Point::new(96.0, 96.0)).length();
        let disc = discs_in(&self.input, mesh::INPUT_SIDE, 0.0)
            .into_iter()
            .find(|disc| off_centre(disc) < 40.0);
        let Disc { region, is_decoy } =
            disc.unwrap_or(Disc { is_decoy: true, ..face(96.0, 96.0, 128.0, 0.0) });
        let place =
            Similarity::new(0.5 * region.side, region.angle, Point::default(), region.centre);
        let point = |index: usize| match index {
            33 | 133 => Point::new(-0.5, -0.2),
            263 | 362 => Point::new(0.5, -0.2),
            _ => Point::new((index as f32).cos(), (index as f32).sin()),
        };
        let points = (0..MESH_POINTS).map(|index| place.apply(point(index)));
        [
            points.flat_map(|Point { x, y }| [x, y, 0.0]).collect(),
            vec![if is_decoy { -8.0 } else { 20.0 }],
        ]
    }
}

impl Infer for StandIn {
    fn input(&mut self) -> &mut [f32] {
        &mut self.input
    }

    fn run(&mut self) -> Outputs<'_> {
        self.runs.set(self.runs.get() + 1);
        self.outputs = self.range.map_or_else(|| self.mesh(), |range| self.detect(range));
        Outputs(&self.outputs)
    }
}

/// A locator, and a function that gives the runs of short range, full range and mesh since it was last called.
fn locator() -> (Locator, impl Fn() -> [usize; 3]) {
    let runs: [Rc<Cell<usize>>; 3] = Default::default();
    let network = |range: Option<Range>, runs: &Rc<_>| {
        let input = vec![0.0; 3 * range.map_or(mesh::INPUT_SIDE, Range::side).pow(2)];
        Box::new(StandIn { range, input, outputs: Default::default(), runs: Rc::clone(runs) })
    };
    let detector = |range, runs| Detector::new(network(Some(range), runs), range);
    let locator = Locator {
        short_range: detector(Range::Short, &runs[0]),
        full_range: Some(detector(Range::Full, &runs[1])),
        mesher: Mesher(network(None, &runs[2])),
        kernels: Kernels::portable(),
    };
    (locator, move || runs.each_ref().map(|count| count.take()))
}

fn assert_finds(faces: &[Face], discs: &[Disc]) {
    assert_eq!(faces.len(), discs.len());
    for (Face { detection, .. }, disc) in faces.iter().zip(discs) {
        let (centre, side, angle) =
            (detection.bounds.centre(), detection.quality.size, detection.pose.roll.to_radians());
        assert!(disc.region.difference(&Region { centre, side, angle }) < 0.04, "{detection:?}");
    }
}

#[test]
fn one_large_face_costs_one_detector_pass_and_one_mesh() {
    let ((mut locator, runs), discs) = (locator(), [face(400.0, 200.0, 180.0, 25.0)]);
    assert_finds(&locator.find(&scene(640, 480, &discs), 0.2).unwrap(), &discs);
    assert_eq!(runs(), [1, 0, 1]);
}

#[test]
fn a_group_is_found_once_each_and_largest_first_and_a_decoy_is_not() {
    let discs = [
        face(150.0, 150.0, 200.0, 0.0),
        face(320.0, 360.0, 90.0, -20.0),
        face(384.0, 96.0, 50.0, 10.0),
        face(610.0, 450.0, 33.0, 0.0),
    ];
    let decoy = Disc { is_decoy: true, ..face(520.0, 250.0, 100.0, 0.0) };
    let ((mut locator, _), image) = (locator(), scene(640, 480, &[&discs[..], &[decoy]].concat()));
    assert_finds(&locator.find(&image, PHOTO_MIN_FACE).unwrap(), &discs);
    assert_finds(&locator.find(&image, 0.25).unwrap(), &discs[..1]);
}

#[test]
fn sideways_and_upside_down_groups_are_found() {
    for degrees in [90.0, -100.0, 175.0] {
        let discs = [face(150.0, 150.0, 80.0, degrees), face(500.0, 400.0, 34.0, degrees)];
        assert_finds(&locator().0.find(&scene(640, 480, &discs), PHOTO_MIN_FACE).unwrap(), &discs);
    }
}

#[test]
fn small_images_and_video_pay_only_for_what_they_can_use() {
    let ((mut locator, runs), discs) = (locator(), [face(46.0, 56.0, 80.0, 0.0)]);
    for (width, height, expected) in [(92, 112, [1, 0, 1]), (192, 192, [1, 1, 1])] {
        assert_finds(&locator.find(&scene(width, height, &discs), PHOTO_MIN_FACE).unwrap(), &discs);
        assert_eq!(runs(), expected);
    }
    locator.full_range = None;
    assert!(!locator.lacks_full_range(1920, 1080, VIDEO_MIN_FACE));
    assert_eq!(
        locator.find(&scene(640, 480, &[]), PHOTO_MIN_FACE).unwrap_err().code(),
        "bad-model"
    );
}

#[test]
fn a_face_of_any_wanted_size_is_whole_and_within_reach_in_some_view() {
    for (width, height) in [(640, 480), (480, 640), (1920, 1080), (1000, 1000), (5000, 400)] {
        for min_face in [0.01, 0.03, 0.05, 0.1, 0.15, 0.18, 0.3] {
            let views = Plan::new(width, height, min_face).upright();
            let (width, height) = (width as f32, height as f32);
            for step in 0..4000 {
                let share = |stride: f32| (step as f32 * stride).fract();
                let side = (min_face * width.max(height)).max(24.0) * 20f32.powf(share(0.618));
                let place = |length: f32, stride| 0.5 * side + share(stride) * (length - side);
                let centre = Point::new(place(width, 0.755), place(height, 0.57));
                let sees = |view: &views::View| {
                    let (apart, reach) = (
                        centre - view.region.centre,
                        if view.range == Range::Short { 0.18 } else { 0.075 },
                    );
                    apart.x.abs().max(apart.y.abs()) + 0.35 * side <= 0.5 * view.region.side
                        && side >= reach * view.region.side
                };
                assert!(
                    side > width.min(height) || views.iter().any(sees),
                    "{width}x{height} {min_face} {side} {centre:?}"
                );
            }
        }
    }
}

#[test]
fn bad_options_and_odd_images_are_handled() {
    let (mut locator, _) = locator();
    for min_face in [0.0, -1.0, 1.5, f32::NAN] {
        assert_eq!(locator.find(&scene(8, 8, &[]), min_face).unwrap_err().code(), "bad-option");
    }
    for (width, height, min_face) in [(1, 1, 0.05), (3000, 1, 0.05), (2, 300, 1e-30), (64, 64, 1.0)]
    {
        assert_eq!(locator.find(&scene(width, height, &[]), min_face).unwrap(), []);
    }
    assert_eq!(
        Locator::new(b"<html>", b"", Kernels::portable()).err().unwrap().code(),
        "bad-model"
    );
}

#[test]
fn a_moving_face_is_followed_with_few_detector_passes() {
    let ((mut locator, runs), mut tracker) = (locator(), Tracker::default());
    for frame in 0..36 {
        let discs = [face(80.0 + 2.0 * frame as f32, 120.0, 100.0, frame as f32)];
        let faces = locator.follow(
            &scene(320, 240, &discs),
            VIDEO_MIN_FACE,
            &mut tracker,
            33.0 * f64::from(frame),
        );
        assert_finds(&faces.unwrap(), &discs);
    }
    let [short, full, mesh] = runs();
    assert!(short <= 12 && full == 0 && mesh == 36, "{short} {full} {mesh}");
}

#[test]
fn a_newcomer_is_noticed_within_half_a_second_at_any_frame_rate() {
    let discs = [face(80.0, 120.0, 100.0, 0.0), face(285.0, 60.0, 48.0, 0.0)];
    let (alone, together) = (scene(320, 240, &discs[..1]), scene(320, 240, &discs));
    for (interval, arrival) in [(8.0, 3), (33.0, 1), (33.0, 7), (33.0, 12), (100.0, 2), (450.0, 2)]
    {
        let ((mut locator, _), mut tracker) = (locator(), Tracker::default());
        let mut faces = Vec::new();
        for frame in 0..arrival + (500.0 / interval) as usize {
            let image = if frame < arrival { &alone } else { &together };
            faces = locator
                .follow(image, VIDEO_MIN_FACE, &mut tracker, interval * frame as f64)
                .unwrap();
        }
        assert_finds(&faces, &discs);
    }
}

#[test]
fn after_a_cut_a_seek_or_a_new_size_a_frame_is_as_if_alone() {
    let first = scene(320, 240, &[face(160.0, 120.0, 100.0, 0.0)]);
    let (moved, other) = ([face(161.0, 120.0, 100.0, 0.0)], [face(160.0, 120.0, 84.0, 40.0)]);
    let (mut locator, _) = locator();
    for (next, time) in [
        (scene(320, 240, &other), 1033.0),
        (scene(320, 240, &[]), 1033.0),
        (scene(300, 240, &moved), 1033.0),
        (scene(320, 240, &moved), 0.0),
        (scene(320, 240, &moved), f64::NAN),
    ] {
        let mut tracker = Tracker::default();
        locator.follow(&first, VIDEO_MIN_FACE, &mut tracker, 1000.0).unwrap();
        let followed = locator.follow(&next, VIDEO_MIN_FACE, &mut tracker, time);
        assert_eq!(followed, locator.find(&next, VIDEO_MIN_FACE));
    }
}
