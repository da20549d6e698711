//! Sound saved files, and what a program would do with whatever loads.

use ownface::classic::{Features, Method, Model, Options, Preset, Samples};
use ownface::classify::{ClassifierKind, ClassifierOptions, SvmKernel};
use ownface::gallery::{
    Batch, Descriptor, Gallery, Header, Person, Policy, RecognizerMethod, Sample, Thresholds,
};
use ownface::image::Size;
use ownface::{Image, Result, quiet};

const LENGTH: usize = 4;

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

fn axis(index: usize) -> Descriptor {
    let values: Vec<f32> = (0..LENGTH).map(|i| f32::from(i == index)).collect();
    Descriptor::new(&values).unwrap()
}

fn empty_gallery(method: RecognizerMethod) -> Gallery {
    let classifier = ClassifierOptions::default();
    Gallery::new(Header { model: "test".into(), length: LENGTH, method, classifier })
}

/// A gallery without crops, and one with.
pub fn galleries() -> Vec<Vec<u8>> {
    let save = |method: RecognizerMethod| {
        let crop = method.keeps_crops().then(|| Image::new(vec![7; 4], 2, 2).unwrap());
        let sample = |&index: &usize| Sample { descriptor: axis(index), crop: crop.clone() };
        let person = |name: &str, axes: &[usize]| Person {
            name: name.into(),
            samples: axes.iter().map(sample).collect(),
        };
        let mut gallery = empty_gallery(method);
        let people = vec![person("a", &[0, 1]), person("b", &[2])];
        gallery.add(Batch { header: gallery.header().clone(), people }).unwrap();
        gallery.save().unwrap()
    };
    vec![save(RecognizerMethod::FisherLbp), save(RecognizerMethod::Eigenfaces)]
}

/// Loads a gallery, searches it and saves it again. Nobody in it may match every face.
pub fn use_gallery(file: &[u8]) -> Result<()> {
    let batch = Batch::load(file)?;
    let mut gallery = empty_gallery(batch.header.method);
    gallery.add(batch)?;
    let policy = Policy { thresholds: &Thresholds::Fixed(0.3), false_match_rate: 1e-4 };
    for person in gallery.people() {
        assert!((0..LENGTH).any(|index| !policy.verify(&axis(index), person).is_match));
    }
    policy.identify(&axis(0), &gallery, None);
    gallery.forget("a");
    policy.identify(&axis(2), &gallery, None);
    assert_eq!(Batch::load(&gallery.save()?)?.people, gallery.people());
    Ok(())
}
