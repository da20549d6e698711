//! From a false match rate to the distance threshold that gives it.

use crate::error::{Error, Result, ensure};
use serde::{Deserialize, Serialize};

/// The most rates, and the most rows, that a curve may list.
const MAX_ENTRIES: usize = 100;

/// The rates and numbers of samples that calibration lists. The last number stands for any larger one.
pub(crate) const RATES: [f64; 6] = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6];
pub(crate) const SAMPLES: [usize; 5] = [1, 2, 3, 5, 1000];

/// Thresholds as calibration prints them: a row for each of `SAMPLES`, a column for each of `RATES`.
pub(crate) type Table = [[f32; RATES.len()]; SAMPLES.len()];

/// A model's thresholds, as `npx ownface calibrate` measures them. Distances are `1 - cosine`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(try_from = "Unchecked")]
pub struct Curve {
    /// Two or more false match rates, highest first.
    rates: Vec<f64>,
    /// One row for each number of enrolled samples, fewest first.
    rows: Vec<CurveRow>,
}

/// The thresholds for a person whose template is the mean of `samples` descriptors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CurveRow {
    /// The last row also serves for any larger number.
    pub samples: u32,
    /// One for each rate, each smaller than the one before.
    pub thresholds: Vec<f32>,
}

#[derive(Deserialize)]
struct Unchecked {
    rates: Vec<f64>,
    rows: Vec<CurveRow>,
}

impl TryFrom<Unchecked> for Curve {
    type Error = Error;

    fn try_from(Unchecked { rates, rows }: Unchecked) -> Result<Self> {
        Self::new(rates, rows)
    }
}

impl Curve {
    /// Checks that the table is whole, and that a lower rate always has a tighter threshold.
    pub fn new(rates: Vec<f64>, rows: Vec<CurveRow>) -> Result<Self> {
        const FIX: &str = "Make a curve with `npx ownface calibrate`.";
        ensure!(
            (2..=MAX_ENTRIES).contains(&rates.len()) && (1..=MAX_ENTRIES).contains(&rows.len()),
            BadOption,
            "The curve has {} rates and {} rows; it needs 2 to {MAX_ENTRIES} rates and 1 to {MAX_ENTRIES} rows. {FIX}",
            rates.len(),
            rows.len()
        );
        ensure!(
            falls_to_above_zero(1.0, rates.iter().copied()),
            BadOption,
            "The curve's rates must lie between 0 and 1, highest first. {FIX}"
        );
        ensure!(
            rows[0].samples > 0 && rows.is_sorted_by(|a, b| a.samples < b.samples),
            BadOption,
            "The curve's rows must be for 1 or more samples, fewest first. {FIX}"
        );
        for CurveRow { samples, thresholds } in &rows {
            ensure!(
                thresholds.len() == rates.len()
                    && falls_to_above_zero(2.0, thresholds.iter().map(|&at| at.into())),
                BadOption,
                "The curve's row for {samples} samples needs {} thresholds between 0 and 2, largest first. {FIX}",
                rates.len()
            );
        }
        Ok(Self { rates, rows })
    }

    pub(crate) fn from_table(table: &Table) -> Result<Self> {
        let row = |(samples, row): (usize, &[f32; RATES.len()])| CurveRow {
            samples: samples as u32,
            thresholds: row.into(),
        };
        Self::new(RATES.into(), SAMPLES.into_iter().zip(table).map(row).collect())
    }

    /// The distance at or under which a probe matches the unit-length mean of `samples` descriptors.
    ///
    /// With no samples, or a rate that is not between 0 and 1, it is minus infinity: nobody matches.
    pub fn threshold(&self, false_match_rate: f64, samples: usize) -> f32 {
        if !(false_match_rate > 0.0 && false_match_rate < 1.0 && samples > 0) {
            return f32::NEG_INFINITY;
        }
        let at = |row: &CurveRow| self.along(&row.thresholds, false_match_rate);
        let next = self.rows.partition_point(|row| (row.samples as usize) < samples);
        let fewer = &self.rows[next.saturating_sub(1)];
        let Some(more) = self.rows.get(next).filter(|_| next > 0) else {
            return at(fewer) as f32;
        };
        // The noise left in a mean falls as 1 / samples.
        let [from, to, here] =
            [fewer.samples.into(), more.samples.into(), samples as f64].map(f64::recip);
        (at(fewer) + (at(more) - at(fewer)) * (here - from) / (to - from)) as f32
    }

