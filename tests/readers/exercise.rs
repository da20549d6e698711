//! Sound saved files, and what a program would do with whatever loads.

use ownface::classic::{Features, Method, Model, Options, Preset, Samples};
use ownface::classify::{ClassifierKind, ClassifierOptions, SvmKernel};
use ownface::gallery::{Rules, SavedGallery};
use ownface::image::Size;
use ownface::{DescribedFace, Gallery, Image, Result, quiet};

/// Appends the checksum, without which no change to a file would reach the reader of its body.
pub fn checksummed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

fn picture(seed: usize) -> Image {
    let levels = (0..16 * 16).map(|i| (i * (seed + 3) * (i % 16 + seed)) as u8);
    Image::new(levels.collect(), 16, 16).unwrap()
}

fn samples(count: usize) -> Samples {
    let mut samples = Samples::default();
    (0..count).for_each(|i| samples.push(&(i % 3).to_string(), &picture(i)).unwrap());
    samples
}

/// Small models, so that a change at random often lands on a setting or a length.
pub fn models() -> Vec<Vec<u8>> {
    let small = |side, kind, kernel| Options {
        size: Some(Size { width: side, height: side }),
        augment: Some(false),
        grid: Some([1, 1]),
        radius: Some(1.0),
        neighbors: Some(4),
        classifier: ClassifierOptions { kind, kernel, trees: 2, ..Default::default() },
        ..Options::default()
    };
    let plain = |side| small(side, ClassifierKind::Nearest, SvmKernel::Linear);
    let recipes = [
        (Method::Eigenfaces, Options { augment: Some(true), components: Some(2), ..plain(2) }),
        (Method::Eigenfaces, small(2, ClassifierKind::Svm, SvmKernel::Rbf)),
        (Method::Fisherfaces, small(3, ClassifierKind::Forest, SvmKernel::Linear)),
        (Method::Fisherfaces, Options { features: Some(Features::Lbp), ..plain(8) }),
        (Method::Lbph, small(8, ClassifierKind::Svm, SvmKernel::Linear)),
        (Method::Lbph, Options { preset: Preset::Opencv, size: None, ..plain(8) }),
        (Method::Hog, plain(16)),
    ];
    let train = |(method, options)| Model::train(method, &samples(6), &options, &mut quiet)?.save();
    recipes.into_iter().map(train).collect::<Result<_>>().unwrap()
}

/// Loads a model and makes every call on it. They may fail, but a distance must be a number.
pub fn use_model(file: &[u8]) -> Result<()> {
    let mut model = Model::load(file)?;
    let probe = picture(9);
    let ask = |model: &Model| {
        for found in model.nearest(&probe, 5).unwrap_or_default() {
            assert!(found.distance.is_finite(), "{found:?}");
        }
    };
    ask(&model);
    model.sample_distances(&probe).ok();
    model.features(&probe).and_then(|features| model.reconstruct(&features)).ok();
    model.lbp_image(&probe).ok();
    model.add(&samples(1), &mut quiet).ok();
    model.remove("1").ok();
    ask(&model);
    model.save().map(drop)
}

/// A small gallery of each format version, made of what the formats' tests wrote.
pub fn galleries() -> Vec<Vec<u8>> {
    let golden = |name| {
        std::fs::read(format!("{}/tests/fixtures/golden/{name}", env!("CARGO_MANIFEST_DIR")))
    };
    ["gallery-1-plain.bin", "gallery-2-plain.bin"].map(|name| golden(name).unwrap()).into()
}

/// Loads a gallery, searches it, edits it and saves it again. Nobody in it may match every face.
pub fn use_gallery(file: &[u8]) -> Result<()> {
    let saved = SavedGallery::from_bytes(file)?;
    let rules = Rules { threshold: Some(0.3), ..Rules::default() };
    let mut gallery = Gallery::new(saved.header().clone(), rules)?;
    gallery.restore(saved)?;
    let stranger = DescribedFace::from_template(include_str!("../fixtures/golden/template-1.txt"))?;
    if let Ok(found) = gallery.identify(std::slice::from_ref(&stranger)) {
        assert_eq!(found[0].name, None);
    }
    gallery.merge("first person", "Zoë").ok();
    gallery.identify(&[stranger]).ok();
    let file = gallery.save()?;
    gallery.clear();
    gallery.restore(SavedGallery::from_bytes(&file)?)?;
    assert!(gallery.save()? == file);
    Ok(())
}
