use std::sync::Arc;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::*;
use crate::describe::{Crowd, Curve, CurveRow, DescribedFace};
use crate::locate::{Flaw, Quality};
use crate::{Clash, Image, portable_test};

const LENGTH: usize = 150;
/// The direction in which the made-up crowd lies.
const CROWDED: u64 = 555_555;

/// A mix of random directions, each given as (seed, weight).
pub(super) fn mix(parts: &[(u64, f32)]) -> DescribedFace {
    let mut values = vec![0.0; LENGTH];
    for &(seed, weight) in parts {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        values.iter_mut().for_each(|value| *value += weight * random.random_range(-1.0..1.0));
    }
    vector::normalize(&mut values);
    let flaws = vec![Flaw::TooDark, Flaw::HalfLit];
    DescribedFace {
        model: "test".into(),
        descriptor: Descriptor::new(&values).unwrap(),
        caution: None,
        picture: Some(Image::new(vec![parts[0].0 as u8; 112 * 112 * 3], 112, 112).unwrap()),
        quality: Quality { size: 90.0, sharpness: 0.5, exposure: 0.1, frontal: 1.0, flaws },
    }
}

pub(super) fn take(person: u64, take: u64) -> DescribedFace {
    mix(&[(person, 1.0), (1_000_000 + 100 * person + take, 0.5)])
}

fn curve() -> Curve {
    let centre = |seed| mix(&[(CROWDED, 1.0), (seed, 0.3)]).descriptor.to_vec();
    let centres: Vec<f32> = (900_000..900_008).flat_map(centre).collect();
    let crowd = Crowd::new(&centres, LENGTH, 1.0, 0.3, &[]).unwrap();
    let row = CurveRow { samples: 1, thresholds: vec![0.8, 0.7, 0.55] };
    Curve::new(vec![1e-2, 1e-4, 1e-7], vec![row]).unwrap().of("test", Some(crowd), Some(0.75))
}

pub(super) fn empty(keeps_pictures: bool) -> Gallery {
    let header = Header { keeps_pictures, ..Header::new("test", LENGTH, RecognizerMethod::Neural) };
    Gallery::new(header, Rules { curve: Some(Arc::new(curve())), ..Rules::default() }).unwrap()
}

fn gallery(people: u64) -> Gallery {
    let mut gallery = empty(false);
    (0..people)
        .for_each(|id| drop(gallery.enroll(&id.to_string(), &[take(id, 0), take(id, 1)]).unwrap()));
    gallery
}

fn identify(face: DescribedFace, gallery: &Gallery) -> Identity {
    gallery.identify(&[face]).unwrap().remove(0)
}

fn names(gallery: &Gallery) -> Vec<&str> {
    gallery.people().iter().map(|person| &*person.name).collect()
}

fn saved(gallery: &Gallery) -> SavedGallery {
    SavedGallery::from_bytes(&gallery.save().unwrap()).unwrap()
}

#[portable_test]
fn the_search_is_exact_after_every_kind_of_edit() {
    let mut gallery = gallery(700);
    assert!(gallery.forget("3") && !gallery.forget("3"));
    gallery.merge("8", "6").unwrap();
    gallery.rename("699", "last").unwrap();
    assert!(gallery.remove_sample(gallery.person("5").unwrap().samples[0].id));
    for probe in [take(6, 9), take(3, 9), take(5, 0), take(699, 9), take(9_999, 0)] {
        let distance = |person: &Person| probe.descriptor.distance(&person.mean());
        let mut all: Vec<_> = gallery.people().iter().map(|one| (one, distance(one))).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(gallery.nearest(&probe.descriptor, 5), all[..5]);
    }
    assert!(gallery.people().iter().all(|person| gallery.person(&person.name) == Ok(person)));
    assert_eq!(gallery.samples, 2 * 700 - 3);
}

#[portable_test]
fn known_people_are_named_under_a_threshold_that_tightens() {
    let found = [5, 10, 100, 500].map(|people| identify(take(2, 9), &gallery(people)));
    assert!(found.iter().all(|found| (found.name.as_deref(), found.reason) == (Some("2"), None)));
    let [few, ten, hundred, many] = found.map(|identity| identity.threshold);
    assert!(few == ten && ten > hundred && hundred > many);
}

