//! Descriptors: pixels in, vectors out.

mod curve;
mod describer;
pub mod hog;
pub mod lbp;

pub use curve::{Curve, CurveRow};
pub use describer::Describer;
