//! Filters part of an image down by any factor, with a triangle two cells wide.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{cast, cast_slice};
use wide::{f32x4, i32x4, u8x16, u16x8};

use super::Image;

/// Each cell's weights add up to this, so that a weighted sum of bytes fits 16 bits.
const TOTAL_WEIGHT: f32 = 256.0;

/// Equal cells along one axis, each a weighted mean of `taps` neighbouring pixels.
pub(super) struct Axis {
    /// Where the first cell begins, in pixels.
    pub start: f32,
    taps: usize,
    /// The first pixel of each cell, in rising order.
    firsts: Vec<usize>,
    /// `taps` for each cell.
    weights: Vec<u16>,
}

impl Axis {
    /// Cells of `size` pixels, counted from the start of `span`, where it lies within `0..length`.
    pub fn covering(span: Range<f32>, size: f32, length: usize) -> Self {
        let (low, high) = (span.start.max(0.0).min(length as f32), span.end.min(length as f32));
        let start = low - (low - span.start).rem_euclid(size).max(0.0);
        let cells = (((high - start) / size).ceil() as usize).clamp(1, length);
        let taps = ((2.0 * size).ceil() as usize).min(length);
        let mut axis = Self { start, taps, firsts: Vec::new(), weights: Vec::new() };
        for cell in 0..cells {
            let centre = (start + (cell as f32 + 0.5) * size).max(0.5).min(length as f32 - 0.5);
            let first = ((centre - size + 0.5) as usize).min(length - taps);
            let weight = |pixel: usize| (size - (pixel as f32 + 0.5 - centre).abs()).max(0.0);
            let total: f32 = (first..first + taps).map(weight).sum();
            // Rounding the running sum keeps the total exact.
            let (mut sum, mut given) = (0.0, 0);
            axis.weights.extend((first..first + taps).map(|pixel| {
                sum += weight(pixel);
                let due = (sum / total * TOTAL_WEIGHT + 0.5) as u16;
                due - std::mem::replace(&mut given, due)
            }));
            axis.firsts.push(first);
        }
        axis
    }

    fn pixels(&self) -> Range<usize> {
        self.firsts[0]..self.firsts[self.firsts.len() - 1] + self.taps
    }
}

/// One pixel for each cell: grey from grey, and otherwise four channels of which three count.
pub(super) fn reduce(image: &Image, columns: &Axis, rows: &Axis) -> Image {
    let channels = image.channels();
    let (stride, pixels) = (image.width() * channels, columns.pixels());
    let (width, height) = (columns.firsts.len(), rows.firsts.len());
    let out_channels = if channels == 1 { 1 } else { 4 };
    let starts: Vec<_> = columns.firsts.iter().map(|x| (x - pixels.start) * channels).collect();
    let share = |&weight: &u16| f32x4::splat(f32::from(weight) / (TOTAL_WEIGHT * TOTAL_WEIGHT));
    let shares: Vec<_> = columns.weights.iter().map(share).collect();

    // One spare block lets four lanes be read at the last pixel.
    let mut line = vec![[f32x4::ZERO; 4]; (pixels.len() * channels).div_ceil(16) + 1];
    let blocks = line.len() - 1;
    let mut data = vec![0; width * height * out_channels];
    let cells = rows.firsts.iter().zip(rows.weights.chunks_exact(rows.taps));
    for ((top, weights), out) in cells.zip(data.chunks_exact_mut(width * out_channels)) {
        let below = &image.data()[top * stride + pixels.start * channels..];
        sum_down(below, stride, weights, &mut line[..blocks]);
        let line: &[f32] = cast_slice(&line);
        let sums = starts.iter().zip(shares.chunks_exact(columns.taps)).map(|(&start, shares)| {
            let values = line[start..].windows(4).step_by(channels);
            let lanes = values.map(|four| f32x4::from_array(from_fn(|lane| four[lane])));
            shares.iter().zip(lanes).fold(f32x4::ZERO, |sum, (share, lanes)| sum + *share * lanes)
        });
        if channels == 1 {
            out.iter_mut().zip(sums).for_each(|(out, sum)| *out = to_bytes(sum)[0]);
        } else {
            out.as_chunks_mut().0.iter_mut().zip(sums).for_each(|(out, sum)| *out = to_bytes(sum));
        }
    }
    Image::new(data, width, height).expect("an axis has a cell")
}

/// Adds up rows `stride` apart, 16 bytes at a time. Bytes past the end of `data` count as 0.
fn sum_down(data: &[u8], stride: usize, weights: &[u16], line: &mut [[f32x4; 4]]) {
    #[cold]
    fn padded(data: &[u8], at: usize) -> [u8; 16] {
        from_fn(|i| data.get(at + i).copied().unwrap_or(0))
    }
    let weights: Vec<_> = weights.iter().map(|&weight| u16x8::splat(weight)).collect();
    for (block, out) in line.iter_mut().enumerate() {
        let (mut low, mut high, mut at) = (u16x8::ZERO, u16x8::ZERO, 16 * block);
        for &weight in &weights {
            let bytes = u8x16::from_array(match data.get(at..at + 16) {
                Some(bytes) => bytes.try_into().expect("16 bytes"),
                None => padded(data, at),
            });
            low += u16x8::from_u8x16_low(bytes) * weight;
            high += u16x8::from_u8x16_high(bytes) * weight;
            at += stride;
        }
        let zero = u16x8::ZERO;
        let wide = [
            low.interleave_low(zero),
            low.interleave_high(zero),
            high.interleave_low(zero),
            high.interleave_high(zero),
        ];
        *out = wide.map(|sums| cast::<_, i32x4>(sums).round_float());
    }
}

/// Rounds four levels from 0 to 255. Adding 2^23 leaves each in its lane's lowest byte.
#[inline(always)]
fn to_bytes(levels: f32x4) -> [u8; 4] {
    let bytes: [u8; 16] = cast(levels + 8_388_608.0);
    [bytes[0], bytes[4], bytes[8], bytes[12]]
}
