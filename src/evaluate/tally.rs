//! Counts the answers that one method gives for one purpose, and the time that they take.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::rates::{Rates, correct_pairs, interval, share};

/// Past this many impostor distances, a uniform sample of them is kept.
const MAX_IMPOSTORS: usize = 4_000_000;
const MAX_RANK: usize = 50;

/// Distances that should and should not have matched.
pub struct Distances {
    genuine: Vec<f32>,
    impostors: Vec<f32>,
    seen: u64,
    random: Xoshiro256PlusPlus,
}

impl Default for Distances {
    fn default() -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(0);
        Self { genuine: Vec::new(), impostors: Vec::new(), seen: 0, random }
    }
}

impl Distances {
    fn add(&mut self, distance: f32, is_genuine: bool) {
        if is_genuine {
            return self.genuine.push(distance);
        }
        self.seen += 1;
        if self.impostors.len() < MAX_IMPOSTORS {
            self.impostors.push(distance);
        } else if let Ok(slot @ ..MAX_IMPOSTORS) = self.random.random_range(0..self.seen).try_into()
        {
            self.impostors[slot] = distance;
        }
    }

    pub fn rates(self) -> Option<Rates> {
        Rates::new(self.genuine, self.impostors)
    }
}

/// What the trials took, in sum.
#[derive(Default)]
pub struct Costs {
    fits: usize,
    train_ms: f64,
    matches: usize,
    match_ms: f64,
}

impl Costs {
    pub fn add_trial(&mut self, train_ms: f64, matches: usize, match_ms: f64) {
        self.fits += 1;
        self.train_ms += train_ms;
        self.matches += matches;
        self.match_ms += match_ms;
    }

    pub fn ms_to_train(&self) -> f64 {
        self.train_ms / self.fits as f64
    }

    pub fn ms_to_match(&self) -> f64 {
        self.match_ms / self.matches as f64
    }
}

#[derive(Default)]
pub struct Tally {
    pub tests: usize,
    /// The different images or pairs among the tests. Testing one again adds no certainty.
    distinct: BTreeSet<usize>,
    /// How often the right person came first, second and so on.
    ranks: Vec<usize>,
    /// How often each sample got each answer.
    pub answers: BTreeMap<(usize, Option<u32>), usize>,
    /// A probe against each enrolled person.
    pub verification: Distances,
    /// A probe's best candidate: genuine if it is right, an impostor if the probe is a stranger.
    pub open_set: Distances,
    pub components: Option<usize>,
    pub costs: Costs,
}

impl Tally {
    /// A probe of someone who is enrolled.
    pub fn add_probe(&mut self, sample: usize, class: u32, ranking: &[(u32, f32)]) {
        self.tests += 1;
        self.distinct.insert(sample);
        *self.answers.entry((sample, ranking.first().map(|best| best.0))).or_default() += 1;
        self.ranks.resize(self.ranks.len().max(ranking.len().min(MAX_RANK)), 0);
        let rank = ranking.iter().position(|candidate| candidate.0 == class);
        if let Some(count) = rank.and_then(|rank| self.ranks.get_mut(rank)) {
            *count += 1;
        }
        let own = rank.map_or(f32::INFINITY, |rank| ranking[rank].1);
        self.open_set.add(if rank == Some(0) { own } else { f32::INFINITY }, true);
        self.verification.add(own, true);
    }

    /// The same probe's distances from everyone else.
    pub fn add_impostors(&mut self, class: u32, ranking: &[(u32, f32)]) {
        for other in ranking.iter().filter(|candidate| candidate.0 != class) {
            self.verification.add(other.1, false);
        }
    }

    /// A probe of someone who is not enrolled. One that failed says nothing about false matches.
    pub fn add_stranger(&mut self, ranking: &[(u32, f32)]) {
        if let Some(best) = ranking.first() {
            self.open_set.add(best.1, false);
        }
    }

    /// Each pair's distance, and whether it shows one person.
    pub fn add_pairs(&mut self, pairs: &[(f32, bool)]) {
        self.tests = pairs.len();
        self.distinct.extend(0..pairs.len());
        self.ranks = vec![correct_pairs(pairs)];
        for &(distance, same) in pairs.iter().filter(|pair| pair.1 || pair.0.is_finite()) {
            self.verification.add(distance, same);
        }
    }

    pub fn accuracy(&self) -> f64 {
        share(self.ranks.first().copied().unwrap_or(0), self.tests)
    }

    pub fn interval(&self) -> [f64; 2] {
        interval(self.accuracy(), self.distinct.len())
    }

    pub fn rank_curve(&self) -> Vec<f64> {
        let mut within = 0;
        let running = self.ranks.iter().map(|count| {
            within += count;
            share(within, self.tests)
        });
        running.collect()
    }
}
