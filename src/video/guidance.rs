//! What stands between a person at a camera and a usable frame.

use serde::Serialize;

use crate::locate::{Face, Flaw};

/// A face that is smaller than this share of the largest is a bystander's.
const BYSTANDER: f32 = 0.6;

/// Something that the person has to put right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Guidance {
    /// No whole face is in view.
    ShowFace,
    /// Two faces are of about the same size.
    OneFace,
    /// The face is too small.
    ComeCloser,
    /// The face is too dark.
    MoreLight,
    /// The face is too bright.
    LessLight,
    /// Half of the face is in shadow.
    FaceTheLight,
    /// The face is blurred.
    HoldStill,
    /// Face the camera.
    LookStraight,
    /// The eyes must open after a blink.
    OpenEyes,
    /// The mouth must close before it can be seen to open.
    CloseMouth,
    /// The face no longer looks like the one of the first frames.
    UncoverFace,
}

impl From<Flaw> for Guidance {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::CutOff | Flaw::Unfitted => Self::ShowFace,
            Flaw::TooSmall => Self::ComeCloser,
            Flaw::TooDark => Self::MoreLight,
            Flaw::TooBright => Self::LessLight,
            Flaw::Turned => Self::LookStraight,
            Flaw::Blurred => Self::HoldStill,
            Flaw::HalfLit => Self::FaceTheLight,
        }
    }
}

/// The one whole face that is near the camera, or what stands in the way.
pub fn subject(faces: &[Face]) -> Result<&Face, Guidance> {
    let size = |face: &Face| face.detection.quality.size;
    let largest =
        faces.iter().max_by(|a, b| size(a).total_cmp(&size(b))).ok_or(Guidance::ShowFace)?;
    if faces.iter().filter(|face| size(face) >= BYSTANDER * size(largest)).count() > 1 {
        return Err(Guidance::OneFace);
    }
    match largest.detection.quality.flaws.first() {
        Some(&flaw @ (Flaw::CutOff | Flaw::TooSmall)) => Err(flaw.into()),
        _ => Ok(largest),
    }
}
