//! Descriptors: pixels in, vectors out.

mod curve;
mod describer;
pub mod hog;
pub mod lbp;
mod neural;

pub use curve::{Curve, CurveRow};
pub use describer::Describer;
pub use neural::{ChannelOrder, Neural, NeuralOptions, NeuralPreset, PerChannel};
