//! The only code that uses relaxed SIMD.
//!
//! LLVM lends a function's instructions to its whole compilation unit, where it then also turns float
//! minima and maxima into relaxed ones. So everything here is `#[inline]`, as `Kernels::relaxed` is:
//! it is compiled only into a binary that calls that, and never into the library.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::bytes::RUN;
use super::product::{self, Arithmetic, Panels, Rows, Target, accumulate, tile};

#[cfg_attr(target_arch = "wasm32", target_feature(enable = "relaxed-simd"))]
#[inline]
pub(super) fn multiply(rows: Rows, panels: &Panels, target: &mut Target) {
    product::multiply_inline::<Bytes>(rows, panels, target);
}

struct Bytes;

impl Arithmetic for Bytes {
    const SCALES_EACH_ROW: bool = true;

    #[inline]
    fn words(depth: usize) -> usize {
        depth - depth.div_ceil(RUN + 1)
    }

    #[inline(always)]
    unsafe fn sums<const R: usize, const V: usize>(
        mut pixels: [*const i32; R],
        filters: &[[i32x4; V]],
        _: [f32x4; V],
    ) -> [[f32x4; V]; R] {
        let mut totals = [[i32x4::ZERO; V]; R];
        for run in filters.chunks(RUN + 1) {
            let start: [i16x8; V] = std::array::from_fn(|v| cast(run[0][v]));
            // SAFETY: the rows have a word for each step of the filters but the first of a run.
            let sums = unsafe { accumulate(start, &mut pixels, &run[1..], add_products) };
            totals = tile(|r, v| totals[r][v] + sums[r][v].dot(i16x8::ONE));
        }
        tile(|r, v| f32x4::from_i32x4(totals[r][v]))
    }
}

/// Processors disagree on this instruction only when a pixel's byte has its top bit set or a pair of
/// products overflows. Codes of 0 to 127 and weights within 127 of 0 rule out both.
#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn add_products(sum: i16x8, pixel: i32x4, filters: i32x4) -> i16x8 {
    sum + i16x8::from(core::arch::wasm32::i16x8_relaxed_dot_i8x16_i7x16(
        filters.into(),
        pixel.into(),
    ))
}

/// What the instruction does, so that this kernel's packing and bounds are tested natively too.
#[cfg(not(target_arch = "wasm32"))]
fn add_products(sum: i16x8, pixel: i32x4, filters: i32x4) -> i16x8 {
    let (pixel, filters): ([i8; 16], [i8; 16]) = (cast(pixel), cast(filters));
    debug_assert!(pixel.iter().all(|&code| code >= 0) && !filters.contains(&i8::MIN));
    let product = |at: usize| i16::from(pixel[at]) * i16::from(filters[at]);
    sum + i16x8::from_array(std::array::from_fn(|lane| product(2 * lane) + product(2 * lane + 1)))
}
