//! Work over many frames: naming the people in view, and guiding one through an enrolment.

mod guidance;
mod guide;
mod run;
mod watch;

pub use guidance::Guidance;
pub(crate) use guidance::subject;
pub use guide::{Guide, GuideStatus, Request, Stance};
pub(crate) use run::{Run, Span};
pub(crate) use watch::{Eye, Look};
pub use watch::{Scene, Track, Watch};
