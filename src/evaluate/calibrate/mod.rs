//! Turns the distances between strangers into a [`Curve`].

mod impostors;
mod tail;
#[cfg(test)]
mod tests;

pub use impostors::Impostors;

use crate::describe::Curve;
use crate::describe::curve::{RATES, SAMPLES};
use crate::error::{Result, ensure};
use serde::Serialize;

/// Fewer people seldom include two who look alike.
const MIN_PEOPLE: usize = 30;
/// The rate at which each set is checked.
const CHECKED_RATE: f64 = 1e-4;
/// Each rate's threshold is at most this share of the one before.
const LEAST_FALL: f64 = 0.95;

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
pub fn calibrate(sets: &[Impostors], checks: &[Impostors]) -> Result<Calibration> {
    check_people(sets.iter().map(|set| set.people).sum())?;
    let tables: Vec<_> = sets.iter().map(Impostors::thresholds).collect();
    let curve = tightest(&tables)?;
    let report = |(index, set): (usize, &Impostors)| {
        let others =
            [&tables[..index.min(tables.len())], tables.get(index + 1..).unwrap_or(&[])].concat();
        let unseen = (!others.is_empty()).then(|| tightest(&others)).transpose()?;
        Ok(SetReport {
            people: set.people,
            photos: set.photos,
            duplicates: set.duplicates,
            measured_rate: RATES[set.tails[0].measured() - 1],
            measured_samples: SAMPLES[set.tails.len() - 1],
            false_match_rate: worst_rate(set, &curve),
            unseen_rate: unseen.map(|curve| worst_rate(set, &curve)),
            look_alikes: set.look_alikes.clone(),
        })
    };
    let sets = sets.iter().chain(checks).enumerate().map(report).collect::<Result<_>>()?;
    Ok(Calibration { curve, sets })
}

/// Thresholds fall with the rate, and never rise with the number of samples.
fn tightest(tables: &[[[f64; RATES.len()]; SAMPLES.len()]]) -> Result<Curve> {
    let mut least = [1.0f64; RATES.len()];
    let row = |row: usize| {
        for rate in 0..RATES.len() {
            let before = rate.checked_sub(1).map_or(1.0, |before| least[before] * LEAST_FALL);
            let asked = tables.iter().map(|table| table[row][rate]);
            least[rate] = asked.fold(least[rate].min(before), f64::min);
        }
        least.map(three_digits)
    };
    Curve::from_table(&std::array::from_fn(row))
}

/// Rounds down, which is the safe way.
fn three_digits(value: f64) -> f32 {
    let scale = 10f64.powf(2.0 - value.log10().floor());
    ((value * scale).floor() / scale) as f32
}

fn worst_rate(set: &Impostors, curve: &Curve) -> f64 {
    let rates = set.tails.iter().zip(SAMPLES);
    rates
        .map(|(tail, samples)| tail.rate_at(curve.threshold(CHECKED_RATE, samples)))
        .fold(0.0, f64::max)
}
