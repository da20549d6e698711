//! Descriptors: pixels in, vectors out.

pub mod hog;
pub mod lbp;
