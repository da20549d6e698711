//! 8-bit products.
//!
//! Relaxed SIMD multiplies 16 pairs of bytes in one instruction, if one side keeps to 7 bits. Without
//! VNNI, widening each result to 32 bits costs as much again, so sums stay in 16-bit lanes for a run of
//! 128 channels. They cannot overflow: by Cauchy-Schwarz, a lane's sum is at most the length of its
//! weights times the length of its pixel values, and the scales are chosen to keep that under 2^15.
//! Every sum is exact, so the SIMD128 kernel gets the same bits from the same integers.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i8x16, i16x8, i32x4, u8x16};

use super::View;
use super::product::Rows;
use super::quantize::{Rounder, narrow};

/// Words in a run. A word has four channels: two for each of its 16-bit lanes.
pub(super) const RUN: usize = 32;
/// The 7-bit code of 0. It is off centre because most activations are positive.
const ZERO: i32 = 32;
/// The length that a lane's weights are scaled to. A larger one leaves less room for the pixels.
const WEIGHT_LENGTH: f32 = 220.0;

/// Whether a filter of this length suits 8 bits. Short ones would gain nothing.
pub(super) fn suits_bytes(length: usize) -> bool {
    length >= 64 && length.is_multiple_of(16)
}

/// The squared length of the longest lane, in some of the vector's places.
#[inline(always)]
fn longest_lane(values: &[f32x4], mut inspect: impl FnMut(&[f32x4; 4])) -> f32x4 {
    values.chunks(RUN).fold(f32x4::ZERO, |longest, run| {
        let squares = run.as_chunks().0.iter().fold(f32x4::ZERO, |sum, group @ &[a, b, c, d]| {
            inspect(group);
            sum + (a * a + b * b + (c * c + d * d))
        });
        let [a, b, c, d] = squares.to_array();
        longest.fast_max(squares + f32x4::from_array([b, a, d, c]))
    })
}

/// Rounds a filter in place to whole numbers within 127 of 0. Returns the value of one step, and the
/// greatest length that a lane of pixel values may have beside it.
#[inline(never)]
pub(super) fn round_filter(filter: &mut [f32x4], largest: f32) -> (f32, f32) {
    let longest = |filter: &[f32x4]| longest_lane(filter, |_| ()).fast_reduce_max().sqrt();
    // Squares of tiny weights would underflow, so the lengths are taken after a first scaling.
    let fill = 126.0 / largest;
    filter.iter_mut().for_each(|weight| *weight *= fill);
    let shrink = (WEIGHT_LENGTH / longest(filter)).min(1.0);
    // Activations have a positive mean, so rounding errors do least harm if they sum to 0.
    let error = filter
        .iter()
        .map(|&weight| weight * shrink)
        .fold(f32x4::ZERO, |sum, x| sum + (x - Rounder::WHOLE.round(x)));
    let nudge = error.reduce_add() / (4 * filter.len()) as f32;
    filter.iter_mut().for_each(|weight| *weight = Rounder::WHOLE.round(*weight * shrink + nudge));
    // Rounding can lengthen a lane of 64 pixel values by 4.
    (1.0 / (fill * shrink), 32_700.0 / longest(filter).max(1.0) - 4.0)
}

/// Packs a rounded filter for the relaxed kernel. Before each run goes the word that its sums start
/// from, which takes away what the code of 0 adds to them.
#[inline(never)]
pub(super) fn pack_filter(filter: &[f32x4], words: &mut Vec<i32>) {
    words.clear();
    for run in filter.chunks(RUN) {
        let [a, b, c, d] = Rounder::WHOLE
            .steps(run.iter().fold(f32x4::ZERO, |sum, &weight| sum + weight))
            .to_array();
        words.push(cast([a + b, c + d].map(|sum| (-ZERO * sum) as i16)));
        for group in run.as_chunks::<4>().0 {
            words.extend(cast::<_, [i32; 4]>(to_bytes(
                group.map(|weights| Rounder::WHOLE.steps(weights)),
            )));
        }
    }
}

#[inline(always)]
pub(super) fn to_bytes([a, b, c, d]: [i32x4; 4]) -> i8x16 {
    i8x16::from_i16x16_saturate(cast([narrow(a, b), narrow(c, d)]))
}

/// Rounds each pixel at its own scale: to 7-bit codes if `AS_BYTES`, else to the same steps in 16 bits.
#[inline(never)]
pub(super) fn round_pixels<'a, const AS_BYTES: bool>(
    strip: View,
    lane_length: f32,
    out: &'a mut [i16x8],
    scales: &'a mut [f32],
) -> Rows<'a> {
    let (count, vectors) = (strip.shape.pixels(), strip.shape.vectors());
    let scales = &mut scales[..count];
    for (index, scale) in scales.iter_mut().enumerate() {
        let (mut high, mut low) = (f32x4::ZERO, f32x4::ZERO);
        let longest = longest_lane(strip.pixel(index), |&[a, b, c, d]| {
            high = high.fast_max(a.fast_max(b).fast_max(c.fast_max(d)));
            low = low.fast_min(a.fast_min(b).fast_min(c.fast_min(d)));
        });
        let range = (high * (1.0 / (127 - ZERO) as f32)).fast_max(low * (-1.0 / ZERO as f32));
        // Below the floor, the squares would underflow and hide a lane's length.
        let step =
            range.fast_max(longest.sqrt() * (1.0 / lane_length)).fast_max(f32x4::splat(1e-15));
        *scale = step.fast_reduce_max();
    }

    let stride = if AS_BYTES { vectors / 4 } else { vectors / 2 };
    for (index, (scale, out)) in scales.iter().zip(out.chunks_exact_mut(stride)).enumerate() {
        let (groups, factor) = (strip.pixel(index).as_chunks::<4>().0, f32x4::splat(1.0 / scale));
        let round = |group: &[f32x4; 4]| {
            let [a, b, c, d] = *group;
            [a * factor, b * factor, c * factor, d * factor]
        };
        if AS_BYTES {
            for (out, group) in cast_slice_mut::<_, u8x16>(out).iter_mut().zip(groups) {
                let [a, b, c, d] = round(group);
                let code = |x| Rounder::WHOLE.steps_from(x, -ZERO);
                *out = cast(to_bytes([code(a), code(b), code(c), code(d)]));
            }
        } else {
            for (out, group) in out.as_chunks_mut().0.iter_mut().zip(groups) {
                let [a, b, c, d] = round(group);
                *out = [Rounder::WHOLE.narrow(a, b), Rounder::WHOLE.narrow(c, d)];
            }
        }
    }
    Rows { words: cast_slice(out), count, stride: 4 * stride, scale: 1.0, scales }
}
