//! Error rates from distances, and how sure they are.

use serde::Serialize;

/// What one threshold gives. A distance below the threshold is a match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OperatingPoint {
    /// At most this share of the wrong people is accepted.
    pub false_match_rate: f64,
    /// The share of the right people accepted.
    pub accept_rate: f64,
    /// The distance that gives those rates, on this data.
    pub threshold: f32,
}

/// The trade between accepting the right people and refusing the wrong ones.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Rates {
    /// How many comparisons should have matched.
    pub genuine: usize,
    /// How many should not have.
    pub impostors: usize,
    /// The least that the larger of the two error rates can be.
    pub equal_error_rate: f64,
    /// At false match rates of 0.1, 0.01 and so on, as far as there are impostors to show them.
    pub accept_rates: Vec<OperatingPoint>,
    /// The ROC curve, with ten points for each power of ten, lowest rate first.
    pub roc: Vec<OperatingPoint>,
}

impl Rates {
    /// `None` unless there are distances of both kinds. Infinity stands for a failed comparison.
    pub fn new(mut genuine: Vec<f32>, mut impostors: Vec<f32>) -> Option<Self> {
        if genuine.is_empty() || impostors.is_empty() {
            return None;
        }
        genuine.sort_unstable_by(f32::total_cmp);
        impostors.sort_unstable_by(f32::total_cmp);
        let point = |rate: f64| {
            let allowed = (rate * impostors.len() as f64 + 1e-9) as usize;
            let threshold = impostors.get(allowed).map_or(f32::MAX, |first| first.min(f32::MAX));
            let accept_rate = share(genuine.partition_point(|&d| d < threshold), genuine.len());
            (allowed > 0).then_some(OperatingPoint {
                false_match_rate: rate,
                accept_rate,
                threshold,
            })
        };
        let accept_rates = (1..).map_while(|power| point(1.0 / 10f64.powi(power))).collect();
        let mut roc: Vec<_> =
            (0..).map_while(|step| point(0.1f64.powf(f64::from(step) / 10.0))).collect();
        roc.reverse();

        let larger_error = |(index, &distance): (usize, &f32)| {
            let false_matches = impostors.partition_point(|&d| d <= distance);
            share(false_matches, impostors.len()).max(1.0 - share(index + 1, genuine.len()))
        };
        let equal_error_rate = genuine.iter().enumerate().map(larger_error).fold(1.0, f64::min);
        let (genuine, impostors) = (genuine.len(), impostors.len());
        Some(Self { genuine, impostors, equal_error_rate, accept_rates, roc })
    }
}

pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// Wilson's 95% interval for a rate that was seen in `trials` independent trials.
pub fn interval(rate: f64, trials: usize) -> [f64; 2] {
    let weight = 1.959_964f64.powi(2) / trials.max(1) as f64;
    let centre = (rate + weight / 2.0) / (1.0 + weight);
    let reach = (weight * rate * (1.0 - rate) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    [(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)]
}

/// How many pairs are judged rightly when each tenth uses the best threshold of the other nine,
/// as in LFW's protocol. A pair is its distance, and whether it shows one person.
pub fn correct_pairs(pairs: &[(f32, bool)]) -> usize {
    const FOLDS: usize = 10;
    // Dealt in turn within each kind, so that every fold has its share of both.
    let mut dealt = [0, 0];
    let mut deal = |same: bool| {
        dealt[usize::from(same)] += 1;
        dealt[usize::from(same)] % FOLDS
    };
    let mut sorted: Vec<_> =
        pairs.iter().map(|&(distance, same)| (distance, same, deal(same))).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let correct_in = |fold| {
        let others = sorted.iter().filter(|pair| pair.2 != fold);
        let threshold = best_threshold(others.map(|pair| (pair.0, pair.1)));
        // A failed comparison is an error, whoever the two people are.
        let is_right = |distance: f32, same| distance.is_finite() && (distance < threshold) == same;
        sorted.iter().filter(|pair| pair.2 == fold && is_right(pair.0, pair.1)).count()
    };
    (0..FOLDS).map(correct_in).sum()
}

fn best_threshold(nearest_first: impl Iterator<Item = (f32, bool)>) -> f32 {
    let mut pairs = nearest_first.filter(|pair| pair.0.is_finite()).peekable();
    let (mut gain, mut best_gain, mut best) = (0, 0, f32::NEG_INFINITY);
    while let Some((distance, same)) = pairs.next() {
        gain += if same { 1 } else { -1 };
        let next = pairs.peek().map_or(f32::INFINITY, |pair| pair.0);
        if gain > best_gain && next > distance {
            (best_gain, best) = (gain, distance.midpoint(next));
        }
    }
    best
}
