//! No saved gallery or model, however it was changed, makes its reader or a later call panic.
#![cfg(not(target_arch = "wasm32"))]

mod exercise;

use exercise::{checksummed, galleries, models, use_gallery, use_model};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

/// The magic number and the format version.
const HEADER: usize = 10;
/// Settings come first in a file, and half of the changes go there.
const SETTINGS: usize = 64;

/// Single bytes, and what spells extreme integers and floats.
fn replacement() -> impl Strategy<Value = Vec<u8>> {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN_POSITIVE, -1.0, 0.0];
    prop_oneof![
        4 => (0..4u8).prop_map(|byte| vec![byte]),
        4 => any::<u8>().prop_map(|byte| vec![byte]),
        1 => (0..10usize).prop_map(|length| [vec![0xff; length], vec![1]].concat()),
        1 => select(floats.to_vec()).prop_map(|value| value.to_le_bytes().to_vec()),
        1 => Just(Vec::new()),
    ]
}

/// The place, whether it is early in the file, whether the length is kept, and the new bytes.
type Change = (Index, bool, bool, Vec<u8>);

fn assert_survives(files: Vec<Vec<u8>>, exercise: fn(&[u8]) -> ownface::Result<()>, code: &str) {
    files.iter().for_each(|file| exercise(file).unwrap());
    let config = Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let change = (any::<Index>(), any::<bool>(), any::<bool>(), replacement());
    let loaded = Cell::new(0);
    let check = |(file, changes): (Vec<u8>, Vec<Change>)| {
        let mut body = file[..file.len() - 4].to_vec();
        for (place, early, keeps_length, bytes) in changes {
            let span = (body.len() - HEADER).min(if early { SETTINGS } else { usize::MAX });
            let start = HEADER + place.index(span);
            let end = body.len().min(start + if keeps_length { bytes.len() } else { 1 });
            body.splice(start..end, bytes);
        }
        match exercise(&checksummed(&body)) {
            Ok(()) => loaded.set(loaded.get() + 1),
            Err(error) => prop_assert!([code, "too-large"].contains(&error.code()), "{error:?}"),
        }
        Ok(())
    };
    let cases = (select(files), prop::collection::vec(change, 1..4));
    TestRunner::new(config).run(&cases, check).unwrap();
    assert!(loaded.get() > 100, "only {} changed files got past the reader", loaded.get());
}

#[test]
fn a_changed_model_is_refused_or_works() {
    assert_survives(models(), use_model, "bad-model");
}

#[test]
fn a_changed_gallery_is_refused_or_works() {
    assert_survives(galleries(), use_gallery, "bad-gallery");
}

/// Found by fuzzing. The file lacks its checksum.
#[test]
fn a_model_whose_values_overflow_gives_finite_distances() {
    let body = include_bytes!("../fixtures/fuzzed/model-overflowing-distance.bin");
    use_model(&checksummed(body)).unwrap();
}
