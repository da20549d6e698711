//! What an attempt says after each frame.

use serde::Serialize;

use super::{Challenge, Guidance};

/// What to ask of the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Ask {
    /// Something to put right.
    Guidance(Guidance),
    /// Something to do.
    Challenge(Challenge),
}

/// Why an attempt failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// Time ran out before any face could be compared.
    NoFace,
    /// The face is not the named person's.
    NoMatch,
    /// Somebody else took the person's place.
    FaceChanged,
    /// Time ran out before the challenges were met.
    Timeout,
}

/// Where an attempt stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Status {
    /// More frames are needed.
    Asking {
        /// What to tell the person.
        ask: Ask,
        /// The challenges met so far.
        done: usize,
        /// The challenges in all.
        total: usize,
    },
    /// Every challenge was met.
    Unlocked,
    /// The attempt is over.
    Failed {
        /// Why.
        reason: Failure,
    },
}
