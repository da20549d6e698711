//! Checks weights on their way into a kernel.
//!
//! Here and in the packing code, the work on one filter is never inlined into the loop over all of
//! them: V8 swaps in a function's optimised code only between calls.

use wide::f32x4;

use crate::error::{Result, ensure};

/// No trained network comes near these bounds. Products of smaller weights could be subnormal,
/// which is slow on some processors; a larger weight is a sign of damage.
const NEGLIGIBLE: f32 = 1e-20;
const ABSURD: f32 = 1e12;

/// Multiplies by `scale` and flushes negligible weights to 0. Returns the largest magnitude.
#[inline(never)]
pub(super) fn condition(weights: &mut [f32x4], scale: f32) -> Result<f32> {
    let (mut largest, mut sound) = (f32x4::ZERO, !f32x4::ZERO);
    for weight in weights {
        let scaled = *weight * scale;
        let size = scaled.abs();
        *weight = scaled & size.simd_gt(f32x4::splat(NEGLIGIBLE));
        sound &= size.simd_lt(f32x4::splat(ABSURD));
        largest = largest.fast_max(size);
    }
    ensure!(
        sound.all(),
        BadModel,
        "some of its weights are infinite, absurdly large or not numbers"
    );
    Ok(largest.fast_reduce_max().max(NEGLIGIBLE))
}

/// Conditioned values, padded with zeros to whole vectors.
pub(super) fn vectors(values: &[f32]) -> Result<Vec<f32x4>> {
    let mut vectors = vec![f32x4::ZERO; values.len().div_ceil(4)];
    bytemuck::cast_slice_mut(&mut vectors)[..values.len()].copy_from_slice(values);
    condition(&mut vectors, 1.0)?;
    Ok(vectors)
}
