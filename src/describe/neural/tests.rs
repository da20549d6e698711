use std::path::{Path, PathBuf};

use super::*;
use crate::describe::ModelPreset;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn tiny(options: ModelOptions) -> Neural {
    let file = std::fs::read(in_repository("tests/fixtures/networks/tiny-inception.onnx")).unwrap();
    Neural::new(file, &options, Kernels::portable()).unwrap()
}

#[test]
fn levels_are_reordered_before_they_are_scaled() {
    let neural = tiny(ModelOptions {
        mean: Some(PerChannel::Each([10.0, 20.0, 30.0])),
        std: Some(PerChannel::All(2.0)),
        channels: Some(ChannelOrder::Bgr),
        ..Default::default()
    });
    let mut pixels = [32.0, 24.0, 16.0, 0.0, 0.0, 0.0];
    neural.preparation.normalize(&mut pixels);
    assert_eq!(pixels, [3.0, 2.0, 1.0, -5.0, -10.0, -15.0]);
}

#[test]
fn standardizing_gives_mean_0_and_deviation_1_and_survives_a_flat_crop() {
    let neural = tiny(ModelOptions { standardize: Some(true), ..Default::default() });
    let (mut pixels, mut flat) = ([10.0, 30.0, 10.0, 30.0, 10.0, 30.0], [77.0; 6]);
    neural.preparation.normalize(&mut pixels);
    neural.preparation.normalize(&mut flat);
    assert_eq!((pixels, flat), ([-1.0, 1.0, -1.0, 1.0, -1.0, 1.0], [0.0; 6]));
}

#[test]
fn a_network_that_overflows_gives_a_descriptor_that_is_near_nobody() {
    let options = ModelOptions {
        std: Some(PerChannel::All(1.0)),
        precision: Some(Precision::F32),
        ..Default::default()
    };
    let mut neural = tiny(options);
    neural.network.input().fill(1e30);
    assert_eq!(neural.embed(), [0.0; 16]);
}

#[test]
#[ignore = "needs the data sets (OWNFACE_DATA)"]
fn real_embedders_agree_with_onnxruntime() {
    let folder = std::env::var_os("OWNFACE_DATA").map_or(in_repository("../shared"), PathBuf::from);
    for (file, fixture) in
        [("face_recognition_sface_2021dec_int8bq", "sface"), ("mobileface_v2", "mobileface-v2")]
    {
        let onnx = std::fs::read(folder.join(format!("models/{file}.onnx"))).unwrap();
        let recorded = std::fs::read_to_string(in_repository(&format!(
            "tests/fixtures/networks/{fixture}.txt"
        )));
        let recorded: Vec<f32> =
            recorded.unwrap().split_whitespace().map(|value| value.parse().unwrap()).collect();
        let shipped =
            if fixture == "sface" { (Precision::Int8, 0.995) } else { (Precision::Int16, 0.9999) };
        for (precision, least) in [(Precision::F32, 0.99999), shipped] {
            let options = ModelOptions { precision: Some(precision), ..Default::default() };
            let answer =
                Neural::new(onnx.clone(), &options, Kernels::portable()).unwrap().probe().unwrap();
            let cosine = vector::dot(&answer, &recorded);
            assert!(cosine > least, "{file} in {precision:?}: {cosine}");
        }
    }
}

#[test]
fn the_compact_network_is_known_by_its_seal_and_one_changed_bit_shows() {
    let options = ModelOptions { preset: Some(ModelPreset::Compact), ..Default::default() };
    let load = |file| Neural::new(file, &options, Kernels::portable());
    let mut file = std::fs::read(in_repository("weights/compact.onnx")).unwrap();
    assert!(file.len() <= 2_000_000);
    let compact = load(file.clone()).unwrap();
    assert_eq!((compact.id(), compact.length()), ("compact-1", 128));
    file[700_000] ^= 1;
    assert_eq!(load(file).err().map(|error| error.code()), Some("bad-model"));
}
