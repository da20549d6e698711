//! tests/node/opencv.test.mjs checks the answers against OpenCV's. These cover syntax and damage.

use super::file::ModelFile;
use super::*;

macro_rules! fixtures {
    ($($name:literal),+) => { [$(include_str!(concat!("../../tests/fixtures/opencv/", $name))),+] };
}

const FILES: [&str; 8] = fixtures![
    "lbph-4.yml",
    "eigenfaces-4.yml",
    "fisherfaces-4.xml",
    "lbph-4.base64.xml",
    "eigenfaces-5.xml",
    "fisherfaces-5.yml",
    "fisherfaces-5.base64.yml",
    "lbph-5.xml"
];
const LBPH: &str = FILES[0];
const EIGENFACES: &str = FILES[1];

fn parse(text: &str) -> ModelFile {
    ModelFile::parse(text.as_bytes()).unwrap()
}

fn import(bytes: &[u8]) -> crate::Result<Imported> {
    let size = Some(crate::image::Size { width: 6, height: 8 });
    read(bytes, &ReadOptions { size, ..ReadOptions::default() })
}

fn refusal(text: &str) -> String {
    import(text.as_bytes()).unwrap_err().to_string()
}

#[crate::portable_test]
fn what_is_written_reads_back_the_same() {
    for file in FILES.map(parse) {
        for format in [Format::Yaml, Format::Xml] {
            assert_eq!(parse(&file.print(format)), file);
        }
    }
}

#[test]
fn every_form_of_one_model_reads_alike() {
    assert_eq!(parse(FILES[0]), parse(FILES[3]));
    assert_eq!(parse(FILES[0]), parse(FILES[7]));
    assert_eq!(parse(FILES[5]), parse(FILES[6]));
    for text in FILES {
        assert_eq!(parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), parse(text));
    }
}

#[test]
fn old_files_without_a_top_key_are_told_apart() {
    for text in [FILES[0], FILES[1], FILES[5]] {
        let fields = text.lines().skip(3).map(|line| &line[3..]).collect::<Vec<_>>().join("\n");
        assert_eq!(parse(&format!("%YAML:1.0\n{fields}\n")), parse(text));
    }
}

#[test]
fn two_numbers_with_one_name_stay_two_people() {
    let model = import(LBPH.replace("\"007\"", "\"-20\"").as_bytes()).unwrap().model;
    assert_eq!(model.labels()[1..], ["-20 (7)", "-20 (-20)"]);
}

#[test]
fn refusals_name_the_cause() {
    assert!(refusal("").contains("no `labels`"));
    assert!(refusal("{ \"opencv_lbphfaces\": {} }").contains("JSON"));
    assert!(refusal("<!doctype html><html><body>404</body></html>").contains("something else"));
    assert!(refusal(&LBPH.replace("grid_y: 2", "grid_y: 3")).contains("does not follow"));
    assert!(refusal(&LBPH.replace("rows: 7", "rows: 4000000000")).contains("has 7 values"));
    assert!(refusal(&EIGENFACES.replacen("data: [", "data: [ .Nan,", 1)).contains("holds .Nan"));
    assert!(refusal(&"<a>".repeat(100_000)).contains("too many"));
    let nested: String = (0..1_000).map(|depth| " ".repeat(depth) + "a:\n").collect();
    assert!(refusal(&nested).contains("too many"));
    let no_size = read(EIGENFACES.as_bytes(), &ReadOptions::default()).unwrap_err();
    assert!(no_size.to_string().contains("may be 6x8"));
}

#[test]
fn a_file_cut_short_is_refused() {
    for text in FILES {
        // Names come last, and YAML has no closing mark, so a cut among them may leave a sound file.
        let end = if text.starts_with('<') {
            text.trim_end().len()
        } else {
            text.find("labelsInfo").unwrap() - 8
        };
        for length in (0..end).step_by(7) {
            assert!(import(&text.as_bytes()[..length]).is_err(), "{length} bytes of {text}");
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn no_edit_to_a_file_panics() {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let words = [
        "",
        "0",
        "-",
        "4294967295",
        "1e38",
        "é",
        "\n",
        " ",
        ":",
        "[",
        "]",
        "\"",
        "\\",
        "<",
        ">",
        "</_>",
        "&",
    ];
    let edit = (any::<Index>(), 0..12usize, select(words.to_vec()));
    let cases = (select(FILES.to_vec()), prop::collection::vec(edit, 1..4));
    let config = Config {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    };
    let probe = crate::Image::new((0..48).map(|i| i * 5).collect(), 6, 8).unwrap();
    let outcome = TestRunner::new(config).run(&cases, |(text, edits)| {
        let mut bytes = text.as_bytes().to_vec();
        for (place, removed, word) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), word.bytes());
        }
        if let Ok(Imported { model, .. }) = import(&bytes) {
            let matches = model.nearest(&probe, 3).unwrap_or_default();
            prop_assert!(matches.iter().all(|found| found.distance >= 0.0));
            prop_assert!(write(&model, &WriteOptions::default()).is_ok());
        }
        Ok(())
    });
    outcome.unwrap();
}
