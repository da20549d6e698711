use super::*;
use crate::describe::tests::made_up::{distance, face, mirrored};
use crate::{portable_test, quiet};

const SHIPPED: &[u8] = include_bytes!("../../../weights/fisher-lbp.bin");

fn photos(people: u64, takes: u64, face: fn(u64, u64) -> Aligned) -> Photos {
    let mut photos = Photos::default();
    for (person, take) in (0..people).flat_map(|person| (0..takes).map(move |take| (person, take)))
    {
        photos.add_aligned(&person.to_string(), face(person, take)).unwrap();
    }
    photos
}

#[portable_test]
fn the_shipped_weights_are_frozen() {
    let model = FisherLbp::from_bytes(SHIPPED).unwrap();
    assert_eq!((model.id(), model.length()), ("fisher-lbp-bb77ed99", 256));
    let again = FisherLbp::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert!(
        model.curve.is_some() && (&again.curve, &again.weights) == (&model.curve, &model.weights)
    );
    // Saved galleries hold such values, so a change to the features needs a new id.
    let expected = [-0.0066, 0.1079, -0.0158, 0.0105, 0.0632, -0.1424];
    let found = model.describe_aligned(&face(1, 0));
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{:?}", &found[..6]);
}

#[portable_test]
fn a_descriptor_has_unit_length_and_mirroring_changes_nothing() {
    let model = FisherLbp::from_bytes(SHIPPED).unwrap();
    let [own, mirror] =
        [face(3, 0), mirrored(face(3, 0))].map(|face| model.describe_aligned(&face));
    assert!(distance(&own, &own).abs() < 1e-5);
    assert!(distance(&own, &mirror) < 1e-3);
}

#[test]
fn damaged_files_are_refused() {
    let refusal = |bytes: &[u8]| FisherLbp::from_bytes(bytes).err().map(|error| error.code());
    for length in [0, 7, 9, 13, 500, SHIPPED.len() - 1] {
        assert_eq!(refusal(&SHIPPED[..length]), Some("bad-model"));
    }
    for place in [0, 8, 40, SHIPPED.len() / 2, SHIPPED.len() - 1] {
        let mut bytes = SHIPPED.to_vec();
        bytes[place] ^= 1;
        assert_eq!(refusal(&bytes), Some("bad-model"));
    }
    // These have a sound checksum.
    let changes: [fn(&mut Weights); 6] = [
        |weights| drop(weights.blocks.pop()),
        |weights| weights.blocks.reverse(),
        |weights| weights.blocks[12].centre.push(0.0),
        |weights| weights.mean.clear(),
        |weights| weights.mean[0] = f32::NAN,
        |weights| weights.discriminants = weights.blocks[12].components.clone(),
    ];
    for change in changes {
        let mut model = FisherLbp::from_bytes(SHIPPED).unwrap();
        change(Arc::make_mut(&mut model.weights));
        assert_eq!(refusal(&model.to_bytes().unwrap()), Some("bad-model"));
    }
}

#[test]
fn a_fit_follows_its_seed_and_tells_new_people_apart() {
    let photos = photos(20, 2, face);
    let [model, again, other] =
        [7, 7, 8].map(|seed| FisherLbp::fit(&photos, seed, &mut quiet).unwrap());
    assert_eq!(model.to_bytes(), again.to_bytes());
    assert_ne!(model.id(), other.id());

    let model = FisherLbp::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert_eq!((model.length(), model.curve()), (19, None));
    let takes = |take| {
        (100..110).map(|person| model.describe_aligned(&face(person, take))).collect::<Vec<_>>()
    };
    let (known, probes) = (takes(0), takes(1));
    for (person, probe) in probes.iter().enumerate() {
        let order = crate::math::vector::order(known.iter().map(|known| distance(probe, known)));
        assert_eq!(order[0], person);
    }
}

#[test]
fn photos_from_which_nothing_can_be_learnt_are_refused() {
    for photos in [
        photos(0, 0, face),
        photos(19, 3, face),
        photos(30, 1, face),
        photos(20, 2, |_, _| face(0, 0)),
    ] {
        assert_eq!(FisherLbp::fit(&photos, 0, &mut quiet).unwrap_err().code(), "bad-samples");
    }
    assert_eq!(Photos::check_count(50_001).unwrap_err().code(), "too-large");
    let cancel = &mut |_| Err(Error::Cancelled);
    assert_eq!(FisherLbp::fit(&photos(20, 2, face), 0, cancel).unwrap_err(), Error::Cancelled);
}
