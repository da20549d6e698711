//! A face's quality as templates and galleries hold it.

use serde::{Deserialize, Serialize};

use crate::locate::{Flaw, Quality};

/// The flaw that each bit stands for, from the lowest. New ones go at the end.
const BITS: [Flaw; 8] = [
    Flaw::CutOff,
    Flaw::TooSmall,
    Flaw::TooDark,
    Flaw::TooBright,
    Flaw::Turned,
    Flaw::Blurred,
    Flaw::HalfLit,
    Flaw::Unfitted,
];

/// The size, sharpness, exposure and frontalness, and the flaws as bits.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedQuality([f32; 4], u32);

impl From<&Quality> for SavedQuality {
    fn from(Quality { size, sharpness, exposure, frontal, flaws }: &Quality) -> Self {
        let bits = (0..).zip(BITS).map(|(bit, flaw)| u32::from(flaws.contains(&flaw)) << bit);
        Self([*size, *sharpness, *exposure, *frontal], bits.sum())
    }
}

impl From<SavedQuality> for Quality {
    fn from(SavedQuality([size, sharpness, exposure, frontal], bits): SavedQuality) -> Self {
        let flaws = (0..).zip(BITS).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, flaw)| flaw);
        Self { size, sharpness, exposure, frontal, flaws: flaws.collect() }
    }
}
