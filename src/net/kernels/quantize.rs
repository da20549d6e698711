//! Floats to 16-bit integers.

use bytemuck::{cast, cast_slice};
use wide::{f32x4, i16x8, i32x4, i32x8};

use super::View;
use super::product::Rows;

/// Rounds to multiples of a power of two. Adding 1.5 x 2^23 such steps leaves the count of steps
/// in a float's low bits, which is quicker than any conversion instruction.
#[derive(Clone, Copy)]
pub(super) struct Rounder {
    magic: f32x4,
    pub step: f32,
}

impl Rounder {
    pub const WHOLE: Self = Self { magic: f32x4::from_array([12_582_912.0; 4]), step: 1.0 };

    /// The finest step at which no magnitude up to `largest` passes 2^`bits` steps.
    pub fn spanning(largest: f32, bits: u32) -> Self {
        let exponent = (largest.to_bits() >> 23 & 0xff).clamp(64, 200) + 1 - bits;
        let step = f32::from_bits(exponent << 23);
        Self { magic: Self::WHOLE.magic * step, step }
    }

    #[inline(always)]
    pub fn round(self, x: f32x4) -> f32x4 {
        x + self.magic - self.magic
    }

    #[inline(always)]
    pub fn steps(self, x: f32x4) -> i32x4 {
        self.steps_from(x, 0)
    }

    /// The steps from step number `origin` to `x`.
    #[inline(always)]
    pub fn steps_from(self, x: f32x4, origin: i32) -> i32x4 {
        cast::<_, i32x4>(x + self.magic) - (cast::<_, i32x4>(self.magic) + origin)
    }

    #[inline(always)]
    pub fn narrow(self, low: f32x4, high: f32x4) -> i16x8 {
        narrow(self.steps(low), self.steps(high))
    }

    /// Rounds a run of any length.
    #[inline(always)]
    pub fn write_exactly(self, values: &[f32], out: &mut [i16]) {
        let ((groups, rest), (out_groups, out_rest)) =
            (values.as_chunks::<8>(), out.as_chunks_mut::<8>());
        for (out, &group) in out_groups.iter_mut().zip(groups) {
            let [low, high] = cast(group);
            *out = self.narrow(low, high).to_array();
        }
        for (out, &value) in out_rest.iter_mut().zip(rest) {
            *out = self.steps(f32x4::splat(value)).to_array()[0] as i16;
        }
    }

    /// Rounds `values` into the start of `out`.
    #[inline(never)]
    pub fn write(self, values: &[f32x4], out: &mut [i16x8]) {
        let (pairs, last) = values.as_chunks::<2>();
        for (out, &[low, high]) in out.iter_mut().zip(pairs) {
            *out = self.narrow(low, high);
        }
        if let &[low] = last {
            out[pairs.len()] = self.narrow(low, f32x4::ZERO);
        }
    }
}

/// The largest magnitude in each lane.
#[inline(always)]
pub(super) fn largest(values: &[f32x4]) -> f32x4 {
    // Magnitudes are ordered as their bits are, and integers compare faster.
    let size = |value: f32x4| cast::<_, i32x4>(value.abs());
    let (groups, rest) = values.as_chunks::<4>();
    let mut largest = rest.iter().fold(i32x4::ZERO, |largest, &value| largest.max(size(value)));
    for &[a, b, c, d] in groups {
        largest = largest.max(size(a).max(size(b)).max(size(c).max(size(d))));
    }
    cast(largest)
}

/// The largest magnitude in a map.
#[inline]
pub(super) fn largest_in(map: View) -> f32 {
    let pixels = map.shape.pixels();
    if map.stride > 4 * map.shape.vectors() {
        return (0..pixels)
            .fold(f32x4::ZERO, |top, index| top.fast_max(largest(map.pixel(index))))
            .fast_reduce_max();
    }
    let (vectors, rest) = (pixels * map.stride / 4, pixels * map.stride % 4);
    let rest = &cast_slice::<_, f32>(&map.data[vectors..])[..rest];
    rest.iter()
        .fold(largest(&map.data[..vectors]).fast_reduce_max(), |top, value| top.max(value.abs()))
}

#[inline(always)]
pub(super) fn narrow(low: i32x4, high: i32x4) -> i16x8 {
    i16x8::from_i32x8_saturate(cast::<_, i32x8>([low, high]))
}

/// The bits of a 32-bit sum that go to the pixels. A longer filter leaves fewer.
pub(super) fn pixel_bits(length: usize) -> u32 {
    14 - length.ilog2().saturating_sub(5).div_ceil(2).min(7)
}

/// Rounds a strip of pixels, with one scale for all of it.
#[inline(never)]
pub(super) fn round_strip<'a>(strip: View, out: &'a mut [i16x8]) -> Rows<'a> {
    let (count, vectors) = (strip.shape.pixels(), strip.shape.vectors());
    // Pixels with no gaps between them are one run. With gaps, a pixel is an even number of vectors.
    let (runs, length) =
        if strip.stride == 4 * vectors { (1, count * vectors) } else { (count, vectors) };
    let run = |index: usize| &strip.data[index * (strip.stride / 4)..][..length];
    let rounder = Rounder::spanning(largest_in(strip), pixel_bits(strip.shape.channels));
    (0..runs).for_each(|index| rounder.write(run(index), &mut out[index * length / 2..]));
    Rows { words: cast_slice(out), count, stride: 2 * vectors, scale: rounder.step, scales: &[] }
}
