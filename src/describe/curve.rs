//! From a false match rate to the distance threshold that gives it.

use super::{Crowd, ModelPreset};
use crate::envelope::Envelope;
use crate::error::{Error, Result, ensure};
use serde::{Deserialize, Serialize};

const FILE: Envelope =
    Envelope { magic: b"OWNFACEc", version: 1, noun: "curve", error: Error::BadModel };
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
    /// The id of the model that it was measured on, which is the only one that it serves.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    model: Option<String>,
    /// Two or more false match rates, highest first.
    rates: Vec<f64>,
    /// One row for each number of enrolled samples, fewest first.
    rows: Vec<CurveRow>,
    /// Tightens the rows' thresholds for faces that lie where strangers crowd together.
    #[cfg_attr(feature = "wasm", tsify(optional, type = "SavedCrowd"))]
    crowd: Option<Crowd>,
    /// Faces that are farther apart than this, with some of their crowding added, are plainly two people's.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    apart: Option<f32>,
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
    model: Option<String>,
    rates: Vec<f64>,
    rows: Vec<CurveRow>,
    crowd: Option<Crowd>,
    apart: Option<f32>,
}

impl TryFrom<Unchecked> for Curve {
    type Error = Error;

    fn try_from(Unchecked { model, rates, rows, crowd, apart }: Unchecked) -> Result<Self> {
        ensure!(
            apart.is_none_or(|apart| apart > 0.0),
            BadOption,
            "The curve's `apart` must be a distance above 0."
        );
        Ok(Self { model, crowd, apart, ..Self::new(rates, rows)? })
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
        Ok(Self { model: None, rates, rows, crowd: None, apart: None })
    }

    /// Reads one of the package's `.curve` files.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        FILE.open(bytes)
    }

    /// The name of the package's `.curve` file for the model with this id, if that is a preset's.
    pub fn file_of(model: &str) -> Option<&'static str> {
        ModelPreset::with_id(model).map(|preset| preset.model().curve)
    }

    /// The file that [`from_bytes`](Self::from_bytes) reads.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FILE.seal(self)
    }

    /// The id of the model that it was measured on.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    pub(crate) fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    pub(crate) fn apart(&self) -> Option<f32> {
        self.apart
    }

    /// Adds what calibration finds besides the table.
    pub(crate) fn of(self, model: &str, crowd: Option<Crowd>, apart: Option<f32>) -> Self {
        Self { model: Some(model.into()), crowd, apart, ..self }
    }

    pub(crate) fn from_table(table: &Table) -> Result<Self> {
        let row = |(samples, row): (usize, &[f32; RATES.len()])| CurveRow {
            samples: samples as u32,
            thresholds: row.into(),
        };
        Self::new(RATES.into(), SAMPLES.into_iter().zip(table).map(row).collect())
    }

    /// The distance at or under which a probe matches the unit-length mean of `samples` descriptors,
    /// where neither is crowded.
    ///
    /// With no samples, or a rate that is not between 0 and 1, it is minus infinity: nobody matches.
    pub fn threshold(&self, false_match_rate: f64, samples: usize) -> f32 {
        if !(false_match_rate > 0.0 && false_match_rate < 1.0 && samples > 0) {
            return f32::NEG_INFINITY;
        }
        let thresholds = self.row(samples);
        let last = self.rates.len() - 1;
        let end = self.rates.partition_point(|&listed| listed > false_match_rate).min(last);
        let Some(start) = end.checked_sub(1) else { return thresholds[0] as f32 };
        along(&self.rates[start..], &thresholds[start..], false_match_rate) as f32
    }

    /// The share of strangers who come within `distance`: the inverse of [`threshold`](Self::threshold).
    /// Past the first threshold it rises to a half at a distance of 1, and on to 1.
    pub fn rate(&self, distance: f32, samples: usize) -> f64 {
        let (thresholds, distance) = (self.row(samples), f64::from(distance));
        let end = thresholds.partition_point(|&listed| listed > distance).min(self.rates.len() - 1);
        let rate = match end.checked_sub(1) {
            Some(start) => along(&thresholds[start..], &self.rates[start..], distance),
            None => {
                let typical = (1.1 * thresholds[0]).max(1.0);
                along(&[thresholds[0], typical], &[self.rates[0], self.rates[0].max(0.5)], distance)
            }
        };
        rate.min(1.0)
    }

    /// A threshold for each rate, between the rows for fewer and for more samples.
    fn row(&self, samples: usize) -> Vec<f64> {
        let next = self.rows.partition_point(|row| (row.samples as usize) < samples);
        let [fewer, more] =
            [next.saturating_sub(1), next.min(self.rows.len() - 1)].map(|row| &self.rows[row]);
        // The noise left in a mean falls as 1 / samples.
        let [from, to, here] =
            [fewer.samples.into(), more.samples.into(), samples as f64].map(f64::recip);
        let share = if from == to { 0.0 } else { (here - from) / (to - from) };
        let between = |(&a, &b): (&f32, &f32)| f64::from(a) + f64::from(b - a) * share;
        fewer.thresholds.iter().zip(&more.thresholds).map(between).collect()
    }
}

/// The straight line, on logarithmic axes, through the first two points.
fn along(xs: &[f64], ys: &[f64], x: f64) -> f64 {
    ys[0] * (ys[1] / ys[0]).powf((x / xs[0]).ln() / (xs[1] / xs[0]).ln())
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
    fn a_distance_gives_back_the_rate_whose_threshold_it_is() {
        for (rate, samples) in [(1e-1, 1), (3e-3, 2), (1e-4, 4), (1e-9, 9)] {
            let found = curve().rate(curve().threshold(rate, samples), samples);
            assert!((found / rate - 1.0).abs() < 1e-4, "{rate}, {samples}: {found}");
        }
        assert_eq!([0.0, 1.0, 2.0].map(|distance| curve().rate(distance, 1)), [0.0, 0.5, 1.0]);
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
            let bytes = postcard::to_stdvec(&(None::<u8>, &rates, &rows, [None::<u8>; 2])).unwrap();
            assert!(postcard::from_bytes::<Curve>(&bytes).is_err());
            assert_eq!(Curve::new(rates, rows).unwrap_err().code(), "bad-option");
        }
        let bytes = postcard::to_stdvec(&curve()).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok(curve()));
    }
}
