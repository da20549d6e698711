//! What a model may ask for. ArcFace's ResNet-100, the largest embedder in common use, has a
//! 261 MB file, 65 million weights and 12 billion multiply-adds.

use crate::error::{Result, ensure};

/// The largest model file, in bytes.
pub(super) const FILE: usize = 400_000_000;
pub(super) const WEIGHTS: usize = 100_000_000;
pub(super) const OPERATORS: usize = 10_000;
/// Inputs of one operator, or outputs of the network.
pub(super) const PARTS: usize = 64;
/// Entries in one of a file's lists.
pub(super) const FIELDS: usize = 100_000;
pub(super) const AXES: usize = 8;
pub(super) const CHANNELS: usize = 65_536;
/// Values under one filter.
pub(super) const FILTER: usize = 1 << 20;
/// Values in one feature map.
pub(super) const TENSOR: usize = 1 << 24;
/// Bytes of all the feature maps that are alive at once.
pub(super) const WORKING_MEMORY: usize = 256_000_000;
/// Millions of multiply-adds in one run.
pub(super) const WORK: usize = 50_000;

/// The product of `factors`, which must not pass `limit`.
#[inline(never)]
pub(super) fn count(factors: &[usize], limit: usize, what: &str) -> Result<usize> {
    let product =
        factors.iter().fold(1u64, |product, &factor| product.saturating_mul(factor as u64));
    ensure!(
        product <= limit as u64,
        TooLarge,
        "it has {product} {what}, over the limit of {limit}"
    );
    Ok(product as usize)
}
