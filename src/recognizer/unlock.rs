//! Feeds an unlock attempt with each frame's faces, and with whose they are.

use super::Recognizer;
use crate::Image;
use crate::error::Result;
use crate::locate::{Face, Tracker, VIDEO_MIN_FACE};
use crate::unlock::{Attempt, IDENTITY_TRIES, Likeness, Status, UnlockOptions};

/// A face that fails even at this false match rate is taken for somebody else's.
const LENIENT_RATE: f64 = 0.05;

/// An attempt to unlock as one person.
pub struct Unlocking {
    /// The state machine.
    pub attempt: Attempt,
    name: String,
    /// The rate for the whole attempt.
    false_match_rate: Option<f64>,
    tracker: Tracker,
}

impl Recognizer {
    /// Starts an attempt. `seed` decides the challenges, and must not be predictable.
    pub fn begin_unlock(
        &self,
        name: &str,
        options: &UnlockOptions,
        seed: u64,
    ) -> Result<Unlocking> {
        self.gallery.person(name)?;
        self.gallery.judge(options.false_match_rate)?;
        Ok(Unlocking {
            attempt: Attempt::new(options, seed)?,
            name: name.into(),
            false_match_rate: options.false_match_rate,
            tracker: Tracker::default(),
        })
    }

    /// Takes the frame seen `time` milliseconds into the attempt.
    pub fn continue_unlock(
        &mut self,
        unlocking: &mut Unlocking,
        image: &Image,
        time: f64,
    ) -> Result<Status> {
        let Unlocking { attempt, name, false_match_rate, tracker } = unlocking;
        let faces = self.pipeline.locator().follow(image, VIDEO_MIN_FACE, tracker, time)?;
        attempt
            .step(time, image, &faces, |face| self.likeness(name, image, face, *false_match_rate))
    }

    fn likeness(
        &mut self,
        name: &str,
        image: &Image,
        face: &Face,
        rate: Option<f64>,
    ) -> Result<Likeness> {
        let Ok(face) = self.pipeline.describe_face(image, face) else {
            return Ok(Likeness::Unsure);
        };
        let judge = self.gallery.judge(rate)?;
        let strict = judge.at(|rate| rate / IDENTITY_TRIES as f64).verify(name, &face)?;
        let lenient = judge.at(|_| LENIENT_RATE).verify(name, &face)?;
        // One fixed threshold cannot tell a poor view from a stranger.
        let is_far_off = !lenient.is_match && lenient.threshold > strict.threshold;
        Ok(match (strict.is_match, is_far_off) {
            (true, _) => Likeness::Same,
            (false, true) => Likeness::Other,
            (false, false) => Likeness::Unsure,
        })
    }
}
