//! From the thresholds that each set asks for to the one table that serves them all.

use super::{Impostors, RATES, SAMPLES};
use crate::describe::Curve;
use crate::error::Result;

/// Each rate's threshold is at most this share of the one before.
const LEAST_FALL: f64 = 0.95;
/// The mean cosine within a person that is assumed if no set shows it. A low one is the cautious guess.
const UNKNOWN_LIKENESS: f64 = 0.25;

type Row = [f64; RATES.len()];

/// Thresholds fall with the rate, and never rise with the number of samples.
pub fn tightest(all: &[&Impostors]) -> Result<Curve> {
    let (groups, sets): (Vec<&Impostors>, Vec<_>) = all.iter().partition(|set| set.is_group);
    let least = |a: Row, b: Row| std::array::from_fn(|rate| a[rate].min(b[rate]));
    let overall = sets.iter().map(|set| set.tails[0].thresholds()).fold([1.0; RATES.len()], least);
    let of_groups = groups.iter().map(|group| group.tails[0].group_thresholds(&overall));
    let mut thresholds = of_groups.fold(overall, least);
    Curve::from_table(&std::array::from_fn(|row| {
        if row > 0 {
            let tails = all.iter().filter_map(|set| set.tails.get(row));
            let promised = tails.map(|tail| RATES.map(|rate| tail.promised(rate)));
            thresholds = promised.fold(for_more_samples(all, row, thresholds), least);
        }
        for rate in 1..RATES.len() {
            thresholds[rate] = thresholds[rate].min(thresholds[rate - 1] * LEAST_FALL);
        }
        thresholds.map(three_digits)
    }))
}

/// A row from the one before. Few people have many photos, so their rarest false matches say little,
/// and each set is only asked how far its tail has moved.
fn for_more_samples(all: &[&Impostors], row: usize, before: Row) -> Row {
    let change = |set: &Impostors| {
        let [fewer, more] = [set.tails.get(row - 1)?, set.tails.get(row)?];
        Some(more.at(more.steady_rate()) / fewer.at(more.steady_rate()))
    };
    if let Some(change) = least_of(all, change) {
        return before.map(|distance| distance * change.min(1.0));
    }
    // A mean of more photos is shorter, and scaling it to unit length raises every cosine.
    let mut known: Vec<f64> = all.iter().filter_map(|set| set.likeness).collect();
    known.sort_by(f64::total_cmp);
    let likeness = known.get(known.len() / 2).copied().unwrap_or(UNKNOWN_LIKENESS);
    let length = |row: usize| (likeness + (1.0 - likeness) / SAMPLES[row] as f64).sqrt();
    let gain = length(row - 1) / length(row) - 1.0;
    before.map(|distance| (distance - gain * (1.0 - distance).abs()).max(distance / 2.0))
}

/// The least figure among the whole sets that have one, or else among the groups.
pub fn least_of(all: &[&Impostors], figure: impl Fn(&Impostors) -> Option<f64>) -> Option<f64> {
    let among = |groups: bool| {
        all.iter()
            .filter(|set| set.is_group == groups)
            .filter_map(|set| figure(set))
            .reduce(f64::min)
    };
    among(false).or_else(|| among(true))
}

/// Rounds down, which is the safe way.
fn three_digits(value: f64) -> f32 {
    let scale = 10f64.powf(2.0 - value.log10().floor());
    ((value * scale).floor() / scale) as f32
}
