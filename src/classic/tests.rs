use super::*;
use crate::classify::ClassifierKind;
use crate::image::{Lighting, Size};
use crate::math::{Distance, vector};
use crate::{Error, Image, Result, portable_test, quiet};

const METHODS: [Method; 4] = [Method::Eigenfaces, Method::Fisherfaces, Method::Lbph, Method::Hog];

/// Waves that depend on the person, under a ripple that depends on the take.
fn picture(person: usize, take: usize, width: usize, height: usize) -> Image {
    let (person, take) = (person as f32, take as f32);
    let level = |i: usize| {
        let (x, y) = ((i % width) as f32 / width as f32, (i / width) as f32 / height as f32);
        let face = (x * (5.0 + 3.0 * person) + person).sin() * (y * (21.0 - 2.5 * person)).cos();
        (128.0 + 90.0 * face + 5.0 * (x * y * 40.0 * (take + 1.0) + person).sin()) as u8
    };
    Image::new((0..width * height).map(level).collect(), width, height).unwrap()
}

fn face(person: usize, take: usize) -> Image {
    picture(person, take, 36, 44)
}

fn samples(takes: impl IntoIterator<Item = (usize, Image)>) -> Samples {
    let mut samples = Samples::default();
    takes
        .into_iter()
        .for_each(|(person, image)| samples.push(&person.to_string(), &image).unwrap());
    samples
}

fn people(count: usize, takes: usize) -> Samples {
    samples((0..count * takes).map(|i| (i / takes, face(i / takes, i % takes))))
}

fn train(method: Method, samples: &Samples, options: &Options) -> Result<Model> {
    Model::train(method, samples, options, &mut quiet)
}

fn presets() -> [Options; 2] {
    [Preset::Tuned, Preset::Opencv].map(|preset| Options { preset, ..Options::default() })
}

fn best(model: &Model, image: &Image) -> String {
    model.nearest(image, 1).unwrap().remove(0).label
}

#[portable_test]
fn every_chain_names_new_takes_and_survives_saving() {
    let default = Options::default;
    let variants = [
        Options { lighting: Lighting::Normalize, ..default() },
        Options { lighting: Lighting::Equalize, distance: Some(Distance::Absolute), ..default() },
        Options { features: Some(Features::HogAndLbp), ..default() },
        Options {
            features: Some(Features::Lbp),
            classifier: ClassifierKind::Svm.into(),
            ..default()
        },
        Options {
            whiten: Some(true),
            components: Some(4),
            classifier: ClassifierKind::Forest.into(),
            ..default()
        },
    ];
    for (method, options) in METHODS.into_iter().flat_map(|method| {
        presets().into_iter().chain(variants.clone()).map(move |options| (method, options))
    }) {
        let model = train(method, &people(5, 3), &options).unwrap();
        let loaded = Model::load(&model.save().unwrap()).unwrap();
        for person in 0..5 {
            assert_eq!(
                best(&model, &face(person, 7)),
                person.to_string(),
                "{method:?} {options:?}"
            );
            assert_eq!(loaded.nearest(&face(person, 7), 9), model.nearest(&face(person, 7), 9));
        }
    }
}

#[portable_test]
fn a_training_image_is_at_no_distance_from_itself() {
    for (method, options) in
        METHODS.into_iter().flat_map(|method| presets().map(|options| (method, options)))
    {
        let ranked =
            train(method, &people(4, 3), &options).unwrap().nearest(&face(2, 1), 2).unwrap();
        assert_eq!(ranked[0].label, "2");
        assert!(ranked[0].distance < 1e-3 * ranked[1].distance, "{method:?} {ranked:?}");
    }
}

#[portable_test]
fn fisherfaces_copes_with_few_or_repeated_samples() {
    let sets = [
        samples(
            [(0, 0), (0, 1), (1, 0), (2, 0), (3, 0)]
                .map(|(person, take)| (person, face(person, take))),
        ),
        people(4, 1),
        people(2, 1),
        samples((0..9).map(|i| (i / 3, face(i / 3, 0)))),
    ];
    for (set, options) in sets.iter().flat_map(|set| presets().map(|options| (set, options))) {
        let model = train(Method::Fisherfaces, set, &options).unwrap();
        for (image, label) in set.images().iter().zip(set.labels()) {
            let ranked = model.nearest(image, 9).unwrap();
            assert_eq!(&ranked[0].label, label, "{ranked:?}");
            assert!(ranked.iter().all(|found| found.distance.is_finite()));
        }
    }
}

#[portable_test]
fn impossible_training_sets_name_a_way_out() {
    let all_equal = samples((0..6).map(|i| (i / 2, face(0, 0))));
    for (method, set) in [
        (Method::Fisherfaces, &people(1, 4)),
        (Method::Fisherfaces, &all_equal),
        (Method::Eigenfaces, &people(1, 1)),
    ] {
        let error = train(method, set, &Options::default()).unwrap_err();
        assert!(
            matches!(&error, Error::BadSamples(message) if message.contains("lbph")),
            "{error}"
        );
    }
    assert_eq!(
        train(Method::Lbph, &Samples::default(), &Options::default()).unwrap_err().code(),
        "bad-samples"
    );
}

