use super::*;
use crate::math::Matrix;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};

const LENGTH: usize = 48;

/// Made-up people. `room` is the size of what all their photos share, as under one camera.
fn crowd(people: usize, photos: usize, room: f32, seed: u64) -> (Matrix, Vec<u32>) {
    let mut random = Random::seed_from_u64(seed);
    let mut draw = || -> Vec<f32> {
        (0..LENGTH).map(|_| (0..4).map(|_| random.random::<f32>() - 0.5).sum()).collect()
    };
    let mut rows = Matrix::zeros(0, LENGTH);
    for _ in 0..people {
        let mut person = draw();
        person[0] += 4.0 * room;
        for _ in 0..photos {
            let mut photo = person.clone();
            vector::add_scaled(&mut photo, 0.7, &draw());
            vector::normalize(&mut photo);
            rows.push(&photo);
        }
    }
    (rows, (0..people * photos).map(|photo| (photo / photos) as u32).collect())
}

fn plainly(sets: &[Impostors], checks: &[Impostors]) -> Result<Calibration> {
    calibrate("test", None, sets, checks)
}

fn measured(people: usize, photos: usize, room: f32, seed: u64) -> Impostors {
    let (rows, labels) = crowd(people, photos, room, seed);
    Impostors::measure(&rows, &labels, None).unwrap()
}

#[test]
fn curves_from_few_people_hold_on_many_others_and_are_not_far_too_tight() {
    let strangers = [measured(300, 5, 0.5, 99)];
    let mut mean_rate = 0.0;
    for seed in 0..10 {
        let Calibration { curve, sets } =
            plainly(&[measured(30, 8, 0.5, seed)], &strangers).unwrap();
        assert_eq!((sets[0].measured_rate, sets[0].measured_samples), (1e-3, 5));
        assert_eq!(sets[1].unseen_rate, Some(sets[1].false_match_rate));
        mean_rate += sets[1].false_match_rate / 10.0;
        assert!(strangers[0].tails[0].rate_at(curve.threshold(1e-2, 1)) > 3e-3);
    }
    assert!(mean_rate <= 1e-4, "{mean_rate}");
}

#[test]
fn the_worst_set_decides_and_leaving_it_out_shows() {
    let [apart, alike] = [0.0, 1.2].map(|room| measured(60, 6, room, 1));
    let Calibration { sets, .. } = plainly(&[apart, alike], &[]).unwrap();
    assert!(sets.iter().all(|set| set.false_match_rate <= 1e-4));
    assert!(sets[1].unseen_rate.unwrap() > 1e-2);
}

#[test]
fn more_samples_than_were_measured_are_allowed_for() {
    let Calibration { curve, sets } =
        plainly(&[measured(200, 2, 1.0, 1)], &[measured(100, 8, 1.0, 2)]).unwrap();
    assert_eq!(sets[0].measured_samples, 2);
    assert!(sets[1].false_match_rate <= 1e-4);
    let thresholds = [1, 2, 5, 50].map(|samples| curve.threshold(1e-4, samples));
    assert!(thresholds.is_sorted_by(|a, b| a > b), "{thresholds:?}");
}

#[test]
fn copies_are_left_out_and_a_wrong_label_is_pointed_at() {
    let (mut rows, mut labels) = crowd(30, 5, 0.0, 3);
    let clean = plainly(&[Impostors::measure(&rows, &labels, None).unwrap()], &[]).unwrap();
    let copy = rows.row(7).to_vec();
    rows.push(&copy);
    labels.push(20);
    let copied = plainly(&[Impostors::measure(&rows, &labels, None).unwrap()], &[]).unwrap();
    assert_eq!((&copied.curve, copied.sets[0].duplicates), (&clean.curve, 1));

    labels[52] = 3;
    let wrong = plainly(&[Impostors::measure(&rows, &labels, None).unwrap()], &[]).unwrap();
    assert!(wrong.sets[0].look_alikes[0].photos.contains(&52));
    assert!(wrong.curve.threshold(1e-4, 1) < clean.curve.threshold(1e-4, 1));
}

#[test]
fn sets_that_can_say_nothing_are_refused() {
    let refusal = |(rows, labels): (Matrix, Vec<u32>)| {
        Impostors::measure(&rows, &labels, None).err().map(|error| error.code())
    };
    let mut damaged = crowd(30, 5, 0.0, 0);
    damaged.0.row_mut(4)[0] = f32::NAN;
    for set in [
        crowd(0, 1, 0.0, 0),
        crowd(4, 50, 0.0, 0),
        crowd(6, 3, 0.0, 0),
        crowd(40, 1, 0.0, 0),
        damaged,
    ] {
        assert_eq!(refusal(set), Some("bad-samples"));
    }
    assert_eq!(refusal(crowd(5, 10, 0.0, 0)), None);
    assert_eq!(refusal(crowd(25, 2, 0.0, 0)), None);
    assert!(plainly(&[], &[]).is_err());
    assert!(plainly(&[measured(29, 5, 0.0, 0)], &[measured(99, 5, 0.0, 1)]).is_err());
}

#[test]
fn a_model_that_tells_nobody_apart_gets_thresholds_of_about_zero() {
    let curve = plainly(&[measured(30, 5, 1000.0, 0)], &[]).unwrap().curve;
    assert!(curve.threshold(1e-4, 1) < 1e-4);
}

