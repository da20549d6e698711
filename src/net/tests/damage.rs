//! No file makes the readers or the kernels panic, and a refusal names its cause.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::files::{TINY_EMBEDDERS, read, tiny};
use crate::error::{Error, Result};
use crate::net::constant::Constant;
use crate::net::graph::{Filters, Graph};
use crate::net::shape::{Shape, Window};
use crate::net::{Infer, Kernels, Network, Precision};

fn load(file: &[u8]) -> Result<Network> {
    Network::from_onnx(file.to_vec(), 32, Kernels::portable())
}

fn refusal(result: Result<Network>) -> Error {
    result.err().expect("the model was accepted")
}

/// The file with the first `old` replaced by a `new` of the same length.
fn patched(mut file: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = file.windows(old.len()).position(|window| window == old).unwrap();
    file[at..at + old.len()].copy_from_slice(new);
    file
}

#[test]
fn an_onnx_file_that_is_cut_anywhere_is_refused() {
    let file = tiny("quantized");
    for length in 0..file.len() {
        assert_eq!(refusal(load(&file[..length])).code(), "bad-model", "{length} bytes");
    }
}

#[test]
#[ignore = "needs `npm run build`"]
fn a_tflite_file_that_is_cut_is_refused() {
    let file = read("dist/assets/blazeface-short.tflite");
    for length in (0..file.len()).step_by(1013) {
        let result = Network::from_tflite(&file[..length], Kernels::portable());
        assert_eq!(refusal(result).code(), "bad-model", "{length} bytes");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:fb14\nsize 10667852\n";
    let inception = tiny("inception");
    for (file, cause) in [
        (patched(inception.clone(), b"Relu", b"Tanh"), "the operator Tanh is not supported"),
        (patched(inception.clone(), b"Relu", b"\x1b[2J"), "the operator ?[2J is not supported"),
        (
            patched(inception.clone(), b"strides", b"striped"),
            "the attribute `striped` is not supported",
        ),
        (patched(inception, &0.17f32.to_le_bytes(), &f32::NAN.to_le_bytes()), "not numbers"),
        (b"<!doctype html><title>Index</title>".to_vec(), "not an ONNX file"),
        (pointer.to_vec(), "Git LFS"),
        (b"\x1c\0\0\0TFL3".to_vec(), "not an ONNX file"),
    ] {
        let error = refusal(load(&file));
        assert_eq!(error.code(), "bad-model");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory_or_time() {
    let huge_input = Network::from_onnx(tiny("mobilefacenet"), 5000, Kernels::portable());
    assert!(refusal(huge_input).to_string().contains("values in one feature map"));

    // Layers may share one constant, so the file's size bounds nothing.
    let repeat = |side, channels: usize, keep_all: bool| {
        let mut graph = Graph::new(Shape { height: side, width: side, channels })?;
        let values = Constant::from_values(vec![0.1; channels * channels]);
        let mut maps = vec![0];
        for last in 0..40 {
            let filters = Filters { values: values.clone(), channels_first: true };
            maps.push(graph.conv(
                if keep_all { 0 } else { last },
                Window::POINT,
                filters,
                channels,
            )?);
        }
        let pooled = maps.iter().map(|&map| graph.max_pool(map, Window::new([1, 1], [1024; 2])?));
        graph.outputs = vec![pooled.collect::<Result<_>>()?];
        Network::new(graph, Kernels::portable())
    };
    for (result, cause) in [
        (repeat(1, 2048, false), "weights"),
        (repeat(200, 256, false), "multiply-adds"),
        (repeat(1024, 4, true), "bytes of feature maps"),
        (Network::check_file_length(400_000_001).and_then(|()| load(&[])), "bytes"),
    ] {
        let error = refusal(result);
        assert_eq!(error.code(), "too-large");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Small numbers are the likeliest to give another valid size, axis or type.
fn changes() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec((any::<Index>(), prop_oneof![0u8..12, any::<u8>()]), 1..4)
}

fn runs_or_is_refused(result: Result<Network>) {
    match result {
        Ok(mut network) => {
            network.input().fill(0.5);
            assert_eq!(network.output_lengths().len(), network.run().0.len());
        }
        Err(error) => assert!(matches!(error, Error::BadModel(_) | Error::TooLarge(_))),
    }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

#[test]
fn changed_bytes_in_an_onnx_file_never_panic() {
    let files = TINY_EMBEDDERS.map(tiny);
    proptest!(config(3000), |(which in 0..files.len(), changes in changes())| {
        let mut file = files[which].clone();
        // The operators come first, and most of the rest is weights.
        changes.iter().for_each(|(at, byte)| file[at.index(2500)] = *byte);
        runs_or_is_refused(Network::from_onnx(file, 32, Kernels::relaxed().with_precision(Precision::Int8)));
    });
}

#[test]
#[ignore = "needs `npm run build`"]
fn changed_bytes_in_a_tflite_file_never_panic() {
    let original = read("dist/assets/blazeface-short.tflite");
    proptest!(config(200), |(changes in changes())| {
        let mut file = original.clone();
        // The weights come first, and the tables last.
        changes.iter().for_each(|(at, byte)| file[original.len() - 1 - at.index(25_000)] = *byte);
        runs_or_is_refused(Network::from_tflite(&file, Kernels::portable()));
    });
}
