//! Whole model files: the answers of another runtime, and what damage does.

use std::path::Path;

use super::relative_error;
use crate::net::{Infer, Kernels, Network, Precision};

pub const TINY_EMBEDDERS: [&str; 4] = ["mobilefacenet", "resnet", "inception", "quantized"];

pub fn tiny(name: &str) -> Vec<u8> {
    read(&format!("tests/fixtures/networks/tiny-{name}.onnx"))
}

pub fn read(path: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read(&path)
        .unwrap_or_else(|_| panic!("{} is missing. Run `npm run build`.", path.display()))
}

/// Runs the network on the pattern that the fixtures were recorded with.
/// Gives the worst output's error.
fn error_beside(fixture: &str, mut network: Network, is_embedder: bool) -> f32 {
    let shape = network.input_shape();
    for (index, value) in network.input().iter_mut().enumerate() {
        let (y, x, c) = (index / 3 / shape.width, index / 3 % shape.width, index % 3);
        *value = ((3 * x + 5 * y + 40 * c + x * y / 16) % 256) as f32 / 255.0;
    }
    let mut outputs = network.run().0.to_vec();
    if is_embedder {
        crate::math::vector::normalize(&mut outputs[0]);
    }
    let fixture = String::from_utf8(read(fixture)).unwrap();
    assert_eq!(outputs.len(), fixture.lines().count());
    let errors = outputs.iter().zip(fixture.lines()).map(|(output, line)| {
        let recorded: Vec<f32> = line.split(' ').map(|value| value.parse().unwrap()).collect();
        assert_eq!(output.len(), recorded[0] as usize);
        let sampled: Vec<f32> =
            output.iter().copied().step_by(output.len() / 200 * 2 + 1).collect();
        relative_error(&sampled, &recorded[1..])
    });
    errors.max_by(f32::total_cmp).unwrap()
}

fn assert_matches_fixture(network: Network, name: &str, tolerance: f32) {
    let error = error_beside(
        &format!("tests/fixtures/networks/{name}.txt"),
        network,
        name.starts_with("tiny-"),
    );
    assert!(error < tolerance, "{name}: error {error}");
}

#[test]
#[ignore = "needs `npm run build`"]
fn the_bundled_networks_agree_with_litert() {
    for name in ["blazeface-short", "blazeface-full", "face-mesh"] {
        let file = read(&format!("dist/assets/{name}.tflite"));
        for (precision, tolerance) in [(Precision::F32, 1e-5), (Precision::Int16, 3e-3)] {
            let network =
                Network::from_tflite(&file, Kernels::portable().with_precision(precision)).unwrap();
            assert_matches_fixture(network, name, tolerance);
        }
    }
}

#[test]
fn each_exporters_dialect_agrees_with_onnxruntime() {
    // onnxruntime rounds the maps of the second to f16, and a value of the last may round the other way.
    for (name, tolerance) in TINY_EMBEDDERS.into_iter().zip([1e-5, 2e-3, 1e-5, 2e-3]) {
        for (precision, rounding) in
            [(Precision::F32, 0.0), (Precision::Int16, 1e-3), (Precision::Int8, 0.04)]
        {
            let network =
                Network::from_onnx(tiny(name), 32, Kernels::portable().with_precision(precision));
            assert_matches_fixture(network.unwrap(), &format!("tiny-{name}"), tolerance + rounding);
        }
    }
}

/// Of the graphs that are kept, those whose names say so are refused. Any of another folder may be.
#[test]
fn random_graphs_agree_with_onnxruntime_or_are_refused() {
    let other = std::env::var("OWNFACE_GRAPHS").ok();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(other.as_deref().unwrap_or("tests/fixtures/networks/random"));
    let files =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path().display().to_string());
    let (mut agreeing, mut wrong) = (0, Vec::new());
    for file in files.filter(|file| file.ends_with(".onnx")) {
        let network =
            Network::from_onnx(read(&file), 32, Kernels::portable().with_precision(Precision::F32));
        assert!(other.is_some() || network.is_err() == file.contains("refused-"), "{file}");
        match network.map(|network| error_beside(&file.replace(".onnx", ".txt"), network, true)) {
            Ok(error) if error < 1e-3 => agreeing += 1,
            Ok(error) => wrong.push((file, error)),
            Err(refusal) => println!("{file}: {refusal}"),
        }
    }
    println!("{agreeing} agree");
    assert!(agreeing > 0 && wrong.is_empty(), "{wrong:#?}");
}