#[test]
fn a_crowd_keeps_a_group_of_lookalikes_to_the_rate_at_little_cost_to_the_rest() {
    let everyone = |photos, seed| {
        let ((mut rows, mut labels), (alike, theirs)) =
            (crowd(600, photos, 0.0, seed), crowd(300, photos, 1.5, seed + 1));
        rows.append(&alike);
        labels.extend(theirs.iter().map(|label| label + 600));
        (rows, labels)
    };
    let (rows, labels) = everyone(1, 10);
    let found = Clusters::find(&rows, &labels, &[]).unwrap().unwrap();
    let tried = |clusters: Option<&Clusters>| {
        let measure = |room, seed| {
            let (rows, labels) = crowd(300, 3, room, seed);
            let new_people: Vec<u32> = labels.iter().map(|label| label + 1000).collect();
            Impostors::measure(&rows, &new_people, clusters).unwrap()
        };
        let sets = [measure(0.0, 1), Impostors { is_group: true, ..measure(1.5, 2) }];
        calibrate("test", clusters, &sets, &[measure(0.0, 3), measure(1.5, 4)]).unwrap()
    };
    let (plain, crowded) = (tried(None), tried(Some(&found)));
    assert!(crowded.sets[2].false_match_rate <= 1e-4 && crowded.sets[3].false_match_rate <= 3e-4);
    assert!(crowded.sets[2].accepted.unwrap() > plain.sets[2].accepted.unwrap() + 0.3);
    assert_eq!((crowded.curve.model(), crowded.curve.crowd()), (Some("test"), Some(&found.crowd)));
}

#[test]
fn no_centre_is_one_persons() {
    let (few, labels) = crowd(4, 100, 0.0, 0);
    assert!(Clusters::find(&few, &labels, &[]).unwrap().is_none());
    let (rows, labels) = crowd(500, 2, 0.0, 0);
    let found = Clusters::find(&rows, &labels, &[]).unwrap().unwrap();
    let centres = &found.crowd.rows;
    let nearest = |face| {
        vector::highest(&crate::describe::Descriptor::new(face).unwrap().cosines(centres), 1)[0]
    };
    assert!(rows.iter().all(|face| nearest(face) < 0.9));
    let members = |centre| found.centres_of.values().filter(|own| own.contains(&centre)).count();
    assert!((0..centres.dots(&[]).len()).all(|centre| members(centre) >= 5));
}

#[test]
fn faces_are_plainly_apart_only_where_true_pairs_are_rare() {
    let set = measured(200, 4, 0.0, 1);
    let farthest = set.true_pairs.iter().map(|pair| pair.widened).fold(0.0, f32::max);
    let curve = plainly(&[set], &[]).unwrap().curve;
    assert!((curve.threshold(1e-3, 1)..=farthest.max(0.8)).contains(&curve.apart().unwrap()));
    assert_eq!(plainly(&[measured(200, 1, 0.0, 1)], &[]).unwrap().curve.apart(), None);
}

#[test]
fn a_way_of_spoiling_is_known_by_its_direction() {
    let [plain, spoilt, others] =
        [(0.0, 1), (1.5, 2), (0.0, 3)].map(|(room, seed)| crowd(400, 1, room, seed).0);
    let rows = |faces| Matrix::iter(faces).collect::<Vec<_>>();
    let (direction, ramp) = axes::axis(&rows(&plain), &rows(&spoilt)[..100]).unwrap();
    let past_start = |faces: &[&[f32]]| {
        faces.iter().filter(|face| vector::dot(face, &direction) > ramp.start).count()
    };
    assert!(past_start(&rows(&spoilt)[100..]) > 290 && past_start(&rows(&others)) < 50);
    assert!(axes::axis(&rows(&plain), &rows(&spoilt)[..10]).is_none());
}

#[test]
fn faces_are_not_taken_for_spoilt_because_the_spoilt_ones_came_from_their_set() {
    let ((mut rows, mut labels), (own_set, theirs)) =
        (crowd(900, 1, 0.0, 1), crowd(200, 2, 1.5, 2));
    rows.append(&own_set);
    labels.extend(theirs.iter().map(|label| label + 900));
    let caution = |spoil: Option<Spoil>| {
        let way = |photo: usize| spoil.filter(|_| photo >= 900 && photo % 2 == 1);
        let ways: Vec<_> = (0..labels.len()).map(way).collect();
        let found = Clusters::find(&rows, &labels, &ways).unwrap().unwrap();
        crowd(100, 1, 1.5, 3).0.iter().map(|face| found.caution(face, 9999)).sum::<f32>() / 100.0
    };
    assert!(caution(Some(Spoil::Dark)) < caution(None) + 0.005);
}

#[test]
fn a_small_group_with_many_false_matches_tightens_the_curve() {
    let (mut rows, labels) = crowd(20, 4, 0.0, 2);
    // Two of its people are much alike, which is too few pairs to measure a rate by.
    for photo in 0..4 {
        let other = rows.row(photo).to_vec();
        vector::add_scaled(rows.row_mut(photo + 4), 1.0, &other);
        vector::normalize(rows.row_mut(photo + 4));
    }
    let group = Impostors::measure_group(&rows, &labels, None).unwrap();
    let Calibration { sets, .. } = plainly(&[measured(300, 3, 0.0, 1), group], &[]).unwrap();
    assert!(
        sets[1].unseen_rate.unwrap() > 2e-3 && sets[1].false_match_rate < 1e-3,
        "{:?}",
        sets[1]
    );
}
