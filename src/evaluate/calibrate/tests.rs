use super::*;
use crate::math::{Matrix, vector};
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

fn measured(people: usize, photos: usize, room: f32, seed: u64) -> Impostors {
    let (rows, labels) = crowd(people, photos, room, seed);
    Impostors::measure(&rows, &labels).unwrap()
}

#[test]
fn curves_from_few_people_hold_on_many_others_and_are_not_far_too_tight() {
    let strangers = [measured(300, 5, 0.5, 99)];
    let mut mean_rate = 0.0;
    for seed in 0..10 {
        let Calibration { curve, sets } =
            calibrate(&[measured(30, 8, 0.5, seed)], &strangers).unwrap();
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
    let Calibration { sets, .. } = calibrate(&[apart, alike], &[]).unwrap();
    assert!(sets.iter().all(|set| set.false_match_rate <= 1e-4));
    assert!(sets[1].unseen_rate.unwrap() > 1e-2);
}

#[test]
fn more_samples_than_were_measured_are_allowed_for() {
    let Calibration { curve, sets } =
        calibrate(&[measured(200, 2, 1.0, 1)], &[measured(100, 8, 1.0, 2)]).unwrap();
    assert_eq!(sets[0].measured_samples, 2);
    assert!(sets[1].false_match_rate <= 1e-4);
    let thresholds = [1, 2, 5, 50].map(|samples| curve.threshold(1e-4, samples));
    assert!(thresholds.is_sorted_by(|a, b| a > b), "{thresholds:?}");
}

#[test]
fn copies_are_left_out_and_a_wrong_label_is_pointed_at() {
    let (mut rows, mut labels) = crowd(30, 5, 0.0, 3);
    let clean = calibrate(&[Impostors::measure(&rows, &labels).unwrap()], &[]).unwrap();
    let copy = rows.row(7).to_vec();
    rows.push(&copy);
    labels.push(20);
    let copied = calibrate(&[Impostors::measure(&rows, &labels).unwrap()], &[]).unwrap();
    assert_eq!((&copied.curve, copied.sets[0].duplicates), (&clean.curve, 1));

    labels[52] = 3;
    let wrong = calibrate(&[Impostors::measure(&rows, &labels).unwrap()], &[]).unwrap();
    assert!(wrong.sets[0].look_alikes[0].photos.contains(&52));
    assert!(wrong.curve.threshold(1e-4, 1) < clean.curve.threshold(1e-4, 1));
}

#[test]
fn sets_that_can_say_nothing_are_refused() {
    let refusal = |(rows, labels): (Matrix, Vec<u32>)| {
        Impostors::measure(&rows, &labels).err().map(|error| error.code())
    };
    let mut damaged = crowd(30, 5, 0.0, 0);
    damaged.0.row_mut(4)[0] = f32::NAN;
    for set in [
        crowd(0, 1, 0.0, 0),
        crowd(4, 50, 0.0, 0),
        crowd(6, 3, 0.0, 0),
        crowd(99, 1, 0.0, 0),
        damaged,
    ] {
        assert_eq!(refusal(set), Some("bad-samples"));
    }
    assert_eq!(refusal(crowd(5, 10, 0.0, 0)), None);
    assert_eq!(refusal(crowd(25, 2, 0.0, 0)), None);
    assert!(calibrate(&[], &[]).is_err());
    assert!(calibrate(&[measured(29, 5, 0.0, 0)], &[measured(99, 5, 0.0, 1)]).is_err());
}

#[test]
fn a_model_that_tells_nobody_apart_gets_thresholds_of_about_zero() {
    let curve = calibrate(&[measured(30, 5, 1000.0, 0)], &[]).unwrap().curve;
    assert!(curve.threshold(1e-4, 1) < 1e-4);
}
