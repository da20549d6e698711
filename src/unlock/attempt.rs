//! The state machine: frames go in, and prompts and a verdict come out.
//!
//! ```text
//! identify -> challenge -> face the camera again -> challenge -> ... -> unlocked
//! ```

use super::comparison::Reference;
use super::portrait::Portrait;
use super::{Ask, Challenge, Failure, Guidance, Status, UnlockOptions};
use crate::error::Result;
use crate::image::Image;
use crate::locate::{Face, Flaw};
use crate::video::{Run, Span, subject};

/// How many frames may be tried as the first match. Judge each at the false match rate divided by
/// this: nobody passes without that match, so the rate holds however many frames follow.
pub const IDENTITY_TRIES: usize = 3;

/// A try waits for this long a run of usable frames, so that the tries differ and the camera settles.
const SETTLE: Span = Span { milliseconds: 300.0, frames: 6 };
/// Dark skin in a dim room may never be bright enough, so light is asked for and not insisted on.
const WAIT_FOR_LIGHT: Span = Span { milliseconds: 2000.0, frames: 60 };
/// This many frames of somebody else, with none of the person between them, end the attempt.
const STRANGER_FRAMES: usize = 3;
/// Degrees within which a head faces the camera. A laptop sees most faces from below.
const STRAIGHT_YAW: f32 = 15.0;
const STRAIGHT_PITCH: f32 = 30.0;
/// The widest gap between closed lips.
const CLOSED_MOUTH: f32 = 0.14;
/// The share of their earlier gap at which the eyes have opened again.
const REOPENED_EYES: f32 = 0.85;

/// How a face compares with the person who is named, and with the frame in which they first matched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// It matches.
    Same,
    /// It does not match, but could be a poor view of the person.
    Unsure,
    /// It is as far off as most strangers.
    Other,
}

enum Stage {
    /// Waiting for the first match.
    Identifying {
        settling: Run,
        dark: Run,
    },
    /// Waiting for the person to face the camera, with the eyes at least this open.
    Resting {
        eye_gap: f32,
    },
    /// Waiting for a challenge, which this many frames have shown.
    Challenging {
        reference: Box<Reference>,
        shown: usize,
    },
    Over(Status),
}

/// One try at unlocking.
pub struct Attempt {
    challenges: Vec<Challenge>,
    timeout: f64,
    stage: Stage,
    done: usize,
    tries: usize,
    stranger_frames: usize,
}

impl Attempt {
    /// Draws the challenges from `seed`, which must not be predictable.
    pub fn new(options: &UnlockOptions, seed: u64) -> Result<Self> {
        options.check()?;
        let stage = Stage::Identifying { settling: Run::default(), dark: Run::default() };
        let (challenges, timeout) = (options.draw(seed), options.timeout);
        Ok(Self { challenges, timeout, stage, done: 0, tries: 0, stranger_frames: 0 })
    }

    /// The milliseconds that it may take.
    pub fn timeout(&self) -> f64 {
        self.timeout
    }

    /// Whether a face has been compared. Until then, giving up tells nobody anything.
    pub fn has_compared(&self) -> bool {
        self.tries > 0
    }

    /// Ends the attempt, as when time or the frames run out.
    pub fn give_up(&mut self) -> Status {
        match self.stage {
            Stage::Over(status) => status,
            Stage::Identifying { .. } if self.has_compared() => self.fail(Failure::NoMatch),
            Stage::Identifying { .. } => self.fail(Failure::NoFace),
            _ => self.fail(Failure::Timeout),
        }
    }

