//! Turns the distances between strangers into a [`Curve`].

mod axes;
mod clusters;
mod impostors;
mod spoil;
mod table;
mod tail;
#[cfg(test)]
mod tests;

pub use clusters::Clusters;
pub use impostors::Impostors;
pub use spoil::Spoil;

use crate::describe::Curve;
use crate::describe::curve::{RATES, SAMPLES};
use crate::error::{Result, ensure};
use crate::math::vector;
use serde::Serialize;

/// Fewer people seldom include two who look alike.
const MIN_PEOPLE: usize = 30;
/// The rate at which each set is checked.
const CHECKED_RATE: f64 = 1e-4;
/// The share of true pairs that may be taken for two people's.
const PLAINLY_APART: f64 = 0.005;

/// A curve, and the evidence for it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Calibration {
    /// For each rate and number of samples, the tightest threshold that any set asks for.
    pub curve: Curve,
    /// The sets that it was made from, and then those that it was only checked on.
    pub sets: Vec<SetReport>,
}

/// What was found in one set.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SetReport {
    /// The people compared.
    pub people: usize,
    /// Their photos.
    pub photos: usize,
    /// Photos left out as copies of another.
    pub duplicates: usize,
    /// The lowest rate that there are enough pairs to measure. Lower ones are extrapolated.
    pub measured_rate: f64,
    /// The most enrolled samples that were measured. More are extrapolated.
    pub measured_samples: usize,
    /// The false match rate at the curve's threshold for 1e-4, for the worst number of samples.
    pub false_match_rate: f64,
    /// The same under a curve made without this set, if there is another.
    pub unseen_rate: Option<f64>,
    /// The share of the pairs of one person's photos that match there, if anybody has two.
    pub accepted: Option<f64>,
    /// The nearest photos of different people: where to look for a wrong label.
    pub look_alikes: Vec<LookAlike>,
}

/// Two photos that are labelled as different people.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LookAlike {
    /// Their places in the set.
    pub photos: [usize; 2],
    /// The distance between them.
    pub distance: f32,
}

/// Refuses too few people in all sets together.
pub fn check_people(people: usize) -> Result<()> {
    ensure!(
        people >= MIN_PEOPLE,
        BadSamples,
        "{people} people are too few to calibrate on: the thresholds would not hold for others. Bring at least {MIN_PEOPLE}, in one set or several."
    );
    Ok(())
}

/// Makes a curve that holds on the worst of `sets`, and also tries it on `checks`.
/// They were all measured among `clusters`, with descriptors of the model with this id.
pub fn calibrate(
    model: &str,
    clusters: Option<&Clusters>,
    sets: &[Impostors],
    checks: &[Impostors],
) -> Result<Calibration> {
    check_people(sets.iter().filter(|set| !set.is_group).map(|set| set.people).sum())?;
    let all: Vec<_> = sets.iter().collect();
    let curve = table::tightest(&all)?;
    let report = |(index, set): (usize, &Impostors)| {
        let others = [&all[..index.min(all.len())], all.get(index + 1..).unwrap_or(&[])].concat();
        let can_do_without = others.iter().any(|other| !other.is_group);
        let unseen = can_do_without.then(|| table::tightest(&others)).transpose()?;
        Ok(SetReport {
            people: set.people,
            photos: set.photos,
            duplicates: set.duplicates,
            measured_rate: RATES[set.tails[0].measured() - 1],
            measured_samples: SAMPLES[set.tails.len() - 1],
            false_match_rate: worst_rate(set, &curve),
            unseen_rate: unseen.map(|curve| worst_rate(set, &curve)),
            accepted: accepted(set, &curve),
            look_alikes: set.look_alikes.clone(),
        })
    };
    let sets = sets.iter().chain(checks).enumerate().map(report).collect::<Result<_>>()?;
    let apart = apart(&all, &curve);
    let crowd = clusters.map(|clusters| clusters.crowd.clone());
    Ok(Calibration { curve: curve.of(model, crowd, apart), sets })
}

/// The distance past which two faces are plainly two people's: hardly any true pairs lie there. It is
/// never within the threshold for 1e-3, since easy sets understate how far one person's photos can be.
fn apart(sets: &[&Impostors], curve: &Curve) -> Option<f32> {
    let lowest_cosine = |set: &Impostors| {
        let farthest_first = vector::order(set.true_pairs.iter().map(|pair| -pair.widened));
        let place = *farthest_first.get((PLAINLY_APART * farthest_first.len() as f64) as usize)?;
        Some(1.0 - f64::from(set.true_pairs[place].widened))
    };
    table::least_of(sets, lowest_cosine)
        .map(|cosine| (1.0 - cosine as f32).max(curve.threshold(1e-3, 1)))
}

fn accepted(set: &Impostors, curve: &Curve) -> Option<f64> {
    let threshold = curve.threshold(CHECKED_RATE, 1);
    let matching = set.true_pairs.iter().filter(|pair| pair.cautious <= threshold);
    (!set.true_pairs.is_empty()).then(|| matching.count() as f64 / set.true_pairs.len() as f64)
}

fn worst_rate(set: &Impostors, curve: &Curve) -> f64 {
    let rates = set.tails.iter().zip(SAMPLES);
    rates
        .map(|(tail, samples)| tail.rate_at(curve.threshold(CHECKED_RATE, samples)))
        .fold(0.0, f64::max)
}
