//! Descriptors: pixels in, vectors out.

mod curve;
pub mod hog;
pub mod lbp;

pub use curve::{Curve, CurveRow};
