//! Made-up people at made-up places. Real faces are in tests/node/watch.test.mjs.

use std::sync::Arc;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};

use super::*;
use crate::describe::{Curve, CurveRow, Descriptor, RecognizerMethod};
use crate::gallery::{Gallery, Header, Reason, Rules};
use crate::image::Point;
use crate::locate::{BoundingBox, Detection, Keypoints, Pose, Quality, Template};
use crate::math::vector;

const LENGTH: usize = 200;
const SIDE: usize = 112;
const QUALITY: Quality =
    Quality { size: 100.0, sharpness: 1.0, exposure: 0.5, frontal: 1.0, flaws: Vec::new() };

/// One look at a person, with this much noise beside their own direction.
fn described(person: u64, take: u64, noise: f32) -> DescribedFace {
    let [mut own, mut chance] = [person, 1000 * (take + 1) + person].map(Random::seed_from_u64);
    let value = |_| own.random_range(-1.0..1.0f32) + noise * chance.random_range(-1.0..1.0f32);
    let mut values: Vec<f32> = (0..LENGTH).map(value).collect();
    vector::normalize(&mut values);
    let descriptor = Descriptor::new(&values).unwrap();
    DescribedFace {
        model: "test".into(),
        descriptor,
        caution: None,
        picture: None,
        quality: QUALITY,
    }
}

/// A camera before a row of places. Everybody has the same pixels, so only a look can tell them apart.
struct Room {
    gallery: Gallery,
    watch: Watch,
    people: Vec<u64>,
    noise: f32,
    frames: u64,
    looks: u64,
}

impl Eye for Room {
    fn look(&mut self, face: &Face, _: bool) -> Option<Look> {
        self.looks += 1;
        let person = self.people[face.detection.bounds.x as usize / SIDE];
        Some(Look { face: described(person, self.looks, self.noise), pick: None })
    }
}

impl Room {
    /// People 1 and 2 are enrolled under their numbers.
    fn new(noise: f32) -> Self {
        let row = CurveRow { samples: 1, thresholds: vec![0.7, 0.5, 0.4] };
        let curve = Some(Arc::new(Curve::new(vec![1e-2, 1e-4, 1e-6], vec![row]).unwrap()));
        let header = Header::new("test", LENGTH, RecognizerMethod::Neural);
        let mut gallery = Gallery::new(header, Rules { curve, ..Rules::default() }).unwrap();
        for person in [1, 2] {
            gallery.enroll(&person.to_string(), &[described(person, 9999, 0.6)]).unwrap();
        }
        Self { gallery, watch: Watch::default(), people: Vec::new(), noise, frames: 0, looks: 0 }
    }

    /// Shows so many frames, of which 0 is an empty place. With `jumps`, the pixels change in each.
    fn show(&mut self, people: &[u64], frames: usize, jumps: bool) -> Vec<Scene> {
        self.people = people.into();
        let face = |place: usize| {
            let (x, side) = ((place * SIDE) as f32, SIDE as f32);
            let keypoints =
                Keypoints::at(Template::ARCFACE.points.map(|at| at + Point::new(x, 0.0)));
            let bounds = BoundingBox { x, y: 0.0, width: 0.9 * side, height: side };
            let detection = Detection {
                bounds,
                score: 1.0,
                keypoints,
                pose: Pose::default(),
                quality: QUALITY,
            };
            Face { detection, mesh: Vec::new() }
        };
        let step = |_| {
            self.frames += 1;
            let mut random = Random::seed_from_u64(if jumps { self.frames } else { 0 });
            let levels = (0..2 * SIDE * SIDE).map(|_| random.random()).collect();
            let image = Image::new(levels, 2 * SIDE, SIDE).unwrap();
            let faces = (0..people.len()).filter(|&place| people[place] > 0).map(face).collect();
            let (mut watch, gallery) = (std::mem::take(&mut self.watch), self.gallery.clone());
            let time = 33.0 * self.frames as f64;
            let scene = watch.step(gallery.judge(None).unwrap(), time, &image, faces, self);
            self.watch = watch;
            scene
        };
        (0..frames).map(step).collect()
    }
}

fn names(scene: &Scene) -> Vec<(u32, Option<&str>)> {
    scene.tracks.iter().map(|track| (track.id, track.identity.name.as_deref())).collect()
}