    /// Straight lines on logarithmic axes. The last one runs on below the lowest rate.
    fn along(&self, thresholds: &[f32], rate: f64) -> f64 {
        let end = self.rates.partition_point(|&listed| listed > rate).min(self.rates.len() - 1);
        let Some(start) = end.checked_sub(1) else { return thresholds[0].into() };
        let share = (rate / self.rates[start]).ln() / (self.rates[end] / self.rates[start]).ln();
        let [from, to] = [thresholds[start], thresholds[end]].map(f64::from);
        from * (to / from).powf(share)
    }
}

/// Whether each value is under the one before, the first under `top`, and the last above 0.
fn falls_to_above_zero(top: f64, values: impl Iterator<Item = f64>) -> bool {
    [top].into_iter().chain(values).chain([0.0]).is_sorted_by(|a, b| a > b)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(samples: u32, thresholds: &[f32]) -> CurveRow {
        CurveRow { samples, thresholds: thresholds.to_vec() }
    }

    fn curve() -> Curve {
        let rows = vec![row(1, &[0.9, 0.8, 0.2]), row(4, &[0.6, 0.5, 0.125])];
        Curve::new(vec![1e-1, 1e-2, 1e-4], rows).unwrap()
    }

    #[test]
    fn thresholds_follow_the_table_between_and_beyond_its_entries() {
        for (rate, samples, expected) in [
            (1e-2, 1, 0.8),
            (1e-3, 1, 0.4),
            (1e-9, 1, 0.00625),
            (0.5, 1, 0.9),
            (1e-2, 2, 0.6),
            (1e-2, 4, 0.5),
            (1e-2, usize::MAX, 0.5),
        ] {
            let threshold = curve().threshold(rate, samples);
            assert!((threshold - expected).abs() < 1e-6, "{rate}, {samples}: {threshold}");
        }
    }

    #[test]
    fn nonsense_matches_nobody() {
        for rate in [f64::NAN, 0.0, -1e-4, 1.0, f64::INFINITY] {
            assert_eq!(curve().threshold(rate, 1), f32::NEG_INFINITY);
        }
        assert_eq!(curve().threshold(1e-4, 0), f32::NEG_INFINITY);
    }

    #[test]
    fn a_table_that_is_out_of_order_or_not_whole_is_refused() {
        let sound = || row(1, &[0.6, 0.5]);
        for (rates, rows) in [
            (vec![1e-4], vec![row(1, &[0.5])]),
            (vec![1e-3, 1e-4], vec![]),
            (vec![1e-4, 1e-3], vec![sound()]),
            (vec![1e-3, f64::NAN], vec![sound()]),
            (vec![1e-3, 1e-4], vec![sound(), sound()]),
            (vec![1e-3, 1e-4], vec![row(0, &[0.6, 0.5])]),
            (vec![1e-3, 1e-4], vec![row(1, &[0.6])]),
            (vec![1e-3, 1e-4], vec![row(1, &[0.5, 0.6])]),
            (vec![1e-3, 1e-4], vec![row(1, &[f32::INFINITY, 0.6])]),
        ] {
            let bytes = postcard::to_stdvec(&(&rates, &rows)).unwrap();
            assert!(postcard::from_bytes::<Curve>(&bytes).is_err());
            assert_eq!(Curve::new(rates, rows).unwrap_err().code(), "bad-option");
        }
        let bytes = postcard::to_stdvec(&curve()).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok(curve()));
    }
}
