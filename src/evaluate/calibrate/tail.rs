//! From counted distances to thresholds that should hold for people who were not counted.

use super::RATES;

/// People are dealt into this many groups, and the estimate is repeated without each in turn.
pub const GROUPS: usize = 20;
/// Distances from 0 to 2 are counted in this many steps.
const STEPS: usize = 8192;
/// A rate is measured when at least this many pairs of photos fall under its threshold.
const MIN_FALSE_MATCHES: f64 = 10.0;
/// With this many, a few lookalikes or wrong labels hardly move a threshold.
const STEADY_FALSE_MATCHES: f64 = 30.0;
/// This many may be chance, even where the rate leads one to expect none.
const CHANCE_FALSE_MATCHES: f64 = 2.0;
/// Within a group the rate is promised to be at most this many times that over all. Less is allowed
/// here, which leaves a margin for other people of the group.
const GROUP_PROMISE: f64 = 3.0;
const GROUP_ALLOWANCE: f64 = 2.0;

/// Distances between different people, for one number of enrolled samples.
pub struct Tail {
    /// The distinct pairs of photos behind the counts.
    pairs: f64,
    all: Vec<u32>,
    /// For each group, the comparisons in which one of its people took part.
    by_group: Vec<Vec<u32>>,
}

impl Tail {
    pub fn new(pairs: f64, groups: usize) -> Self {
        Self { pairs, all: vec![0; STEPS], by_group: vec![vec![0; STEPS]; groups] }
    }

    pub fn add(&mut self, distance: f32, people: [usize; 2]) {
        let step = step_of(distance);
        let [one, other] = people.map(|person| person % self.by_group.len());
        self.all[step] += 1;
        self.by_group[one][step] += 1;
        self.by_group[other][step] += u32::from(other != one);
    }

    /// How many of `RATES` there are enough pairs to measure. At least two.
    pub fn measured(&self) -> usize {
        RATES.partition_point(|rate| rate * self.pairs >= MIN_FALSE_MATCHES).max(2)
    }

    /// The share of the comparisons that match. One within a step of the threshold counts.
    pub fn rate_at(&self, threshold: f32) -> f64 {
        f64::from(self.all[..=step_of(threshold)].iter().sum::<u32>()) / total(&self.all)
    }

    /// One for each of `RATES`. A measured one is lowered by its standard error. Past those, each
    /// power of ten takes off the same share as the last two did, although tails tend to flatten.
    pub fn thresholds(&self) -> [f64; RATES.len()] {
        let found = |index: usize| self.at(RATES[index]);
        let last = self.measured() - 1;
        let span = last.min(2);
        let fall = (found(last) / found(last - span)).powf(1.0 / span as f64);
        let mut thresholds = [0.0; RATES.len()];
        for (index, rate) in RATES.into_iter().enumerate() {
            thresholds[index] = match index.saturating_sub(last) {
                0 => found(index) / self.error_factor(rate),
                // The first rate past the measured ones still has a few false matches to go by.
                1 => (thresholds[last] * fall).min(found(index)),
                _ => thresholds[index - 1] * fall,
            };
        }
        thresholds
    }

    /// What a group asks for. It is too small to extrapolate from, so past the rates that it measures
    /// it keeps its proportion to the thresholds of the whole sets.
    pub fn group_thresholds(&self, overall: &[f64; RATES.len()]) -> [f64; RATES.len()] {
        let allowed = RATES.map(|rate| rate * GROUP_ALLOWANCE);
        let last =
            allowed.partition_point(|rate| rate * self.pairs >= STEADY_FALSE_MATCHES).max(1) - 1;
        let proportion = self.at(allowed[last]) / overall[last];
        std::array::from_fn(|index| match index <= last {
            true => self.at(allowed[index]),
            false => (overall[index] * proportion).min(self.promised(RATES[index])),
        })
    }

    /// The threshold past which a group plainly breaks the promise for this rate, however few its pairs.
    pub fn promised(&self, rate: f64) -> f64 {
        self.at((rate * GROUP_PROMISE).max(CHANCE_FALSE_MATCHES / self.pairs))
    }

    /// The lowest rate whose threshold is steady.
    pub fn steady_rate(&self) -> f64 {
        (3.0 * STEADY_FALSE_MATCHES / self.pairs).clamp(1e-4, 1e-1)
    }

    /// The distance under which this share of the comparisons lies.
    pub fn at(&self, rate: f64) -> f64 {
        quantile(&self.all, rate)
    }

    /// The standard error of a threshold, as a factor. Comparisons that share a person are far from
    /// independent, so it comes from a jackknife over people, and is wide when they are few.
    fn error_factor(&self, rate: f64) -> f64 {
        let without = |group: &Vec<u32>| {
            let rest: Vec<u32> = self.all.iter().zip(group).map(|(all, own)| all - own).collect();
            quantile(&rest, rate).ln()
        };
        let repeats: Vec<f64> = self.by_group.iter().map(without).collect();
        let count = repeats.len() as f64;
        let mean = repeats.iter().sum::<f64>() / count;
        let spread: f64 = repeats.iter().map(|repeat| (repeat - mean).powi(2)).sum();
        (spread * (count - 1.0) / count).sqrt().exp()
    }
}

fn step_of(distance: f32) -> usize {
    ((distance * (STEPS / 2) as f32) as usize).min(STEPS - 1)
}

fn total(counts: &[u32]) -> f64 {
    counts.iter().sum::<u32>().max(1).into()
}

/// The distance under which this share of the counts lies, less a step. It is above 0.
fn quantile(counts: &[u32], share: f64) -> f64 {
    let mut allowed = share * total(counts);
    for (step, &count) in counts.iter().enumerate() {
        if f64::from(count) > allowed {
            return (step as f64 + allowed / f64::from(count) - 1.0).max(0.1) / (STEPS / 2) as f64;
        }
        allowed -= f64::from(count);
    }
    1.0
}
