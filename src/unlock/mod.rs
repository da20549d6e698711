//! A check over several frames: the right person, doing what is asked, with a head that has depth.
//!
//! Face Mesh was trained on heads, so it reports a turning head for a tilted photo too. Its
//! landmarks therefore only say when to look; the pixels decide, in `comparison`.

mod attempt;
mod challenge;
mod comparison;
mod portrait;
mod status;
#[cfg(test)]
mod tests;

pub use attempt::{Attempt, IDENTITY_TRIES, Likeness};
pub use challenge::{Challenge, UnlockOptions};
pub use status::{Ask, Failure, Status};

pub use crate::video::Guidance;
