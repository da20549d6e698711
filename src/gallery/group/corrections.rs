//! The clusters that grouping starts from: single faces, earlier groups, and what the user has joined.

use std::collections::{BTreeMap, BTreeSet};

use super::cluster::{APART, Cluster, EARLIER, Tag};
use super::{FacePlace, GroupOptions};
use crate::describe::DescribedFace;
use crate::error::{Result, ensure};

/// Disjoint sets of faces, each with the lists of faces to keep apart that it has a member of.
struct Sets {
    parents: Vec<usize>,
    apart: BTreeMap<usize, BTreeSet<Tag>>,
}

impl Sets {
    fn root(&mut self, mut face: usize) -> usize {
        while self.parents[face] != face {
            self.parents[face] = self.parents[self.parents[face]];
            face = self.parents[face];
        }
        face
    }

    /// Joins two faces' sets, unless they must stay apart.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        if one == other {
            return true;
        }
        if self.apart.get(&one).zip(self.apart.get(&other)).is_some_and(|(a, b)| !a.is_disjoint(b))
        {
            return false;
        }
        self.parents[other] = one;
        if let Some(tags) = self.apart.remove(&other) {
            self.apart.entry(one).or_default().extend(tags);
        }
        true
    }
}

pub fn first_clusters(
    photos: &[Vec<DescribedFace>],
    options: &GroupOptions,
    alone: &dyn Fn(FacePlace) -> Cluster,
) -> Result<Vec<Cluster>> {
    let in_photo = |(photo, faces): (u32, &Vec<_>)| {
        (0..faces.len() as u32).map(move |face| FacePlace { photo, face })
    };
    let places: Vec<_> = (0..).zip(photos).flat_map(in_photo).collect();
    let numbered = |name: &str, lists: &[Vec<FacePlace>]| -> Result<Vec<Vec<usize>>> {
        let number = |place @ FacePlace { photo, face }: &FacePlace| {
            let found = places.binary_search(place);
            ensure!(
                found.is_ok(),
                BadOption,
                "`{name}` lists face {face} of photo {photo}, and there is none. Pass the photos in the same order as before."
            );
            Ok(found.unwrap_or_default())
        };
        lists.iter().map(|list| list.iter().map(number).collect()).collect()
    };

    let mut sets = Sets { parents: (0..places.len()).collect(), apart: BTreeMap::new() };
    for (tag, list) in (APART..).zip(numbered("apart", &options.apart)?) {
        for face in list {
            sets.apart.entry(face).or_default().insert(tag);
        }
    }
    for list in numbered("together", &options.together)? {
        for &face in &list {
            let FacePlace { photo, face: index } = places[face];
            ensure!(
                sets.join(list[0], face),
                BadOption,
                "`together` joins face {index} of photo {photo} with a face that `apart` keeps from it. Take back one of the two corrections."
            );
        }
    }
    // Of two faces that must part, the group keeps the one that it lists first, and the other starts afresh.
    let mut earlier = vec![false; places.len()];
    for list in numbered("groups", &options.groups)? {
        list.iter().for_each(|&face| earlier[face] |= sets.join(list[0], face));
    }

    let mut clusters: Vec<Option<Cluster>> = places.iter().map(|_| None).collect();
    for (face, &place) in places.iter().enumerate() {
        let (root, mut own) = (sets.root(face), alone(place));
        let tags = sets.apart.remove(&root).into_iter().flatten();
        tags.chain(earlier[face].then_some(EARLIER)).for_each(|tag| own.tag(tag));
        match &mut clusters[root] {
            Some(cluster) => cluster.absorb(own),
            empty => *empty = Some(own),
        }
    }
    Ok(clusters.into_iter().flatten().collect())
}
