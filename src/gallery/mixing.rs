//! Whether samples plainly show more than one person.

use crate::describe::Descriptor;
use crate::math::vector;

/// The places in `new` of samples that are on average more than `apart` from all the others, the
/// `known` ones included. Empty if all could be one person.
///
/// A group grows from the known samples, or else from the most typical new one, always by the sample
/// nearest to it. Each step parts the samples in two, and the widest such gap is judged. Its measure is
/// the mean distance between the two sides' samples, which does not depend on how many there are.
pub fn outsiders<'a>(
    known: impl Iterator<Item = &'a Descriptor>,
    new: &[&Descriptor],
    apart: f32,
) -> Vec<usize> {
    let mut waiting: Vec<_> = new.iter().map(|new| new.to_vec()).enumerate().collect();
    let length = new.first().map_or(0, |first| first.length());
    let (mut inside, mut outside, mut members) = (vec![0.0; length], vec![0.0; length], 0);
    for descriptor in known {
        vector::add_scaled(&mut inside, 1.0, &descriptor.to_vec());
        members += 1;
    }
    waiting.iter().for_each(|(_, values)| vector::add_scaled(&mut outside, 1.0, values));

    let (mut widest, mut found) = (apart, Vec::new());
    while !waiting.is_empty() {
        if members > 0 {
            let gap = 1.0 - vector::dot(&inside, &outside) / (members * waiting.len()) as f32;
            if gap > widest {
                (widest, found) = (gap, waiting.iter().map(|(place, _)| *place).collect());
            }
        }
        let group = if members > 0 { &inside } else { &outside };
        let nearest =
            vector::order(waiting.iter().map(|(_, values)| -vector::dot(values, group)))[0];
        let (_, values) = waiting.remove(nearest);
        vector::add_scaled(&mut inside, 1.0, &values);
        vector::add_scaled(&mut outside, -1.0, &values);
        members += 1;
    }
    found
}
