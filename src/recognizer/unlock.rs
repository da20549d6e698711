//! Feeds an unlock attempt with each frame's faces, and with whose they are.

use super::Recognizer;
use crate::Image;
use crate::describe::Descriptor;
use crate::error::Result;
use crate::gallery::Judge;
use crate::locate::{Tracker, VIDEO_MIN_FACE};
use crate::pipeline::Pipeline;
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
    /// The frame that matched. A turned head or an open mouth is more like it than like a sample of another day.
    first: Option<Descriptor>,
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
            first: None,
        })
    }

    /// Takes the frame seen `time` milliseconds into the attempt.
    pub fn continue_unlock(
        &mut self,
        unlocking: &mut Unlocking,
        image: &Image,
        time: f64,
    ) -> Result<Status> {
        let Unlocking { attempt, name, false_match_rate, tracker, first } = unlocking;
        let faces = self.pipeline.locator().follow(image, VIDEO_MIN_FACE, tracker, time)?;
        attempt.step(time, image, &faces, |face| {
            let describe =
                if first.is_some() { Pipeline::glance_at } else { Pipeline::describe_face };
            let Ok(face) = describe(&mut self.pipeline, image, face) else {
                return Ok(Likeness::Unsure);
            };
            let judge = self.gallery.judge(*false_match_rate)?;
            let [strict, lenient] =
                [judge.at(|rate| rate / IDENTITY_TRIES as f64), judge.at(|_| LENIENT_RATE)];
            let (near, far) = (strict.verify(name, &face)?, lenient.verify(name, &face)?);
            let is_like_first =
                |judge: Judge| first.iter().any(|first| judge.is_like(&face, &[first]));
            if near.is_match || is_like_first(strict) {
                first.get_or_insert(face.descriptor);
                return Ok(Likeness::Same);
            }
            // One fixed threshold cannot tell a poor view from a stranger.
            let is_far_off =
                far.threshold > near.threshold && !far.is_match && !is_like_first(lenient);
            Ok(if is_far_off { Likeness::Other } else { Likeness::Unsure })
        })
    }
}
