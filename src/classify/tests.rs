use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

fn every_kind() -> [ClassifierOptions; 3] {
    let svm = ClassifierOptions::from(ClassifierKind::Svm);
    let forest = ClassifierOptions { trees: 40, ..ClassifierKind::Forest.into() };
    [svm, ClassifierOptions { kernel: SvmKernel::Rbf, ..svm }, forest]
}

/// Noisy copies of each class's own centre, far from the origin.
fn clusters(classes: usize, each: usize, seed: u64) -> (Matrix, Vec<u32>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let centres = Matrix::from_fn(classes, 21, |_, _| random.random_range(900.0..1100.0));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let features = Matrix::from_fn(classes * each, 21, |row, column| {
        centres.row(row % classes)[column] + random.random_range(-20.0..20.0)
    });
    (features, (0..classes * each).map(|row| (row % classes) as u32).collect())
}

fn best(scores: &[f32]) -> u32 {
    (0..).zip(scores).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0
}

#[crate::portable_test]
fn unseen_samples_get_their_class() {
    let (features, labels) = clusters(13, 5, 1);
    let (probes, truth) = clusters(13, 3, 2);
    for options in every_kind() {
        let classifier = Classifier::fit(&features, &labels, &options).unwrap();
        let found: Vec<_> = probes.iter().map(|row| best(&classifier.scores(row, &[]))).collect();
        assert_eq!(found, truth, "{options:?}");
    }
}

#[crate::portable_test]
fn the_linear_svm_finds_the_widest_margin() {
    // The nearest points of the two classes are at x = 1 and x = 3.
    let features = Matrix::new(2, vec![1.0, 0.0, 1.0, 2.0, -4.0, 1.0, 3.0, 1.0, 9.0, 5.0]);
    let options = ClassifierOptions { c: 1e4, ..ClassifierKind::Svm.into() };
    let classifier = Classifier::fit(&features, &[0, 0, 0, 1, 1], &options).unwrap();
    for x in [0.0, 1.0, 2.0, 3.0] {
        let scores = classifier.scores(&[x, 1.5], &[]);
        assert!((scores[1] - (x - 2.0)).abs() < 0.02 && (scores[0] + scores[1]).abs() < 0.02);
    }
}

#[crate::portable_test]
fn rbf_and_the_forest_learn_what_no_line_separates() {
    let corner = |row: usize, column: usize| ((row >> column) & 1) as f32;
    let features = Matrix::from_fn(40, 2, |row, column| corner(row, column) + row as f32 * 1e-3);
    let labels: Vec<u32> = (0..40).map(|row| (row ^ (row >> 1)) & 1).collect();
    for options in &every_kind()[1..] {
        let classifier = Classifier::fit(&features, &labels, options).unwrap();
        let found: Vec<_> = features.iter().map(|row| best(&classifier.scores(row, &[]))).collect();
        assert_eq!(found, labels, "{options:?}");
    }
}

#[test]
fn neighbours_vote_and_the_nearer_breaks_a_tie() {
    let neighbours = [(1, 3.0), (2, 9.0), (0, 1.0), (1, 2.0), (0, 4.0)];
    let winners: Vec<_> = (1..=6).map(|k| best(&vote(&neighbours, k, 4))).collect();
    assert_eq!(winners, [0, 0, 1, 0, 0, 0]);
    assert!(vote(&neighbours, 1, 4).is_sorted_by(|a, b| a > b));
}

#[test]
fn the_seed_decides_the_forest() {
    let (features, labels) = clusters(4, 5, 1);
    let grow =
        |seed| Classifier::fit(&features, &labels, &ClassifierOptions { seed, ..every_kind()[2] });
    assert_eq!(grow(1), grow(1));
    assert_ne!(grow(1), grow(2));
}

#[test]
fn degenerate_samples_give_finite_scores() {
    for labels in [&[0][..], &[0, 0, 0], &[0, 1, 2], &[0, 2, 2]] {
        let identical = Matrix::from_fn(labels.len(), 3, |_, _| 5.0);
        for options in every_kind() {
            let classifier = Classifier::fit(&identical, labels, &options).unwrap();
            assert!(classifier.scores(&[1.0, 5.0, 9.0], &[]).iter().all(|score| score.is_finite()));
        }
    }
}

#[test]
fn bad_input_is_named() {
    let (features, labels) = clusters(2, 2, 1);
    let svm = every_kind()[0];
    let code =
        |features, labels, options| Classifier::fit(features, labels, &options).unwrap_err().code();
    assert_eq!(code(&features, &labels, ClassifierOptions { c: f32::NAN, ..svm }), "bad-option");
    assert_eq!(code(&features, &labels[1..], svm), "bad-samples");
    assert_eq!(code(&features, &[0, 1, 0, u32::MAX], svm), "bad-samples");
    let (many, labels) = (Matrix::zeros(12_001, 1), vec![0; 12_001]);
    assert_eq!(code(&many, &labels, svm), "too-large");
}

#[test]
fn a_damaged_classifier_is_refused_or_harmless() {
    let (features, labels) = clusters(3, 3, 1);
    for options in every_kind() {
        let options = ClassifierOptions { trees: 3, ..options };
        let classifier = Classifier::fit(&features, &labels, &options).unwrap();
        let bytes = postcard::to_stdvec(&(options, &classifier)).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok((options, classifier.clone())));
        assert!(classifier.check(3, 21).is_ok() && classifier.check(4, 21).is_err());
        for bit in 0..bytes.len() * 8 {
            let mut bytes = bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            if let Ok((_, damaged)) =
                postcard::from_bytes::<(ClassifierOptions, Classifier)>(&bytes)
                && damaged.check(3, 21).is_ok()
            {
                assert!(features.iter().all(|row| damaged.scores(row, &[]).len() == 3));
            }
        }
    }
}
