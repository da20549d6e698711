//! The trials of an evaluation, drawn once so that every method faces the same ones.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;

use super::duplicates::duplicates;
use super::protocol::Protocol;
use super::splits::{self, People, Split};
use crate::error::{Result, ensure};

/// What was evaluated, whatever the method.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// How the images were divided, in words.
    pub protocol: String,
    /// The seed of every random choice.
    pub seed: u32,
    /// Every person, in order of first appearance.
    pub labels: Vec<String>,
    /// The number of different images.
    pub images: usize,
    /// Groups of samples with identical pixels, by position. Only the first of a group is used.
    pub duplicates: Vec<Vec<usize>>,
}

/// What a trial's result counts towards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Main,
    OpenSet,
    Components(usize),
    TrainingSize(usize),
}

/// The splits for a set of labelled samples.
#[derive(Debug, Clone)]
pub struct Plan {
    /// What the plan covers.
    pub overview: Overview,
    /// Each sample's position in `overview.labels`.
    pub(super) classes: Vec<u32>,
    pub(super) pairs: Option<Vec<[usize; 2]>>,
    /// Each sample's first identical copy, which is mostly itself.
    originals: Vec<usize>,
    splits: Vec<Split>,
    /// Each trial's purpose, and its position in `splits`.
    trials: Vec<(Purpose, usize)>,
}

