//! SIMD kernels, PCA and LDA. Knows nothing of faces.

mod matrix;

pub use matrix::Matrix;
