//! Where strangers' descriptors crowd together: small children, groups that a model saw little of,
//! and pictures that are spoilt alike. A face that lies there must come nearer to match.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Descriptor;
use crate::error::{Error, Result, ensure};
use crate::math::{ByteRows, vector};

/// A face's crowding is its mean cosine to this many of the nearest centres.
pub(crate) const NEAREST: usize = 4;
/// The share of the caution for crowding that widens a gap. More would refuse many poor pictures of one person.
const WIDENING: f32 = 0.5;
const MAX_VALUES: usize = 1 << 22;

/// The centres of clusters of many people's faces. None is any one person's descriptor.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "SavedCrowd")]
pub struct Crowd {
    saved: SavedCrowd,
    pub(crate) rows: ByteRows,
    checksum: u32,
}

/// Where strangers crowd together, as `npx ownface calibrate` finds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
struct SavedCrowd {
    /// How much of a pair's mean crowding comes off the threshold.
    weight: f32,
    /// Crowding under this counts as this, so that a face unlike any known one gains nothing by it.
    floor: f32,
    /// The number of values in a centre.
    length: usize,
    /// The centres' directions as signed bytes, in base 64.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    #[serde(serialize_with = "write_centres", deserialize_with = "read_centres")]
    centres: Vec<u8>,
    /// One for each way of spoiling a picture. Their directions are the last rows of `centres`.
    spoils: Vec<Ramp>,
}

/// What lying along one direction takes off the threshold: `slope` times the cosine past `start`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub(crate) struct Ramp {
    pub start: f32,
    pub slope: f32,
}

/// What one face of a pair takes off their threshold. It is kept beside the face, so that a comparison
/// need not search the crowd again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Caution {
    /// The checksum of the crowd that it was measured in.
    pub among: u32,
    pub amount: f32,
}

impl TryFrom<SavedCrowd> for Crowd {
    type Error = Error;

    fn try_from(saved: SavedCrowd) -> Result<Self> {
        let SavedCrowd { weight, floor, length, ref centres, ref spoils } = saved;
        let is_sound = |ramp: &Ramp| ramp.start.is_finite() && (0.0..1e3).contains(&ramp.slope);
        ensure!(
            (0.0..=10.0).contains(&weight)
                && (-1.0..=1.0).contains(&floor)
                && spoils.iter().all(is_sound)
                && (NEAREST..=MAX_VALUES).contains(&centres.len())
                && centres.len().is_multiple_of(length)
                && centres.len() / length >= NEAREST + spoils.len(),
            BadOption,
            "The curve's `crowd` is not whole. Make a curve with `npx ownface calibrate`."
        );
        let mut rows = ByteRows::new(length);
        for (place, centre) in bytemuck::cast_slice::<u8, i8>(centres).chunks(length).enumerate() {
            let squares: f32 = centre.iter().map(|&value| f32::from(value).powi(2)).sum();
            rows.set(place, centre, squares.max(1.0).sqrt().recip());
        }
        let checksum = crc32fast::hash(&postcard::to_stdvec(&saved).unwrap_or_default());
        Ok(Self { rows, checksum, saved })
    }
}

impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved.serialize(serializer)
    }
}

impl Crowd {
    /// `centres` holds vectors of `length` values, one after another. Each of `spoils` is a direction.
    pub(crate) fn new(
        centres: &[f32],
        length: usize,
        weight: f32,
        floor: f32,
        spoils: &[(Vec<f32>, Ramp)],
    ) -> Result<Self> {
        let rows = centres.chunks(length).chain(spoils.iter().map(|(direction, _)| &direction[..]));
        let centres = rows.flat_map(|row| ByteRows::round(row).0).map(i8::cast_unsigned).collect();
        let spoils = spoils.iter().map(|&(_, ramp)| ramp).collect();
        SavedCrowd { weight, floor, length, centres, spoils }.try_into()
    }

    /// The number of values in the descriptors that it was made from.
    pub(crate) fn length(&self) -> usize {
        self.saved.length
    }

    /// Measures a descriptor of that length. The centres in `skipped` do not count.
    pub(crate) fn measure(&self, descriptor: &Descriptor, skipped: &[usize]) -> Caution {
        let (crowded, spoilt) = self.amounts(descriptor, skipped);
        Caution { among: self.checksum, amount: crowded + spoilt }
    }

    /// What a face adds to a distance, in judging whether two faces are plainly two people's. Being
    /// spoilt adds nothing, since that moves one person's faces apart too.
    pub(crate) fn widening(&self, descriptor: &Descriptor, skipped: &[usize]) -> f32 {
        WIDENING * self.amounts(descriptor, skipped).0
    }

    /// The caution for being crowded, and that for being spoilt.
    fn amounts(&self, descriptor: &Descriptor, skipped: &[usize]) -> (f32, f32) {
        let SavedCrowd { weight, floor, spoils, .. } = &self.saved;
        let mut cosines = descriptor.cosines(&self.rows);
        skipped.iter().for_each(|&centre| cosines[centre] = -1.0);
        let (centres, directions) = cosines.split_at(cosines.len() - spoils.len());
        let crowding = vector::highest(centres, NEAREST).iter().sum::<f32>() / NEAREST as f32;
        let spoilt =
            spoils.iter().zip(directions).map(|(ramp, cosine)| ramp.slope * (cosine - ramp.start));
        (0.5 * weight * (crowding - floor).max(0.0), spoilt.fold(0.0, f32::max))
    }

    /// The same, or `known` if that was measured here.
    pub(crate) fn caution(&self, descriptor: &Descriptor, known: Option<Caution>) -> f32 {
        let known = known.filter(|known| known.among == self.checksum);
        known.unwrap_or_else(|| self.measure(descriptor, &[])).amount
    }
}

fn write_centres<S: Serializer>(centres: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.serialize_str(&BASE64_STANDARD.encode(centres))
    } else {
        serializer.serialize_bytes(centres)
    }
}

fn read_centres<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    if deserializer.is_human_readable() {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
    } else {
        serde_bytes::deserialize(deserializer)
    }
}
