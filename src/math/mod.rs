//! SIMD kernels, PCA and LDA. Knows nothing of faces.

mod byte_rows;
mod eigen;
mod lda;
mod matrix;
mod near_pairs;
mod packed_rows;
mod pca;
mod product;
mod projection;
pub mod vector;

pub(crate) use byte_rows::ByteRows;
pub use lda::Lda;
pub use matrix::Matrix;
pub(crate) use near_pairs::NearPairs;
pub use packed_rows::{Distance, PackedRows};
pub use pca::{Keep, Pca};
pub use projection::Projection;

#[cfg(test)]
mod tests;
