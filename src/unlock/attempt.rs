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

/// How many frames may be tried as the first match. Judge each at the false match rate divided by
/// this: nobody passes without that match, so the rate holds however many frames follow.
pub const IDENTITY_TRIES: usize = 3;

/// A try waits for this long a run of usable frames, so that the tries differ and the camera settles.
const SETTLE: Span = Span { milliseconds: 300.0, frames: 6 };
/// Dark skin in a dim room may never be bright enough, so light is asked for and not insisted on.
const WAIT_FOR_LIGHT: Span = Span { milliseconds: 2000.0, frames: 60 };
/// This many frames of somebody else, with none of the person between them, end the attempt.
const STRANGER_FRAMES: usize = 3;
/// A face that is smaller than this share of the largest is a bystander's.
const BYSTANDER: f32 = 0.6;
/// Degrees within which a head faces the camera. A laptop sees most faces from below.
const STRAIGHT_YAW: f32 = 15.0;
const STRAIGHT_PITCH: f32 = 30.0;
/// The widest gap between the lips, and the least share of the eyes' earlier gap, of a face at rest.
const RESTING_MOUTH: f32 = 0.14;
const REOPENED_EYES: f32 = 0.85;

/// How a face compares with the person who is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// It matches.
    Same,
    /// It does not match, but could be a poor view of the person.
    Unsure,
    /// It is as far off as most strangers.
    Other,
}

/// Whichever passes first, so that neither a slow camera nor a recording fed at speed is held up.
struct Span {
    milliseconds: f64,
    frames: usize,
}

/// A run of consecutive frames.
#[derive(Default)]
struct Run {
    start: Option<f64>,
    frames: usize,
}

impl Run {
    fn lasts(&mut self, span: &Span, time: f64) -> bool {
        self.frames += 1;
        time - *self.start.get_or_insert(time) >= span.milliseconds || self.frames >= span.frames
    }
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
            if is_at_rest(&portrait) && settling.lasts(&SETTLE, time) {
                *settling = Run::default();
                self.tries += 1;
                if likeness(face)? == Likeness::Same {
                    self.set_challenge(portrait);
                } else if self.tries >= IDENTITY_TRIES {
                    self.fail(Failure::NoMatch);
                }
            }
            return Ok(self.status());
        }
        match likeness(face)? {
            Likeness::Same => {
                self.stranger_frames = 0;
                self.count(portrait);
            }
            // Far from frontal, anybody looks like a stranger.
            Likeness::Other if !face.detection.quality.flaws.contains(&Flaw::Turned) => {
                self.stranger_frames += 1;
                if self.stranger_frames >= STRANGER_FRAMES {
                    self.fail(Failure::FaceChanged);
                }
            }
            _ => {}
        }
        Ok(self.status())
    }

    /// Moves on with a frame of the right person.
    fn count(&mut self, portrait: Portrait) {
        match &mut self.stage {
            Stage::Resting { eye_gap }
                if is_at_rest(&portrait) && portrait.eye_gap() >= *eye_gap =>
            {
                self.set_challenge(portrait);
            }
            Stage::Challenging { reference, shown } => {
                let (challenge, eye_gap) =
                    (self.challenges[self.done], reference.portrait.eye_gap());
                let is_blink = challenge == Challenge::Blink;
                *shown += usize::from(challenge.is_shown(reference, &portrait));
                if *shown >= challenge.frames() {
                    self.done += 1;
                    self.stage = Stage::Resting {
                        eye_gap: if is_blink { REOPENED_EYES * eye_gap } else { 0.0 },
                    };
                } else if is_blink
                    && is_at_rest(&portrait)
                    && REOPENED_EYES * portrait.eye_gap() > eye_gap
                {
                    // The reference was caught with its eyes closed.
                    self.set_challenge(portrait);
                }
            }
            _ => {}
        }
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

/// The face to judge, or what stands in the way.
fn subject(faces: &[Face]) -> Result<&Face, Guidance> {
    let size = |face: &Face| face.detection.quality.size;
    let largest =
        faces.iter().max_by(|a, b| size(a).total_cmp(&size(b))).ok_or(Guidance::ShowFace)?;
    let flaws = &largest.detection.quality.flaws;
    if faces.iter().filter(|face| size(face) >= BYSTANDER * size(largest)).count() > 1 {
        Err(Guidance::OneFace)
    } else if flaws.contains(&Flaw::CutOff) {
        Err(Guidance::ShowFace)
    } else if flaws.contains(&Flaw::TooSmall) {
        Err(Guidance::ComeCloser)
    } else {
        Ok(largest)
    }
}

fn is_at_rest(portrait: &Portrait) -> bool {
    portrait.pose.yaw.abs() < STRAIGHT_YAW
        && portrait.pose.pitch.abs() < STRAIGHT_PITCH
        && portrait.mouth_gap() < RESTING_MOUTH
}
