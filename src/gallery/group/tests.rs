use super::*;
use crate::gallery::tests::{empty, mix, take};
use crate::locate::Flaw;
use crate::{Error, portable_test, quiet};

fn clear(mut face: DescribedFace) -> DescribedFace {
    face.quality.flaws.clear();
    face
}

/// A photo for each list of people.
fn photos(people: &[&[u64]]) -> Vec<Vec<DescribedFace>> {
    let photo = |(index, people): (u64, &&[u64])| {
        people.iter().map(|&one| clear(take(one, index))).collect()
    };
    (0..).zip(people).map(photo).collect()
}

/// The first face of each of these photos.
fn firsts(lists: &[&[u32]]) -> Vec<Vec<FacePlace>> {
    lists
        .iter()
        .map(|list| list.iter().map(|&photo| FacePlace { photo, face: 0 }).collect())
        .collect()
}

fn group(photos: &[Vec<DescribedFace>], options: GroupOptions) -> Result<Vec<Vec<FacePlace>>> {
    empty(false).group(photos, &options, &mut quiet)
}

#[portable_test]
fn each_person_is_one_group_however_many_photos_they_have() {
    let people: Vec<_> =
        (0..300).map(|photo: u64| [photo.trailing_zeros().min(5).into()]).collect();
    let people: Vec<_> = people.iter().map(|one| &one[..]).collect();
    let groups = group(&photos(&people), GroupOptions::default()).unwrap();
    assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [150, 75, 37, 19, 10, 9]);
    let person = |place: &FacePlace| people[place.photo as usize];
    assert!(groups.iter().all(|faces| faces.iter().all(|face| person(face) == person(&faces[0]))));
    assert_eq!(group(&[vec![]], GroupOptions::default()), Ok(vec![]));
}

#[test]
fn two_faces_of_one_photo_are_never_one_person() {
    let groups = group(&photos(&[&[1, 1], &[1], &[1]]), GroupOptions::default()).unwrap();
    assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn a_poor_face_joins_a_group_and_never_two() {
    // The outer two are too unlike to be joined, until the middle one has joined either.
    let [left, middle, right] =
        [0.0, 0.7, 1.4f32].map(|turn| mix(&[(1, turn.cos()), (2, turn.sin())]));
    let sizes = |middle| {
        let photos = [clear(left.clone()), middle, clear(right.clone())].map(|face| vec![face]);
        group(&photos, GroupOptions::default()).unwrap().iter().map(Vec::len).collect::<Vec<_>>()
    };
    assert_eq!((sizes(clear(middle.clone())), sizes(middle.clone())), (vec![3], vec![2, 1]));
    let mut unfitted = middle;
    unfitted.quality.flaws = vec![Flaw::Unfitted];
    assert_eq!(sizes(unfitted), [1, 1, 1]);
}

#[test]
fn corrections_hold_and_contradictions_are_refused() {
    let photos = photos(&[&[1], &[1], &[2], &[2], &[3]]);
    let (together, apart) = (firsts(&[&[4, 2]]), firsts(&[&[0, 1]]));
    let options = GroupOptions { together, apart, ..GroupOptions::default() };
    assert_eq!(group(&photos, options.clone()), Ok(firsts(&[&[2, 3, 4], &[0], &[1]])));
    for together in [firsts(&[&[0, 4], &[4, 1]]), firsts(&[&[0, 5]])] {
        let refused = group(&photos, GroupOptions { together, ..options.clone() });
        assert_eq!(refused.unwrap_err().code(), "bad-option");
    }
}

#[test]
fn earlier_groups_grow_and_only_a_correction_changes_them() {
    let photos = photos(&[&[1], &[2], &[3], &[3], &[3], &[4]]);
    let earlier =
        GroupOptions { groups: firsts(&[&[0, 1], &[2], &[3]]), ..GroupOptions::default() };
    let groups = group(&photos, earlier.clone()).unwrap();
    assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [2, 2, 1, 1]);
    assert_eq!(groups[0], firsts(&[&[0, 1]])[0]);
    let (together, apart) = (firsts(&[&[2, 3]]), firsts(&[&[0, 1]]));
    let corrected = group(&photos, GroupOptions { together, apart, ..earlier });
    assert_eq!(corrected, Ok(firsts(&[&[2, 3, 4], &[0], &[1], &[5]])));
}

#[test]
fn progress_can_cancel_it() {
    let cancelled = empty(false)
        .group(&photos(&[&[1]]), &GroupOptions::default(), &mut |_| Err(Error::Cancelled));
    assert_eq!(cancelled, Err(Error::Cancelled));
}
