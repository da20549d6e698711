//! Joins the two most alike clusters, again and again, for as long as any two are alike enough.
//!
//! One pass over all pairs finds each cluster's best few partners, and joining goes on among those.
//! The clusters that have grown then look for partners again.

use std::collections::BinaryHeap;

use super::cluster::Cluster;
use crate::error::Result;
use crate::math::NearPairs;
use crate::{OnProgress, Progress};

const PARTNERS: usize = 8;
/// The pairs between two reports of progress.
const PAIRS_A_STEP: usize = 1 << 24;

pub struct Linkage<'a> {
    /// The least likeness at which two clusters are joined.
    floor: f32,
    progress: OnProgress<'a>,
    /// The clusters that have been compared with all before them, of at most `total`.
    done: usize,
    total: usize,
}

/// A likeness in whole millionths, and two clusters.
type Pair = (i32, u32, u32);

impl<'a> Linkage<'a> {
    pub fn new(threshold: f32, total: usize, progress: OnProgress<'a>) -> Self {
        Self { floor: 1.0 - threshold, progress, done: 0, total }
    }

    /// No two of `settled` can be joined as they are.
    pub fn join(
        &mut self,
        mut settled: Vec<Cluster>,
        mut fresh: Vec<Cluster>,
    ) -> Result<Vec<Cluster>> {
        let mut is_first = true;
        while !fresh.is_empty() {
            let first_fresh = settled.len();
            settled.append(&mut fresh);
            let pairs = self.partners(&settled, first_fresh, std::mem::take(&mut is_first))?;
            (settled, fresh) = self.merge(settled, pairs);
        }
        Ok(settled)
    }

    /// Each cluster's best partners, in pairs that have at least one from `first_fresh` on.
    fn partners(
        &mut self,
        clusters: &[Cluster],
        first_fresh: usize,
        counts: bool,
    ) -> Result<Vec<Pair>> {
        let mut rows = NearPairs::new(clusters[0].sum.len());
        clusters.iter().for_each(|one| rows.push(&one.sum, one.scale, one.handicap()));
        // Best first.
        let mut best = vec![[(f32::MIN, 0); PARTNERS]; clusters.len()];
        let step = (PAIRS_A_STEP / clusters.len()).next_multiple_of(8).max(8);
        for start in (first_fresh..clusters.len()).step_by(step) {
            let end = clusters.len().min(start + step);
            rows.search(start..end, self.floor, &mut |one, other, likeness| {
                for (own, partner) in [(one, other), (other, one)] {
                    let kept = &mut best[own];
                    if likeness > kept[PARTNERS - 1].0 && clusters[one].can_join(&clusters[other]) {
                        let place = kept.partition_point(|(known, _)| *known >= likeness);
                        kept[place..].rotate_right(1);
                        kept[place] = (likeness, partner as u32);
                    }
                }
            });
            self.done += if counts { end - start } else { 0 };
            (self.progress)(Progress { stage: "group", done: self.done, total: self.total })?;
        }
        let of_one = |(own, kept): (u32, [(f32, u32); PARTNERS])| {
            let found = kept.into_iter().filter(|(likeness, _)| *likeness > f32::MIN);
            found.map(move |(likeness, partner)| (millionths(likeness), own, partner))
        };
        Ok((0..).zip(best).flat_map(of_one).collect())
    }

    /// Gives the clusters that stayed as they were, and those that grew.
    fn merge(&self, clusters: Vec<Cluster>, pairs: Vec<Pair>) -> (Vec<Cluster>, Vec<Cluster>) {
        let mut clusters: Vec<_> = clusters.into_iter().map(|one| Some((one, false))).collect();
        let mut owners: Vec<u32> = (0..clusters.len() as u32).collect();
        let mut waiting = BinaryHeap::from(pairs);
        while let Some((promised, one, other)) = waiting.pop() {
            // A smaller cluster goes into a larger one, so these chains stay short.
            let owner = |mut place: u32| {
                while owners[place as usize] != place {
                    place = owners[place as usize];
                }
                place as usize
            };
            let (one, other) = (owner(one), owner(other));
            let Ok([Some((a, _)), Some((b, _))]) = clusters.get_disjoint_mut([one, other]) else {
                continue;
            };
            let likeness = a.likeness(b);
            if likeness < self.floor || !a.can_join(b) {
                continue;
            }
            // Either has grown since, so the pair takes its turn by what it is worth now.
            if millionths(likeness + 0.005) < promised {
                waiting.push((millionths(likeness), one as u32, other as u32));
                continue;
            }
            let (large, small) = if a.len() >= b.len() { (one, other) } else { (other, one) };
            owners[small] = large as u32;
            if let (Some((absorbed, _)), Some((cluster, has_grown))) =
                (clusters[small].take(), &mut clusters[large])
            {
                cluster.absorb(absorbed);
                *has_grown = true;
            }
        }
        let (mut same, mut grown) = (Vec::new(), Vec::new());
        for (cluster, has_grown) in clusters.into_iter().flatten() {
            if has_grown { &mut grown } else { &mut same }.push(cluster);
        }
        (same, grown)
    }
}

fn millionths(likeness: f32) -> i32 {
    (likeness * 1e6) as i32
}