#[portable_test]
fn doubt_gives_no_name_and_says_why() {
    let reason = |face, people| {
        let Identity { name, reason, .. } = identify(face, &gallery(people));
        reason.filter(|_| name.is_none())
    };
    assert_eq!(reason(mix(&[(0, 1.0), (1, 1.0)]), 3), Some(Reason::Ambiguous));
    assert_eq!(reason(take(777, 0), 3), Some(Reason::Stranger));
    assert_eq!(reason(take(0, 0), 0), Some(Reason::Stranger));

    let faces = gallery(2).identify(&[take(0, 8), take(0, 0), take(1, 8), take(0, 0)]).unwrap();
    let twice = (None, Some(Reason::SeenTwice));
    let answers: Vec<_> = faces.iter().map(|face| (face.name.as_deref(), face.reason)).collect();
    assert_eq!(answers, [twice, (Some("0"), None), (Some("1"), None), twice]);
}

#[portable_test]
fn strangers_who_lie_in_a_crowd_must_come_nearer() {
    let verdict = |shared| {
        let [one, other] = [1, 2].map(|person| mix(&[(shared, 1.0), (person, 0.9)]));
        empty(false).compare(&one, &other).unwrap()
    };
    let (crowded, alone) = (verdict(CROWDED), verdict(3));
    assert!((crowded.distance - alone.distance).abs() < 0.15);
    assert!(alone.is_match && alone.threshold == 0.7 && alone.stranger_rate < Some(1e-4));
    assert!(!crowded.is_match && crowded.threshold < 0.35 && crowded.stranger_rate > Some(1e-4));
}

#[portable_test]
fn a_template_decides_as_its_face_does_whatever_crowd_it_was_measured_in() {
    let mut face = mix(&[(CROWDED, 1.0), (1, 0.9)]);
    let (gallery, other) = (empty(false), take(1, 0));
    let expected = gallery.compare(&face, &other);
    let own = curve().crowd().unwrap().measure(&face.descriptor, &[]);
    for caution in [own, crate::describe::crowd::Caution { among: !own.among, amount: 0.0 }] {
        face.caution = Some(caution);
        let read = DescribedFace::from_template(&face.to_template().unwrap()).unwrap();
        assert_eq!(read, DescribedFace { picture: None, ..face.clone() });
        assert_eq!(gallery.compare(&read, &other), expected);
    }
    let foreign = DescribedFace { model: "other".into(), ..face };
    assert_eq!(gallery.compare(&foreign, &other).unwrap_err().code(), "bad-template");
}

#[portable_test]
fn nonsense_matches_nobody() {
    for rate in [0.0, -1.0, 1.0, f64::NAN] {
        assert_eq!(empty(false).judge(Some(rate)).unwrap_err().code(), "bad-option");
    }
    let header = || Header::new("test", LENGTH, RecognizerMethod::Neural);
    assert!(
        Gallery::new(header(), Rules { threshold: Some(f32::NAN), ..Rules::default() }).is_err()
    );
    assert!(Gallery::new(header(), Rules::default()).unwrap().judge(None).is_err());
    for values in [&[][..], &[0.0; 4], &[f32::NAN, 1.0], &[3.0, 4.0]] {
        assert!(Descriptor::new(values).is_err());
    }
    let mut opposed = empty(false);
    let (change, _) =
        opposed.plan_enrolment("a", &[mix(&[(1, 1.0)]), mix(&[(1, -1.0)])], true).unwrap();
    opposed.apply(change);
    assert!(!opposed.verify("a", &take(1, 0)).unwrap().is_match);
}

#[portable_test]
fn an_enrolment_of_two_people_changes_nothing() {
    let mut gallery = gallery(1);
    let before = gallery.save();
    let odd = |gallery: &mut Gallery, name, faces: &[_]| match gallery.enroll(name, faces) {
        Err(Error::MixedPeople { images, .. }) => images,
        other => panic!("{other:?}"),
    };
    assert_eq!(odd(&mut gallery, "0", &[take(5, 0)]), [0]);
    assert_eq!(odd(&mut gallery, "0", &[take(5, 0), take(0, 4), take(5, 1)]), [0, 2]);
    assert_eq!(odd(&mut gallery, "new", &[take(6, 0), take(5, 0), take(5, 1)]), [0]);
    let halves = [0, 1, 2].map(|n| [take(5, n), take(6, n)]).concat();
    assert!(
        [[0, 2, 4], [1, 3, 5]].contains(&odd(&mut gallery, "new", &halves).try_into().unwrap())
    );
    assert_eq!(gallery.save(), before);
    assert_eq!(gallery.enroll("0", &[take(0, 1), take(0, 2), take(0, 2)]).unwrap().added, 1);
}