fn events(scenes: &[Scene]) -> [usize; 3] {
    let count = |of: fn(&Scene) -> usize| scenes.iter().map(of).sum();
    [
        count(|scene| scene.entered.len()),
        count(|scene| scene.named.len()),
        count(|scene| scene.left.len()),
    ]
}

#[test]
fn a_still_visitor_is_named_once_and_seldom_described() {
    let mut room = Room::new(0.3);
    let scenes = room.show(&[1], 90, false);
    assert_eq!(scenes[0].tracks[0].identity.reason, Some(Reason::Unsure));
    assert!(scenes[2..].iter().all(|scene| names(scene) == [(1, Some("1"))]));
    assert_eq!(events(&scenes), [1, 1, 0]);
    assert!(room.looks < 16, "{}", room.looks);
}

#[test]
fn a_visit_outlasts_a_short_absence_and_not_a_long_one() {
    let mut room = Room::new(0.3);
    room.show(&[1], 5, false);
    assert_eq!(events(&room.show(&[], 40, false)), [0, 0, 0]);
    assert_eq!(names(&room.show(&[0, 1], 1, false)[0]), [(1, Some("1"))]);
    assert_eq!(events(&room.show(&[], 50, false)), [0, 0, 1]);
    assert_eq!(names(&room.show(&[1], 3, false)[2]), [(2, Some("1"))]);
}

#[test]
fn a_name_never_passes_to_whoever_takes_the_place() {
    for (gap, other) in [(0, 2), (0, 3), (5, 3)] {
        let mut room = Room::new(0.3);
        room.show(&[1], 5, false);
        room.show(&[], gap, false);
        let scenes = room.show(&[other], 60, true);
        assert!(scenes.iter().all(|scene| names(scene)[0].1 != Some("1")));
        assert_eq!(names(&scenes[5]), [(2, (other == 2).then_some("2"))]);
        assert_eq!(events(&scenes), [1, usize::from(other == 2), 1]);
    }
}

#[test]
fn a_change_that_the_pixels_hide_is_caught_by_the_next_look() {
    let mut room = Room::new(0.3);
    room.show(&[1], 5, false);
    assert!(room.show(&[3], 30, false)[8..].iter().all(|scene| names(scene)[0].1.is_none()));
}

#[test]
fn two_people_who_change_places_keep_their_own_visits() {
    let mut room = Room::new(0.3);
    room.show(&[1, 2], 5, false);
    let scenes = room.show(&[2, 1], 5, true);
    let left_of = |scene: &Scene| {
        scene.tracks.iter().find(|track| track.face.detection.bounds.x == 0.0).map(|track| track.id)
    };
    assert!(scenes.iter().all(|scene| left_of(scene) == Some(2)));
    assert_eq!(events(&scenes), [0, 0, 0]);
}

#[test]
fn one_name_is_on_one_face() {
    let last = Room::new(0.3).show(&[1, 1], 20, false).pop().unwrap();
    assert_eq!(names(&last), [(1, Some("1")), (2, None)]);
    assert_eq!(last.tracks[1].identity.reason, Some(Reason::SeenTwice));
}

#[test]
fn a_name_follows_the_gallery() {
    let mut room = Room::new(0.3);
    room.show(&[1, 3], 10, false);
    room.gallery.rename("1", "one").unwrap();
    room.gallery.enroll("3", &[described(3, 0, 0.3)]).unwrap();
    assert_eq!(names(&room.show(&[1, 3], 1, false)[0]), [(1, Some("one")), (2, Some("3"))]);
    room.gallery.forget("one");
    assert_eq!(names(&room.show(&[1, 3], 1, false)[0]), [(1, None), (2, Some("3"))]);
}

#[test]
fn all_the_searches_of_a_visit_share_one_rate() {
    let mut tries = Tries::default();
    let mut spend = |step: u64| {
        tries.spend(
            300.0 * step as f64,
            &described(step, 0, 0.0).descriptor,
            step.is_multiple_of(2),
        )
    };
    let spent: f64 = (0..2000).filter_map(&mut spend).sum();
    assert!((0.99..1.0).contains(&spent), "{spent}");
    assert_eq!(tries.spend(1e9, &described(1999, 0, 0.0).descriptor, true), None);
}
