use super::*;
use crate::describe::{Curve, CurveRow};
use crate::math::vector;
use crate::portable_test;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const LENGTH: usize = 150;

fn header() -> Header {
    Header {
        model: "test".into(),
        length: LENGTH,
        method: RecognizerMethod::FisherLbp,
        classifier: ClassifierOptions::default(),
    }
}

/// A mix of random directions, each given as (seed, weight).
fn mix(parts: &[(u64, f32)]) -> Descriptor {
    let mut values = vec![0.0; LENGTH];
    for &(seed, weight) in parts {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        values.iter_mut().for_each(|value| *value += weight * random.random_range(-1.0..1.0));
    }
    vector::normalize(&mut values);
    Descriptor::new(&values).unwrap()
}

fn take(person: u64, take: u64) -> Descriptor {
    mix(&[(person, 1.0), (1_000_000 + 100 * person + take, 0.5)])
}

fn person(name: &str, descriptors: impl IntoIterator<Item = Descriptor>) -> Person {
    let samples =
        descriptors.into_iter().map(|descriptor| Sample { descriptor, crop: None }).collect();
    Person { name: name.into(), samples }
}

fn batch(people: Vec<Person>) -> Batch {
    Batch { header: header(), people }
}

fn gallery(people: u64) -> Gallery {
    let mut gallery = Gallery::new(header());
    gallery
        .add(batch(
            (0..people).map(|id| person(&id.to_string(), [take(id, 0), take(id, 1)])).collect(),
        ))
        .unwrap();
    gallery
}

fn thresholds() -> Thresholds {
    let row = CurveRow { samples: 1, thresholds: vec![0.7, 0.55] };
    Thresholds::Calibrated(Curve::new(vec![1e-4, 1e-7], vec![row]).unwrap())
}

fn identify(probe: &Descriptor, gallery: &Gallery, ranking: Option<&[usize]>) -> Identity {
    Policy { thresholds: &thresholds(), false_match_rate: 1e-4 }.identify(probe, gallery, ranking)
}

#[portable_test]
fn the_search_is_exact() {
    let mut gallery = gallery(700);
    assert!(gallery.forget("3") && !gallery.forget("3"));
    gallery.add(batch(vec![person("5", [take(6, 7)])])).unwrap();
    for probe in [take(6, 9), take(3, 9), take(699, 9), take(9_999, 0)] {
        let mut all: Vec<_> = gallery
            .people()
            .iter()
            .map(|person| probe.distance(&person.template()))
            .enumerate()
            .collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(gallery.nearest(&probe, 5), all[..5]);
    }
    assert_eq!(gallery.person("699").unwrap().name, "699");
}

#[portable_test]
fn known_people_are_named_under_a_threshold_that_tightens() {
    let found = [5, 10, 100, 500].map(|people| identify(&take(2, 9), &gallery(people), None));
    assert!(found.iter().all(|identity| identity.name.as_deref() == Some("2")));
    let [few, ten, hundred, many] = found.map(|identity| identity.threshold);
    assert!(few == ten && ten > hundred && hundred > many);
    assert_eq!(identify(&take(777, 0), &gallery(100), None).name, None);
}

#[portable_test]
fn doubt_gives_no_name() {
    let between = identify(&mix(&[(0, 1.0), (1, 1.0)]), &gallery(3), None);
    assert!(between.distance < between.threshold && between.name.is_none());
    assert_eq!(identify(&take(0, 9), &gallery(3), Some(&[1, 0, 2])).name, None);
    assert_eq!(identify(&take(0, 9), &gallery(3), Some(&[0, 2, 1])).name.as_deref(), Some("0"));
    assert_eq!(identify(&take(0, 0), &gallery(0), None).name, None);
}

#[portable_test]
fn a_name_goes_to_one_face_of_a_frame() {
    let mut faces = [take(0, 8), take(0, 0), take(1, 8), take(0, 0)]
        .map(|probe| identify(&probe, &gallery(2), None));
    Identity::keep_names_unique(&mut faces);
    assert_eq!(
        faces.each_ref().map(|face| face.name.as_deref()),
        [None, Some("0"), Some("1"), None]
    );
}

#[portable_test]
fn nonsense_matches_nobody() {
    let probe = take(0, 0);
    for false_match_rate in [0.0, -1.0, 1.0, f64::NAN] {
        assert!(
            !Policy { thresholds: &thresholds(), false_match_rate }
                .compare(&probe, [&probe])
                .is_match
        );
    }
    for (threshold, known) in [(f32::NAN, &[&probe][..]), (1.9, &[])] {
        let policy = Policy { thresholds: &Thresholds::Fixed(threshold), false_match_rate: 1e-4 };
        assert!(!policy.compare(&probe, known.iter().copied()).is_match);
    }
    for values in [&[][..], &[0.0; 4], &[f32::NAN, 1.0], &[3.0, 4.0]] {
        assert!(Descriptor::new(values).is_err());
    }
}

#[portable_test]
fn a_bad_batch_changes_nothing() {
    let mut gallery = gallery(2);
    let before = gallery.save();
    let good = || person("new", [take(9, 0)]);
    let short = Descriptor::new(&[0.6, 0.8]).unwrap();
    for bad in [person("empty", []), person("short", [short]), person(" ", [take(8, 0)]), good()] {
        assert_eq!(gallery.add(batch(vec![good(), bad])).unwrap_err().code(), "bad-gallery");
    }
    let other_model =
        Batch { header: Header { model: "other".into(), ..header() }, people: vec![good()] };
    assert_eq!(gallery.add(other_model).unwrap_err().code(), "bad-gallery");
    gallery.add(batch(vec![person("0", [take(0, 1), take(0, 1)])])).unwrap();
    assert_eq!(gallery.save(), before);
}

#[portable_test]
fn a_saved_gallery_opens_whole_or_not_at_all() {
    let bytes = gallery(2).save().unwrap();
    assert_eq!(Batch::load(&bytes).unwrap().people, gallery(2).people());
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        assert_eq!(Batch::load(&changed).unwrap_err().code(), "bad-gallery");
        assert_eq!(Batch::load(&bytes[..at]).unwrap_err().code(), "bad-gallery");
    }
}

#[portable_test]
fn blur_on_both_sides_tightens_the_threshold() {
    let threshold = |probe_blurred, known_blurred| {
        let (mut probe, mut known) = (take(0, 0), take(0, 1));
        (probe.blurred, known.blurred) = (probe_blurred, known_blurred);
        let saved = batch(vec![person("0", [known])]).save_each().unwrap().remove(0).1;
        let mut gallery = Gallery::new(header());
        gallery.add(Batch::load(&saved).unwrap()).unwrap();
        identify(&probe, &gallery, None).threshold
    };
    assert_eq!([threshold(true, false), threshold(false, true)], [threshold(false, false); 2]);
    assert!(threshold(true, true) < threshold(false, false) - 0.05);
}