#[portable_test]
fn near_equal_shapes_are_resized_and_others_refused() {
    let mixed =
        samples((0..6).map(|i| (i / 2, picture(i / 2, i, 164 - i % 2 * 2, 164 - i % 2 * 2))));
    let turned = samples([(0, face(0, 0)), (1, picture(1, 0, 44, 36)), (2, face(2, 0))]);
    for method in METHODS {
        let model = train(method, &mixed, &Options::default()).unwrap();
        assert_eq!(best(&model, &picture(1, 9, 150, 156)), "1");
        assert_eq!(model.nearest(&face(1, 0), 1).unwrap_err().code(), "bad-image");
        let message = train(method, &turned, &Options::default()).unwrap_err().to_string();
        assert!(message.starts_with("Sample 1 (\"1\"): The image is 44x36"), "{message}");
    }
}

#[portable_test]
fn adding_and_removing_equals_training_afresh() {
    let options = Options { classifier: ClassifierKind::Svm.into(), ..Options::default() };
    let without_1 = |set: std::ops::Range<usize>| {
        samples(set.filter(|i| i / 6 != 1).map(|i| (i / 6, face(i / 6, i))))
    };
    let mut model =
        train(Method::Lbph, &samples((0..18).map(|i| (i / 6, face(i / 6, i)))), &options).unwrap();
    model.add(&without_1(18..24), &mut quiet).unwrap();
    assert_eq!((model.remove("1"), model.remove("1")), (Ok(6), Ok(0)));
    assert_eq!(model.save(), train(Method::Lbph, &without_1(0..24), &options).unwrap().save());

    let before = model.save();
    let mut cancel_at_end =
        |at: crate::Progress| if at.done == at.total { Err(Error::Cancelled) } else { Ok(()) };
    assert_eq!(model.add(&people(6, 2), &mut cancel_at_end), Err(Error::Cancelled));
    assert_eq!(model.save(), before);
}

#[portable_test]
fn eigenfaces_reconstruct_drop_and_whiten() {
    let set = people(4, 3);
    let with = |options: Options| {
        train(Method::Eigenfaces, &set, &Options { preset: Preset::Opencv, ..options }).unwrap()
    };
    let whitened = with(Options { whiten: Some(true), ..Options::default() });
    let mut restored =
        whitened.subspace().unwrap().reconstruct(&whitened.features(&face(1, 2)).unwrap()).unwrap();
    restored
        .iter_mut()
        .zip(face(1, 2).data())
        .for_each(|(value, &level)| *value -= f32::from(level));
    assert!(vector::peak(&restored) < 0.1);
    let variance: f32 =
        set.images().iter().map(|image| whitened.features(image).unwrap()[2].powi(2) / 12.0).sum();
    assert!((variance - 1.0).abs() < 1e-3);

    let dropped = with(Options { drop: Some(2), components: Some(3), ..Options::default() });
    assert_eq!(
        dropped.subspace().unwrap().eigenvalues,
        whitened.subspace().unwrap().eigenvalues[2..5]
    );
}

#[portable_test]
fn bad_options_and_sizes_are_refused() {
    let default = Options::default;
    let cases = [
        (Options { variance: Some(f32::NAN), ..default() }, "bad-option"),
        (Options { components: Some(0), ..default() }, "bad-option"),
        (Options { drop: Some(usize::MAX), ..default() }, "bad-option"),
        (Options { distance: Some(Distance::ChiSquare), ..default() }, "bad-option"),
        (Options { size: Some(Size { width: 0, height: 9 }), ..default() }, "bad-option"),
        (Options { size: Some(Size { width: 70_000, height: 70_000 }), ..default() }, "too-large"),
        (
            Options { features: Some(Features::Lbp), grid: Some([usize::MAX, 2]), ..default() },
            "too-large",
        ),
        (Options { features: Some(Features::Lbp), radius: Some(30.0), ..default() }, "bad-image"),
    ];
    for (options, code) in cases {
        assert_eq!(
            train(Method::Eigenfaces, &people(3, 2), &options).unwrap_err().code(),
            code,
            "{options:?}"
        );
    }
}

#[portable_test]
fn odd_crops_are_fitted_or_removed() {
    // The commonest size is an odd one, as it can be where each crop was cut by hand.
    let sizes = [(29, 44), (29, 44), (36, 44), (37, 44), (72, 88), (36, 35), (44, 36), (36, 45)];
    let crop = |(take, (width, height))| (take % 2, picture(take % 2, take, width, height));
    let mut all = samples(sizes.into_iter().enumerate().map(crop));
    assert!(train(Method::Eigenfaces, &all, &Options::default()).is_err());

    let Fitting { size, fitted, misfits } = all.fit_shapes().unwrap().unwrap();
    assert_eq!((size, fitted), (Size { width: 72, height: 88 }, vec![0, 1, 5]));
    assert_eq!(Vec::from_iter(misfits.iter().map(|misfit| misfit.sample)), [6]);
    let model = train(Method::Eigenfaces, &all, &Options::default()).unwrap();
    assert_eq!((model.samples(), best(&model, &face(1, 9))), (7, "1".into()));
    assert_eq!(Samples::default().fit_shapes().unwrap(), None);
}
