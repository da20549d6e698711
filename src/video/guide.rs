//! Guided enrolment: takes a few good, varied samples from a video, and says what to change.

use serde::Serialize;

use super::{Guidance, Run, Span, subject};
use crate::describe::DescribedFace;
use crate::error::Result;
use crate::locate::{BoundingBox, Face, Flaw, Pose, Tracker};

const STANCES: [Stance; 5] = {
    use Stance::*;
    [FaceCamera, SlightlyLeft, SlightlyRight, ChinUp, Smile]
};
/// Each prompt stands for at least this long, so that it can be read.
const PAUSE: Span = Span { milliseconds: 600.0, frames: 30 };
/// Someone who cannot move as asked is taken as they are after this long.
const PATIENCE: Span = Span { milliseconds: 2500.0, frames: 150 };
/// Some cameras are never sharp, and some rooms never bright, so such flaws pass in the end.
const WAIT_FOR_BETTER: Span = Span { milliseconds: 4000.0, frames: 240 };

/// How to face the camera for a sample. Left and right are the person's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Stance {
    /// Straight on.
    FaceCamera,
    /// Turned a little to the left.
    SlightlyLeft,
    /// Turned a little to the right.
    SlightlyRight,
    /// With the chin a little lifted.
    ChinUp,
    /// Straight on, and smiling.
    Smile,
}

impl Stance {
    fn is_met(self, pose: &Pose, first: &Pose) -> bool {
        match self {
            Self::FaceCamera => pose.yaw.abs() < 12.0,
            Self::SlightlyLeft => pose.yaw > first.yaw + 8.0,
            Self::SlightlyRight => pose.yaw < first.yaw - 8.0,
            Self::ChinUp => pose.pitch > first.pitch + 6.0,
            // The mesh hardly shows a smile, so it is only waited for.
            Self::Smile => false,
        }
    }
}

/// What to ask of the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Request {
    /// Something to put right.
    Guidance(Guidance),
    /// The stance for the next sample.
    Stance(Stance),
}

/// Where a guided enrolment stands after a frame.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct GuideStatus {
    /// What to tell the person. Nothing, once all samples are taken.
    pub ask: Option<Request>,
    /// The samples taken so far.
    pub done: usize,
    /// The samples in all.
    pub total: usize,
    /// The face that is being judged.
    #[serde(rename = "box")]
    pub bounds: Option<BoundingBox>,
}

/// One guided enrolment. [`Recognizer::guide`](crate::Recognizer::guide) feeds it frames.
#[derive(Default)]
pub struct Guide {
    pub(crate) tracker: Tracker,
    taken: Vec<(Face, DescribedFace)>,
    pause: Run,
    patience: Run,
    flawed: Run,
}

impl Guide {
    /// The samples so far, each with its picture.
    pub fn samples(&self) -> &[(Face, DescribedFace)] {
        &self.taken
    }

    /// Takes a frame's faces. `describe` is also given the first sample, and gives nothing for
    /// somebody else's face.
    pub(crate) fn step(
        &mut self,
        time: f64,
        faces: &[Face],
        describe: impl FnOnce(&Face, Option<&DescribedFace>) -> Result<Option<DescribedFace>>,
    ) -> Result<GuideStatus> {
        let face = subject(faces);
        let guidance = match (STANCES.get(self.taken.len()), face) {
            (None, _) => None,
            (_, Err(guidance)) => Some(guidance),
            (Some(&stance), Ok(face)) => self.consider(time, stance, face, describe)?,
        };
        let (done, total) = (self.taken.len(), STANCES.len());
        let ask =
            guidance.map(Request::Guidance).or(STANCES.get(done).copied().map(Request::Stance));
        Ok(GuideStatus { ask, done, total, bounds: face.ok().map(|face| face.detection.bounds) })
    }

    /// Takes the face as the next sample if it is time to, or tells what is wrong with it.
    fn consider(
        &mut self,
        time: f64,
        stance: Stance,
        face: &Face,
        describe: impl FnOnce(&Face, Option<&DescribedFace>) -> Result<Option<DescribedFace>>,
    ) -> Result<Option<Guidance>> {
        let (pose, flaws) = (&face.detection.pose, &face.detection.quality.flaws);
        if flaws.contains(&Flaw::Turned) {
            return Ok(Some(Guidance::LookStraight));
        }
        if let Some(&flaw) = flaws.first()
            && !self.flawed.lasts(&WAIT_FOR_BETTER, time)
        {
            return Ok(Some(flaw.into()));
        }
        let first = self.taken.first();
        let has_paused = self.pause.lasts(&PAUSE, time);
        let has_waited = self.patience.lasts(&PATIENCE, time);
        let is_posed = stance.is_met(pose, first.map_or(pose, |(face, _)| &face.detection.pose));
        if has_paused && (is_posed || has_waited) {
            let Some(sample) = describe(face, first.map(|(_, sample)| sample))? else {
                return Ok(Some(Guidance::UncoverFace));
            };
            self.taken.push((face.clone(), sample));
            (self.pause, self.patience) = Default::default();
        }
        Ok(None)
    }
}
