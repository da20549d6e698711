//! Descriptors: pixels in, vectors out.

mod anchors;
pub(crate) mod curve;
mod describer;
mod fisher_lbp;
mod frontal;
pub mod hog;
pub mod lbp;
mod lbph;
#[cfg(test)]
mod made_up;
mod neural;

pub use curve::{Curve, CurveRow};
pub use describer::Describer;
pub use fisher_lbp::{FisherLbp, Photos};
pub use lbph::Lbph;
pub use neural::{ChannelOrder, Neural, NeuralOptions, NeuralPreset, PerChannel};
