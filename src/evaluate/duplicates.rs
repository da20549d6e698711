//! Finds samples that are copies of one another.

use std::collections::BTreeMap;

/// The groups of two or more equal `contents`, by position, in the order of their first members.
/// A group's first member is its original: the earliest that is not `held_out`, if there is one.
pub fn duplicates<T: Ord>(contents: &[T], held_out: &dyn Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..contents.len());
    order.sort_unstable_by_key(|&sample| (&contents[sample], held_out(sample), sample));
    let groups =
        order.chunk_by(|&a, &b| contents[a] == contents[b]).filter(|group| group.len() > 1);
    let by_original = groups.map(|group| (group[0], group.to_vec()));
    BTreeMap::from_iter(by_original).into_values().collect()
}
