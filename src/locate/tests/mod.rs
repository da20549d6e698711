mod stand_ins;

use super::*;
use stand_ins::{Disc, face, locator, scene};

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
fn a_group_is_found_once_each_and_largest_first_and_a_decoy_is_unfitted() {
    let discs = [
        face(150.0, 150.0, 200.0, 0.0),
        face(320.0, 360.0, 90.0, -20.0),
        face(384.0, 96.0, 50.0, 10.0),
        face(610.0, 450.0, 33.0, 0.0),
    ];
    let decoy = Disc { is_decoy: true, ..face(520.0, 250.0, 100.0, 0.0) };
    let ((mut locator, _), image) = (locator(), scene(640, 480, &[&discs[..], &[decoy]].concat()));
    assert_finds(&locator.find_fitted(&image, PHOTO_MIN_FACE).unwrap(), &discs);
    assert_finds(&locator.find(&image, 0.25).unwrap(), &discs[..1]);
    let mut all = locator.find(&image, PHOTO_MIN_FACE).unwrap();
    let unfitted = all.remove(1).detection;
    assert!(
        unfitted.quality.is_unfitted()
            && (unfitted.bounds.centre() - decoy.region.centre).length() < 10.0
    );
    assert_finds(&all, &discs);
}

#[test]
fn a_portrait_needs_no_tile_and_a_lone_small_face_gets_one() {
    let ((mut locator, runs), large) = (locator(), face(400.0, 200.0, 180.0, 0.0));
    for (discs, expected) in [(&[large][..], 1), (&[large, face(40.0, 440.0, 34.0, 0.0)], 2)] {
        assert_finds(&locator.find(&scene(640, 480, discs), PHOTO_MIN_FACE).unwrap(), discs);
        assert_eq!(runs()[1], expected);
    }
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
    locator.far = None;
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
            let views = Plan::new(width, height, min_face, Reach::BLAZEFACE).upright();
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
    let (moved, other) =
        ([face(161.0, 120.0, 100.0, 0.0)], [Disc { spot: 0.24, ..face(161.0, 120.0, 100.0, 0.0) }]);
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
        assert!(followed == locator.find(&next, VIDEO_MIN_FACE), "at {time} ms");
    }
}
