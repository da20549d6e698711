//! Whether samples plainly show more than one person.

use crate::describe::{Curve, Descriptor};
use crate::math::vector;

/// The places in `new` of samples that are on average more than the curve's `apart` from all the others, the
/// `known` ones included. Empty if all could be one person.
///
/// A group grows from the known samples, or else from the most typical new one, always by the sample
/// nearest to it. Each step parts the samples in two, and the widest such gap is judged. Its measure is
/// the mean distance between the two sides' samples, which does not depend on how many there are,
/// widened where those lie in a crowd.
pub fn outsiders<'a>(
    known: impl Iterator<Item = &'a Descriptor>,
    new: &[&Descriptor],
    curve: &Curve,
) -> Vec<usize> {
    let Some(apart) = curve.apart() else { return Vec::new() };
    let alone = |descriptor: &Descriptor| Side {
        sum: descriptor.to_vec(),
        widening: curve.crowd().map_or(0.0, |crowd| crowd.widening(descriptor, &[])),
        count: 1.0,
    };
    let mut waiting: Vec<_> = new.iter().map(|new| alone(new)).enumerate().collect();
    let (mut inside, mut outside) = (Side::default(), Side::default());
    known.for_each(|descriptor| inside.add(1.0, &alone(descriptor)));
    waiting.iter().for_each(|(_, one)| outside.add(1.0, one));

    let (mut widest, mut found) = (apart, Vec::new());
    while !waiting.is_empty() {
        if inside.count > 0.0 && inside.gap(&outside) > widest {
            widest = inside.gap(&outside);
            found = waiting.iter().map(|(place, _)| *place).collect();
        }
        let group = if inside.count > 0.0 { &inside } else { &outside };
        let distances = waiting.iter().map(|(_, one)| -vector::dot(&one.sum, &group.sum));
        let (_, nearest) = waiting.remove(vector::order(distances)[0]);
        inside.add(1.0, &nearest);
        outside.add(-1.0, &nearest);
    }
    found
}

/// Sums over some samples.
#[derive(Default)]
struct Side {
    sum: Vec<f32>,
    widening: f32,
    count: f32,
}

impl Side {
    fn add(&mut self, times: f32, other: &Self) {
        self.sum.resize(other.sum.len(), 0.0);
        vector::add_scaled(&mut self.sum, times, &other.sum);
        self.widening += times * other.widening;
        self.count += times * other.count;
    }

    fn gap(&self, other: &Self) -> f32 {
        let cosine = vector::dot(&self.sum, &other.sum) / (self.count * other.count);
        1.0 - cosine + self.widening / self.count + other.widening / other.count
    }
}
