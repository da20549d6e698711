//! Grows the forest's trees. Splits minimise entropy: with many classes, Gini impurity peels them
//! off one at a time and makes trees as deep as there are people.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::math::Matrix;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Leaf {
        class: u32,
    },
    /// Values below the threshold go to the node at `children`, and the rest to the next one.
    Split {
        feature: u32,
        threshold: f32,
        children: u32,
    },
}

/// A training sample in one tree's bootstrap.
#[derive(Clone, Copy, Default)]
struct Drawn {
    sample: u32,
    class: u32,
    times: u32,
    /// Its level of the feature under trial.
    level: u8,
}

#[derive(Clone, Copy)]
struct Cut {
    feature: usize,
    /// The highest level on the low side, and the lowest on the high side.
    levels: (u8, u8),
    entropy: f32,
}

/// Features rounded to 256 levels and stored by column, so that a trial reads one short run.
struct Levels {
    samples: usize,
    levels: Vec<u8>,
    /// For each feature: its lowest value, and the width of a level.
    ranges: Vec<(f32, f32)>,
}

impl Levels {
    fn new(features: &Matrix) -> Self {
        let samples = features.rows();
        let mut ranges: Vec<_> = features.row(0).iter().map(|&value| (value, value)).collect();
        for row in features.iter() {
            for ((low, high), &value) in ranges.iter_mut().zip(row) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        ranges.iter_mut().for_each(|range| range.1 = (range.1 - range.0) / 255.0);
        let mut levels = vec![0; features.values().len()];
        for (sample, row) in features.iter().enumerate() {
            for (feature, (value, (low, width))) in row.iter().zip(&ranges).enumerate() {
                levels[feature * samples + sample] = ((value - low) / width + 0.5) as u8;
            }
        }
        Self { samples, levels, ranges }
    }

    fn column(&self, feature: usize) -> &[u8] {
        &self.levels[feature * self.samples..][..self.samples]
    }

    fn threshold(&self, cut: Cut) -> f32 {
        let (low, width) = self.ranges[cut.feature];
        low + width * f32::from(cut.levels.0).midpoint(cut.levels.1.into())
    }
}

pub struct Grower<'a> {
    levels: Levels,
    labels: &'a [u32],
    random: Xoshiro256PlusPlus,
    /// The features that vary at all, shuffled as splits draw from them.
    features: Vec<u32>,
    trials: usize,
    /// `n * ln(n)` for every count.
    n_log_n: Vec<f32>,
    /// Each class's count in the node being split, and on the low side of a cut. Otherwise zero.
    totals: Vec<u32>,
    below: Vec<u32>,
    sorted: Vec<Drawn>,
}

impl<'a> Grower<'a> {
    pub fn new(
        features: &Matrix,
        labels: &'a [u32],
        classes: usize,
        random: Xoshiro256PlusPlus,
    ) -> Self {
        let levels = Levels::new(features);
        let varies = |&feature: &u32| levels.ranges[feature as usize].1 > 0.0;
        let features: Vec<u32> = (0..features.columns() as u32).filter(varies).collect();
        Self {
            trials: features.len().isqrt(),
            n_log_n: (0..=labels.len()).map(|n| n as f32 * (n.max(1) as f32).ln()).collect(),
            totals: vec![0; classes],
            below: vec![0; classes],
            sorted: vec![Drawn::default(); labels.len()],
            levels,
            labels,
            random,
            features,
        }
    }

