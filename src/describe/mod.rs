//! Descriptors: pixels in, vectors out.

mod average_face;
pub(crate) mod crowd;
pub(crate) mod curve;
mod described;
mod describer;
mod descriptor;
mod fisher_lbp;
mod frontal;
pub mod hog;
pub mod lbp;
mod lbph;
mod models;
mod neural;
mod saved_quality;
#[cfg(test)]
mod tests;

pub use crowd::Crowd;
pub use curve::{Curve, CurveRow};
pub use described::DescribedFace;
pub(crate) use described::is_picture;
pub use describer::Describer;
pub use descriptor::Descriptor;
pub use fisher_lbp::{FisherLbp, Photos};
pub use lbph::Lbph;
pub use models::{ModelPreset, RecognizerMethod};
pub use neural::{ChannelOrder, ModelOptions, Neural, PerChannel};
pub(crate) use saved_quality::SavedQuality;