impl Plan {
    /// `contents` has a value for each label, such as a hash, that only identical images share.
    pub fn new<T: Ord>(labels: &[String], contents: &[T], protocol: &Protocol) -> Result<Self> {
        ensure!(labels.len() == contents.len(), BadSamples, "Each sample needs one label.");
        protocol.check(labels.len())?;
        let mut is_test = vec![false; labels.len()];
        protocol.test.iter().flatten().for_each(|&sample| is_test[sample] = true);

        let duplicates = duplicates(contents, &|sample| is_test[sample]);
        let mut originals = Vec::from_iter(0..labels.len());
        for group in &duplicates {
            group.iter().for_each(|&sample| originals[sample] = group[0]);
        }
        let mut names = Vec::new();
        let mut numbers = BTreeMap::new();
        let mut number = |label| {
            *numbers.entry(label).or_insert_with(|| {
                names.push(String::clone(label));
                names.len() as u32 - 1
            })
        };
        let classes: Vec<u32> = labels.iter().map(&mut number).collect();
        let mut people = vec![Vec::new(); names.len()];
        for sample in (0..labels.len()).filter(|&sample| originals[sample] == sample) {
            people[classes[sample] as usize].push(sample);
        }
        people.retain(|own| !own.is_empty());
        ensure!(
            people.len() >= 2,
            BadSamples,
            "An evaluation needs different images of at least two people; these show {}.",
            people.len()
        );

        let images = people.iter().map(Vec::len).sum();
        let seed = protocol.seed;
        let overview =
            Overview { protocol: String::new(), seed, labels: names, images, duplicates };
        let pairs = protocol.pairs.clone();
        let mut plan = Self { overview, classes, pairs, originals, splits: vec![], trials: vec![] };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.into());
        plan.add_main_trials(&people, &is_test, protocol, &mut random)?;
        plan.add_further_trials(&people, protocol, &mut random);
        Ok(plan)
    }

    fn add_main_trials(
        &mut self,
        people: &People,
        is_test: &[bool],
        protocol: &Protocol,
        random: &mut Xoshiro256PlusPlus,
    ) -> Result<()> {
        let (description, splits) = if let Some(pairs) = &protocol.pairs {
            let same = pairs.iter().filter(|[a, b]| self.classes[*a] == self.classes[*b]).count();
            ensure!(
                same > 0 && same < pairs.len(),
                BadSamples,
                "{same} of the {} pairs show one person. Give pairs of both kinds.",
                pairs.len()
            );
            (format!("{} pairs", pairs.len()), vec![pairs.as_flattened().to_vec()])
        } else if protocol.test.is_some() {
            let test = people.iter().flatten().copied().filter(|&sample| is_test[sample]);
            ("a fixed test set".into(), vec![test.collect()])
        } else if let Some(count) = protocol.first {
            (format!("the first {count} of each person"), vec![splits::after_first(people, count)])
        } else if let Some(count) = protocol.random {
            let repeats = protocol.repeats.unwrap_or(10);
            let splits = (0..repeats).map(|_| splits::after_random(people, count, random));
            (format!("{repeats} draws of a random {count} of each person"), splits.collect())
        } else if protocol.leave_one_out {
            ("leave one out".into(), splits::leave_one_out(people))
        } else {
            let splits = splits::folds(people, protocol.folds.unwrap_or(5), random);
            (format!("{} folds", splits.len()), splits)
        };

        let recognisable = |split: &Split| {
            let enrolled = self.enrolled(&self.training(split));
            split.iter().any(|&sample| enrolled[self.classes[sample] as usize])
        };
        ensure!(
            protocol.pairs.is_some() || splits.first().is_some_and(recognisable),
            BadSamples,
            "Nobody has both an image to train on and a different one to test on. The most that a \
             person has is {}. Add images, or train on fewer.",
            people.iter().map(Vec::len).max().unwrap_or(0)
        );
        self.overview.protocol = description;
        self.add(Purpose::Main, splits);
        Ok(())
    }

    fn add_further_trials(
        &mut self,
        people: &People,
        protocol: &Protocol,
        random: &mut Xoshiro256PlusPlus,
    ) {
        // Leaving one out at every point of a sweep would take hours, so five folds stand in.
        let mut usual = 0..self.splits.len();
        if protocol.leave_one_out {
            self.splits.extend(splits::folds(people, 5, random));
            usual = usual.end..self.splits.len();
        }
        for count in distinct(protocol.component_counts()) {
            self.trials.extend(usual.clone().map(|split| (Purpose::Components(count), split)));
        }
        if self.pairs.is_some() {
            return;
        }
        if protocol.open_set {
            let splits = splits::with_strangers(people, &self.splits[usual], random);
            self.add(Purpose::OpenSet, splits);
        }
        // Past the median, a point would describe the few people with many images.
        let mut sizes: Vec<_> = people.iter().map(Vec::len).filter(|&size| size > 1).collect();
        sizes.sort_unstable();
        let median = sizes.get(sizes.len() / 2).copied().unwrap_or(0);
        for size in distinct(protocol.training_sizes()).into_iter().filter(|&size| size < median) {
            // Every size starts from the same shuffles, so a larger training set holds the smaller.
            let (draws, mut random) = (0..protocol.repeats.unwrap_or(3), random.clone());
            let splits = draws.map(|_| splits::after_random(people, size, &mut random)).collect();
            self.add(Purpose::TrainingSize(size), splits);
        }
    }

    fn add(&mut self, purpose: Purpose, splits: Vec<Split>) {
        self.trials.extend((0..splits.len()).map(|index| (purpose, self.splits.len() + index)));
        self.splits.extend(splits);
    }

    /// The number of trials that each method goes through.
    pub fn trials(&self) -> usize {
        self.trials.len()
    }

    /// A trial's purpose and its test samples.
    pub(super) fn trial(&self, index: usize) -> Option<(Purpose, &[usize])> {
        self.trials.get(index).map(|&(purpose, split)| (purpose, &self.splits[split][..]))
    }

    /// One copy of each image that is neither among `test` nor identical to one that is.
    pub(super) fn training(&self, test: &[usize]) -> Vec<usize> {
        let mut usable: Vec<_> = self.originals.iter().enumerate().map(|(i, &o)| i == o).collect();
        test.iter().for_each(|&sample| usable[self.originals[sample]] = false);
        (0..usable.len()).filter(|&sample| usable[sample]).collect()
    }

    /// For each class, whether one of `samples` belongs to it.
    pub(super) fn enrolled(&self, samples: &[usize]) -> Vec<bool> {
        let mut enrolled = vec![false; self.overview.labels.len()];
        samples.iter().for_each(|&sample| enrolled[self.classes[sample] as usize] = true);
        enrolled
    }
}

fn distinct(values: &[usize]) -> Vec<usize> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    values
}