    /// One tree, split until each leaf holds one class or samples that cannot be told apart.
    pub fn grow(&mut self) -> Vec<Node> {
        let mut drawn = self.bootstrap();
        let mut tree = vec![Node::Leaf { class: 0 }];
        let mut pending = vec![(0, drawn.as_mut_slice())];
        while let Some((index, members)) = pending.pop() {
            members.iter().for_each(|member| self.totals[member.class as usize] += member.times);
            let classes = members.iter().map(|member| member.class);
            let class = classes.clone().max_by_key(|&c| self.totals[c as usize]).unwrap_or(0);
            let is_pure = classes.clone().all(|other| other == class);
            let cut = if is_pure { None } else { self.best_cut(members) };
            members.iter().for_each(|member| self.totals[member.class as usize] = 0);

            tree[index] = Node::Leaf { class };
            let Some(cut) = cut else { continue };
            let children = tree.len();
            tree[index] = Node::Split {
                feature: cut.feature as u32,
                threshold: self.levels.threshold(cut),
                children: children as u32,
            };
            tree.extend([Node::Leaf { class }; 2]);
            self.sort_by_feature(members, cut.feature);
            members.copy_from_slice(&self.sorted[..members.len()]);
            let (low, high) =
                members.split_at_mut(members.partition_point(|m| m.level <= cut.levels.0));
            pending.extend([(children, low), (children + 1, high)]);
        }
        tree
    }

    fn bootstrap(&mut self) -> Vec<Drawn> {
        let samples = (0..).zip(self.labels);
        let mut drawn: Vec<_> =
            samples.map(|(sample, &class)| Drawn { sample, class, times: 0, level: 0 }).collect();
        for _ in self.labels {
            drawn[self.random.random_range(0..self.labels.len() as u32) as usize].times += 1;
        }
        drawn.retain(|member| member.times > 0);
        drawn
    }

    /// The best cut of a few random features. One that is constant here does not count as a trial.
    fn best_cut(&mut self, members: &[Drawn]) -> Option<Cut> {
        let mut best: Option<Cut> = None;
        let mut tried = 0;
        for next in 0..self.features.len() {
            let pick = self.random.random_range(next as u32..self.features.len() as u32);
            self.features.swap(next, pick as usize);
            let Some(cut) = self.cut(members, self.features[next] as usize) else { continue };
            if best.is_none_or(|best| cut.entropy < best.entropy) {
                best = Some(cut);
            }
            tried += 1;
            if tried == self.trials {
                break;
            }
        }
        best
    }

    /// The cut of one feature with the least entropy, up to a constant of the node.
    fn cut(&mut self, members: &[Drawn], feature: usize) -> Option<Cut> {
        self.sort_by_feature(members, feature);
        let sorted = &self.sorted[..members.len()];
        let term = |count: u32| self.n_log_n[count as usize];
        let total: u32 = sorted.iter().map(|member| member.times).sum();
        let (mut moved, mut class_terms) = (0, 0.0);
        let mut best = Cut { feature, levels: (0, 0), entropy: f32::INFINITY };
        for (member, next) in sorted.iter().zip(&sorted[1..]) {
            let class = member.class as usize;
            let (below, above) = (self.below[class], self.totals[class] - self.below[class]);
            class_terms += term(below + member.times) - term(below)
                + (term(above - member.times) - term(above));
            self.below[class] += member.times;
            moved += member.times;
            let entropy = term(moved) + term(total - moved) - class_terms;
            if entropy < best.entropy && member.level < next.level {
                best = Cut { feature, levels: (member.level, next.level), entropy };
            }
        }
        sorted.iter().for_each(|member| self.below[member.class as usize] = 0);
        best.entropy.is_finite().then_some(best)
    }

    /// Puts the members at the start of `self.sorted`, with their levels, lowest first.
    fn sort_by_feature(&mut self, members: &[Drawn], feature: usize) {
        const INSERTION_SORT_UP_TO: usize = 24;
        let column = self.levels.column(feature);
        let levelled = members.iter().map(|m| Drawn { level: column[m.sample as usize], ..*m });
        if members.len() <= INSERTION_SORT_UP_TO {
            for (mut place, member) in levelled.enumerate() {
                while place > 0 && self.sorted[place - 1].level > member.level {
                    self.sorted[place] = self.sorted[place - 1];
                    place -= 1;
                }
                self.sorted[place] = member;
            }
            return;
        }
        let mut starts = [0u32; 256];
        levelled.clone().for_each(|member| starts[usize::from(member.level)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for member in levelled {
            let place = &mut starts[usize::from(member.level)];
            self.sorted[*place as usize] = member;
            *place += 1;
        }
    }
}
