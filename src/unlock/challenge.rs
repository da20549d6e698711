//! The things that can be asked, how they are drawn, and when a frame shows one.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::comparison::Reference;
use super::portrait::Portrait;
use crate::error::{Result, ensure};

const MAX_COUNT: usize = 8;
const MAX_TIMEOUT: f64 = 300_000.0;

/// Degrees of yaw that make a turn.
const TURN: f32 = 10.0;
/// A head has about the sine of its turn, a flat-nosed one half of that, and a sheet about 0.
const MIN_PARALLAX: f32 = 0.14;
/// Degrees within which the head counts as still, for a blink or an open mouth.
const STILL: f32 = 10.0;
/// Degrees of pitch within which it has only turned.
const LEVEL: f32 = 20.0;
/// Under this correlation the two frames were not lined up, and nothing follows from them.
const MIN_FIT: f32 = 0.78;
/// How a turning head is distorted at most. A sheet must be tilted much further before the mesh sees a turn.
const TURNED_SHEAR: f32 = 0.22;
const TURNED_WIDTH: Range<f32> = 0.7..1.22;
const TURNED_HEIGHT: Range<f32> = 0.88..1.12;
/// The same for a still head. Squeezing a photo can make its eyes look shut.
const STILL_SHEAR: f32 = 0.1;
const STILL_SQUEEZE: f32 = 0.15;
/// The mesh's lids never quite meet: closed eyes keep 0.6 to 0.9 of their gap.
const CLOSED_EYES: f32 = 0.95;
/// Eyes that open by more than this factor were shut at the start.
const OPENED_EYES: f32 = 1.2;
const OPEN_MOUTH: f32 = 0.1;

/// Something to do. Left and right are the person's own, whether or not the preview is mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Challenge {
    /// Turn the head to the left.
    TurnLeft,
    /// Turn the head to the right.
    TurnRight,
    /// Close both eyes.
    Blink,
    /// Open the mouth wide.
    OpenMouth,
}

impl Challenge {
    fn is_turn(self) -> bool {
        matches!(self, Self::TurnLeft | Self::TurnRight)
    }

    /// How many frames must show it. A blink may be over in one.
    pub(super) fn frames(self) -> usize {
        if self == Self::Blink { 1 } else { 2 }
    }

    /// Whether the face has strayed so far from the frame before the act that the act cannot be seen.
    pub(super) fn needs_new_start(self, before: &Portrait, now: &Portrait) -> bool {
        let (yaw, pitch) = (now.pose.yaw - before.pose.yaw, now.pose.pitch - before.pose.pitch);
        let squeeze = (now.proportion() / before.proportion()).ln().abs();
        let is_still = yaw.abs() < STILL && pitch.abs() < 1.5 * STILL && squeeze < STILL_SQUEEZE;
        match self {
            Self::TurnLeft | Self::TurnRight => pitch.abs() > LEVEL && yaw.abs() < TURN,
            Self::Blink => !is_still || now.eye_gap() > OPENED_EYES * before.eye_gap(),
            Self::OpenMouth => !is_still,
        }
    }

    /// Whether the landmarks and the pixels both show it.
    pub(super) fn is_shown(self, reference: &Reference, now: &Portrait) -> bool {
        let before = &reference.portrait;
        let (yaw, pitch) = (now.pose.yaw - before.pose.yaw, now.pose.pitch - before.pose.pitch);
        let side = if self == Self::TurnRight { -1.0 } else { 1.0 };
        let landmarks_agree = match self {
            Self::TurnLeft | Self::TurnRight => side * yaw > TURN && pitch.abs() < LEVEL,
            Self::Blink => now.eye_gap() < CLOSED_EYES * before.eye_gap(),
            Self::OpenMouth => now.mouth_gap() > before.mouth_gap() + OPEN_MOUTH,
        };
        if !landmarks_agree {
            return false;
        }
        let seen = reference.compare(now);
        // A part has moved when it fits far worse than a part that cannot.
        let moved = |change: f32, least: f32| {
            seen.sheet_fit > MIN_FIT
                && seen.shear < STILL_SHEAR
                && change > least.max(5.0 * seen.nose_change)
        };
        match self {
            Self::TurnLeft | Self::TurnRight => {
                seen.head_fit > MIN_FIT.max(seen.sheet_fit)
                    && seen.shear < TURNED_SHEAR
                    && TURNED_WIDTH.contains(&seen.width)
                    && TURNED_HEIGHT.contains(&seen.height)
                    && seen.nose_misfit > 0.025
                    && seen.nose_gain > 0.0
                    && side * seen.parallax > MIN_PARALLAX
            }
            Self::Blink => moved(seen.eye_change, 0.085),
            Self::OpenMouth => moved(seen.mouth_change, 0.25),
        }
    }
}

/// What an attempt asks for, and for how long.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct UnlockOptions {
    /// The challenges to draw from. By default, all four.
    pub challenges: Vec<Challenge>,
    /// How many to ask for, from 1 to 8. By default, 2.
    pub count: usize,
    /// In milliseconds, for the whole attempt. By default, 20,000.
    pub timeout: f64,
    /// For the whole attempt. By default, the recognizer's.
    pub false_match_rate: Option<f64>,
}

impl Default for UnlockOptions {
    fn default() -> Self {
        use Challenge::*;
        Self {
            challenges: vec![TurnLeft, TurnRight, Blink, OpenMouth],
            count: 2,
            timeout: 20_000.0,
            false_match_rate: None,
        }
    }
}

impl UnlockOptions {
    pub(super) fn check(&self) -> Result<()> {
        let Self { challenges, count, timeout, .. } = self;
        ensure!(
            !challenges.is_empty(),
            BadOption,
            "`challenges` is empty, so a photo would pass. List one or more of turn-left, turn-right, blink and open-mouth."
        );
        ensure!(
            (1..=MAX_COUNT).contains(count),
            BadOption,
            "`count` is {count}. Ask for 1 to {MAX_COUNT} challenges."
        );
        ensure!(
            *timeout > 0.0 && *timeout <= MAX_TIMEOUT,
            BadOption,
            "`timeout` is {timeout}. Give milliseconds, above 0 and at most {MAX_TIMEOUT}."
        );
        Ok(())
    }

    /// None twice in a row, and at least one turn if any is allowed, since only a turn shows depth.
    pub(super) fn draw(&self, seed: u64) -> Vec<Challenge> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let allowed = |wanted: &dyn Fn(Challenge) -> bool| {
            let some: Vec<_> = self.challenges.iter().copied().filter(|&it| wanted(it)).collect();
            if some.is_empty() { self.challenges.clone() } else { some }
        };
        let mut drawn: Vec<Challenge> = Vec::new();
        for _ in 0..self.count {
            drawn.extend(allowed(&|it| Some(&it) != drawn.last()).choose(&mut random));
        }
        if !drawn.iter().any(|it| it.is_turn())
            && let Some(&turn) =
                allowed(&Challenge::is_turn).choose(&mut random).filter(|it| it.is_turn())
        {
            drawn[random.random_range(0..self.count)] = turn;
        }
        drawn
    }
}