    /// Takes a frame seen `time` milliseconds into the attempt, with all its faces.
    pub fn step(
        &mut self,
        time: f64,
        image: &Image,
        faces: &[Face],
        likeness: impl FnOnce(&Face) -> Result<Likeness>,
    ) -> Result<Status> {
        if matches!(self.stage, Stage::Over(_)) || !(0.0..self.timeout).contains(&time) {
            return Ok(self.give_up());
        }
        let face = match subject(faces) {
            Ok(face) => face,
            Err(guidance) => {
                match &mut self.stage {
                    Stage::Identifying { settling, .. } => *settling = Run::default(),
                    // What comes into view next need not be what left it.
                    stage => *stage = Stage::Resting { eye_gap: 0.0 },
                }
                return Ok(self.ask(Ask::Guidance(guidance)));
            }
        };
        let portrait = Portrait::new(image, face);
        if let Stage::Identifying { settling, dark } = &mut self.stage {
            let is_dark = face.detection.quality.flaws.contains(&Flaw::TooDark);
            if is_dark && !dark.lasts(&WAIT_FOR_LIGHT, time) {
                return Ok(self.ask(Ask::Guidance(Guidance::MoreLight)));
            }
            if is_straight(&portrait) && settling.lasts(&SETTLE, time) {
                *settling = Run::default();
                self.tries += 1;
                if likeness(face)? == Likeness::Same {
                    self.stage = Stage::Resting { eye_gap: 0.0 };
                    return Ok(self.count(portrait));
                } else if self.tries >= IDENTITY_TRIES {
                    self.fail(Failure::NoMatch);
                }
            }
            return Ok(self.status());
        }
        let flaws = &face.detection.quality.flaws;
        match likeness(face)? {
            Likeness::Same => {
                self.stranger_frames = 0;
                return Ok(self.count(portrait));
            }
            // Far from frontal, anybody looks like a stranger.
            Likeness::Other if !flaws.contains(&Flaw::Turned) => {
                self.stranger_frames += 1;
                if self.stranger_frames >= STRANGER_FRAMES {
                    self.fail(Failure::FaceChanged);
                }
            }
            _ => {}
        }
        if matches!(self.stage, Stage::Resting { .. }) && is_straight(&portrait) {
            let guidance = flaws.first().map_or(Guidance::UncoverFace, |&flaw| flaw.into());
            return Ok(self.ask(Ask::Guidance(guidance)));
        }
        Ok(self.status())
    }

    /// Moves on with a frame of the right person.
    fn count(&mut self, portrait: Portrait) -> Status {
        let next = self.challenges.get(self.done).copied();
        match (&mut self.stage, next) {
            (Stage::Challenging { reference, shown }, Some(challenge))
                if !challenge.needs_new_start(&reference.portrait, &portrait) =>
            {
                *shown += usize::from(challenge.is_shown(reference, &portrait));
                if *shown >= challenge.frames() {
                    let reopened = REOPENED_EYES * reference.portrait.eye_gap();
                    let eye_gap = if challenge == Challenge::Blink { reopened } else { 0.0 };
                    (self.stage, self.done) = (Stage::Resting { eye_gap }, self.done + 1);
                }
            }
            (Stage::Challenging { .. }, _) => {
                self.stage = Stage::Resting { eye_gap: 0.0 };
                return self.count(portrait);
            }
            _ if !is_straight(&portrait) => {}
            (Stage::Resting { eye_gap }, _) if portrait.eye_gap() < *eye_gap => {
                return self.ask(Ask::Guidance(Guidance::OpenEyes));
            }
            (_, Some(Challenge::OpenMouth)) if portrait.mouth_gap() >= CLOSED_MOUTH => {
                return self.ask(Ask::Guidance(Guidance::CloseMouth));
            }
            _ => self.set_challenge(portrait),
        }
        self.status()
    }

    fn set_challenge(&mut self, at_rest: Portrait) {
        self.stage = if self.done == self.challenges.len() {
            Stage::Over(Status::Unlocked)
        } else {
            Stage::Challenging { reference: Box::new(Reference::new(at_rest)), shown: 0 }
        };
    }

    fn fail(&mut self, reason: Failure) -> Status {
        self.stage = Stage::Over(Status::Failed { reason });
        self.status()
    }

    fn ask(&self, ask: Ask) -> Status {
        Status::Asking { ask, done: self.done, total: self.challenges.len() }
    }

    fn status(&self) -> Status {
        match self.stage {
            Stage::Over(status) => status,
            Stage::Challenging { .. } => self.ask(Ask::Challenge(self.challenges[self.done])),
            _ => self.ask(Ask::Guidance(Guidance::LookStraight)),
        }
    }
}

fn is_straight(portrait: &Portrait) -> bool {
    portrait.pose.yaw.abs() < STRAIGHT_YAW && portrait.pose.pitch.abs() < STRAIGHT_PITCH
}
