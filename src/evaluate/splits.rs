//! Ways to choose test images. A split is its test images: all the others are for training.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// Each person's samples, in the order given.
pub type People = [Vec<usize>];
pub type Split = Vec<usize>;

/// A person with one image is always in training, since nothing could recognise them otherwise.
fn testable(people: &People) -> impl Iterator<Item = &Vec<usize>> {
    people.iter().filter(|own| own.len() > 1)
}

fn shuffled(samples: &[usize], random: &mut Xoshiro256PlusPlus) -> Vec<usize> {
    let mut samples = samples.to_vec();
    samples.shuffle(random);
    samples
}

/// Stratified: one deal runs on from person to person, so folds differ in size by at most one.
pub fn folds(people: &People, count: usize, random: &mut Xoshiro256PlusPlus) -> Vec<Split> {
    let deck: Vec<_> = testable(people).flat_map(|own| shuffled(own, random)).collect();
    let fold = |first: usize| deck[first..].iter().step_by(count).copied().collect();
    (0..count.min(deck.len())).map(fold).collect()
}

pub fn leave_one_out(people: &People) -> Vec<Split> {
    testable(people).flatten().map(|&sample| vec![sample]).collect()
}

pub fn after_first(people: &People, training: usize) -> Split {
    people.iter().flat_map(|own| own.iter().skip(training)).copied().collect()
}

pub fn after_random(people: &People, training: usize, random: &mut Xoshiro256PlusPlus) -> Split {
    people.iter().flat_map(|own| shuffled(own, random).into_iter().skip(training)).collect()
}

/// Five splits like the given ones, each with a different fifth of the people wholly left out of
/// training. Two people always stay, since no method can be fitted on fewer.
pub fn with_strangers(
    people: &People,
    like: &[Split],
    random: &mut Xoshiro256PlusPlus,
) -> Vec<Split> {
    if people.len() < 3 {
        return Vec::new();
    }
    let order = shuffled(&Vec::from_iter(0..people.len()), random);
    let rounds = people.len().min(5);
    let round = |(round, known): (usize, &Split)| {
        let strangers = order[round..].iter().step_by(rounds).flat_map(|&person| &people[person]);
        let mut split: Split = known.iter().chain(strangers).copied().collect();
        split.sort_unstable();
        split.dedup();
        split
    };
    like.iter().cycle().take(rounds).enumerate().map(round).collect()
}