#[portable_test]
fn edits_keep_ids_places_and_data() {
    let mut gallery = gallery(4);
    let [first, third] = [0, 2].map(|place| gallery.people()[place].clone());
    gallery.set_data("0", Some("kept")).unwrap();
    gallery.rename("0", "zero").unwrap();
    assert_eq!((names(&gallery), gallery.people()[0].id), (vec!["zero", "1", "2", "3"], first.id));
    assert_eq!(gallery.rename("zero", "1").unwrap_err().code(), "bad-option");
    assert_eq!(gallery.merge("1", "1").unwrap_err().code(), "bad-option");
    assert_eq!(gallery.set_data("0", None), Err(Error::UnknownName { name: "0".into() }));

    gallery.merge("2", "zero").unwrap();
    let samples = [third.samples, first.samples].concat();
    let merged = Person { id: third.id, name: "2".into(), data: Some("kept".into()), samples };
    assert_eq!((names(&gallery), &gallery.people()[1]), (vec!["1", "2", "3"], &merged));
    for sample in gallery.person("1").unwrap().samples.clone() {
        assert!(gallery.remove_sample(sample.id) && !gallery.remove_sample(sample.id));
    }
    assert_eq!(names(&gallery), ["2", "3"]);
}

#[portable_test]
fn an_import_reports_clashes_until_they_are_settled() {
    let (mut here, mut there) = (gallery(3), empty(false));
    for (name, person) in [("0", 0), ("1", 11), ("two", 2), ("new", 12)] {
        there.enroll(name, &[take(person, 5)]).unwrap();
    }
    let before = here.save();
    let clash = |name: &str, other: Option<&str>| Clash {
        name: name.into(),
        enrolled_as: other.map(Into::into),
    };
    let refusal = here.import(saved(&there), &ImportOptions::default());
    assert_eq!(refusal, Err(Error::Clashes(vec![clash("1", None), clash("two", Some("2"))])));
    assert_eq!(here.save(), before);

    let rename = [("1", "eleven"), ("two", "2")].map(|(from, to)| (from.into(), to.into())).into();
    here.import(saved(&there), &ImportOptions { rename, force: false }).unwrap();
    let counts: Vec<_> = here.people().iter().map(|person| person.samples.len()).collect();
    assert_eq!((names(&here), counts), (vec!["0", "1", "2", "eleven", "new"], vec![3, 2, 3, 1, 1]));
}

#[portable_test]
fn a_backup_follows_a_rename_and_a_copy_gets_ids_of_its_own() {
    let mut gallery = gallery(1);
    let backup = saved(&gallery);
    gallery.rename("0", "zero").unwrap();
    gallery.import(backup.clone(), &ImportOptions::default()).unwrap();
    assert_eq!((names(&gallery), gallery.samples), (vec!["zero"], 2));

    let rename = vec![("0".into(), "copy".into())];
    gallery.import(backup, &ImportOptions { rename, force: false }).unwrap();
    let [one, copy] = gallery.people() else { panic!() };
    assert!(one.id != copy.id && one.samples[0].id != copy.samples[0].id);
}

#[portable_test]
fn pictures_are_kept_only_where_that_was_asked_for() {
    let (mut keeping, mut plain) = (empty(true), empty(false));
    keeping.enroll("a", &[take(7, 0)]).unwrap();
    plain.enroll("b", &[take(8, 0)]).unwrap();
    assert_eq!(saved(&keeping).people[0].samples[0].picture, take(7, 0).picture);
    plain.import(saved(&keeping), &ImportOptions::default()).unwrap();
    assert!(plain.people().iter().all(|person| person.samples[0].picture.is_none()));
}

#[portable_test]
fn a_saved_gallery_opens_whole_or_not_at_all() {
    let mut gallery = gallery(2);
    gallery.set_data("1", Some("[1]")).unwrap();
    assert_eq!(
        saved(&gallery),
        SavedGallery { header: gallery.header.clone(), people: gallery.people.clone() }
    );
    let bytes = gallery.save().unwrap();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        assert_eq!(SavedGallery::from_bytes(&changed).unwrap_err().code(), "bad-gallery");
        assert_eq!(SavedGallery::from_bytes(&bytes[..at]).unwrap_err().code(), "bad-gallery");
    }
    let spoilers: [fn(&mut Person); 4] = [
        |person| person.samples.clear(),
        |person| person.name = " ".into(),
        |person| person.name = "0".into(),
        |person| person.samples[0].descriptor = Descriptor::new(&[0.6, 0.8]).unwrap(),
    ];
    for spoil in spoilers {
        let mut unsound = gallery.clone();
        spoil(&mut unsound.people[1]);
        assert_eq!(
            SavedGallery::from_bytes(&unsound.save().unwrap()).unwrap_err().code(),
            "bad-gallery"
        );
    }
}
