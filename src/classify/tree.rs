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
    /// Each class's count in the node being split, and on the high side of a cut. Otherwise zero.
    totals: Vec<u32>,
    above: Vec<u32>,
    unsorted: Vec<Drawn>,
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
            above: vec![0; classes],
            unsorted: vec![Drawn::default(); labels.len()],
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
            let (low, high) = partition(members, self.levels.column(cut.feature), cut.levels.0);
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

    /// The best cut of a few random features, or of more if all of those are constant here.
    fn best_cut(&mut self, members: &[Drawn]) -> Option<Cut> {
        let total = members.iter().map(|member| member.times).sum();
        let mut best: Option<Cut> = None;
        for next in 0..self.features.len() {
            if next >= self.trials && best.is_some() {
                break;
            }
            let pick = self.random.random_range(next as u32..self.features.len() as u32);
            self.features.swap(next, pick as usize);
            let cut = self.cut(members, total, self.features[next] as usize);
            if cut.entropy < best.map_or(f32::INFINITY, |best| best.entropy) {
                best = Some(cut);
            }
        }
        best
    }

    /// The cut of one feature with the least entropy, up to a constant of the node; infinite if
    /// there is none. Members cross from the top down, so those at level 0 never have to be
    /// visited, and most bins of a histogram are 0.
    fn cut(&mut self, members: &[Drawn], total: u32, feature: usize) -> Cut {
        let count = self.sort_above_zero(members, feature);
        let sorted = &self.sorted[..count];
        let term = |count: u32| self.n_log_n[count as usize];
        let (mut moved, mut class_terms) = (0, 0.0);
        let mut best = Cut { feature, levels: (0, 0), entropy: f32::INFINITY };
        for (place, member) in sorted.iter().enumerate().rev() {
            let class = member.class as usize;
            let (above, below) = (self.above[class], self.totals[class] - self.above[class]);
            class_terms += term(above + member.times) - term(above)
                + (term(below - member.times) - term(below));
            self.above[class] += member.times;
            moved += member.times;
            let entropy = term(moved) + term(total - moved) - class_terms;
            let next = place.checked_sub(1).map_or(0, |place| sorted[place].level);
            if entropy < best.entropy && next < member.level && moved < total {
                best = Cut { feature, levels: (next, member.level), entropy };
            }
        }
        sorted.iter().for_each(|member| self.above[member.class as usize] = 0);
        best
    }

    /// Puts the members above level 0 at the start of `self.sorted`, lowest first, and counts them.
    fn sort_above_zero(&mut self, members: &[Drawn], feature: usize) -> usize {
        const INSERTION_SORT_UP_TO: usize = 24;
        let column = self.levels.column(feature);
        let mut count = 0;
        for member in members {
            // No branch: zeros are too irregular to predict.
            let level = column[member.sample as usize];
            self.unsorted[count] = Drawn { level, ..*member };
            count += usize::from(level > 0);
        }
        let unsorted = &self.unsorted[..count];
        if count <= INSERTION_SORT_UP_TO {
            for (mut place, &member) in unsorted.iter().enumerate() {
                while place > 0 && self.sorted[place - 1].level > member.level {
                    self.sorted[place] = self.sorted[place - 1];
                    place -= 1;
                }
                self.sorted[place] = member;
            }
            return count;
        }
        let mut starts = [0u32; 256];
        unsorted.iter().for_each(|member| starts[usize::from(member.level)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &member in unsorted {
            let place = &mut starts[usize::from(member.level)];
            self.sorted[*place as usize] = member;
            *place += 1;
        }
        count
    }
}

/// The members whose level in `column` is at most `limit`, and the rest.
fn partition<'a>(
    members: &'a mut [Drawn],
    column: &[u8],
    limit: u8,
) -> (&'a mut [Drawn], &'a mut [Drawn]) {
    let mut low = 0;
    for place in 0..members.len() {
        if column[members[place].sample as usize] <= limit {
            members.swap(low, place);
            low += 1;
        }
    }
    members.split_at_mut(low)
}
