//! Filters part of an image down by any factor, with a triangle two cells wide.

use std::ops::Range;

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{f32x4, u8x16};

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
    let out_stride = if channels == 1 { width } else { 4 * width };
    let share = |&weight: &u16| f32x4::splat(f32::from(weight) / (TOTAL_WEIGHT * TOTAL_WEIGHT));
    let across = Across {
        starts: columns.firsts.iter().map(|x| (x - pixels.start) * channels).collect(),
        shares: columns.weights.iter().map(share).collect(),
        taps: columns.taps,
    };

    let mut sums = vec![0; pixels.len() * channels];
    // Four lanes are read at every pixel, so the last has spare ones.
    let mut line = vec![0.0; sums.len() + 3];
    let mut data = vec![0; out_stride * height];
    let cells = rows.firsts.iter().zip(rows.weights.chunks_exact(rows.taps));
    for ((top, weights), out) in cells.zip(data.chunks_exact_mut(out_stride)) {
        sum_down(
            &image.data()[top * stride + pixels.start * channels..],
            stride,
            weights,
            &mut sums,
        );
        line.iter_mut().zip(&sums).for_each(|(level, &sum)| *level = sum.into());
        match channels {
            1 => across.sum::<1, 1>(&line, out),
            3 => across.sum::<3, 4>(&line, out),
            _ => across.sum::<4, 4>(&line, out),
        }
    }
    Image::new(data, width, height).expect("an axis has a cell")
}

/// Adds up weighted rows that are `stride` apart, two at a time. The loop compiles to 16-bit SIMD.
fn sum_down(data: &[u8], stride: usize, weights: &[u16], sums: &mut [u16]) {
    sums.fill(0);
    for (pair, weights) in weights.chunks(2).enumerate() {
        let upper = &data[2 * pair * stride..];
        let (lower, lower_weight) = weights.get(1).map_or((upper, 0), |&it| (&upper[stride..], it));
        let upper_weight = weights[0];
        for (sum, (&a, &b)) in sums.iter_mut().zip(upper.iter().zip(lower)) {
            *sum += u16::from(a) * upper_weight + u16::from(b) * lower_weight;
        }
    }
}

/// The columns' cells, laid out for one line of interleaved channels.
struct Across {
    starts: Vec<usize>,
    shares: Vec<f32x4>,
    taps: usize,
}

impl Across {
    fn sum<const IN: usize, const OUT: usize>(&self, line: &[f32], out: &mut [u8]) {
        // With so few taps a loop would cost more than its body, so these get unrolled copies.
        match self.taps {
            3 => self.sum_taps::<IN, OUT>(3, line, out),
            4 => self.sum_taps::<IN, OUT>(4, line, out),
            taps => self.sum_taps::<IN, OUT>(taps, line, out),
        }
    }

    #[inline(always)]
    fn sum_taps<const IN: usize, const OUT: usize>(
        &self,
        taps: usize,
        line: &[f32],
        out: &mut [u8],
    ) {
        let cells = self.starts.iter().zip(self.shares.chunks_exact(taps));
        for ((&start, shares), out) in cells.zip(out.as_chunks_mut::<OUT>().0) {
            let levels = &line[start..][..(taps - 1) * IN + 4];
            let mut sum = f32x4::ZERO;
            for (tap, &share) in shares.iter().enumerate() {
                sum += share * pod_read_unaligned::<f32x4>(cast_slice(&levels[tap * IN..][..4]));
            }
            // Adding 2^23 leaves each rounded level in its lane's lowest byte.
            let lanes: u8x16 = cast(sum + 8_388_608.0);
            let bytes = lanes.shuffle(cast([0x0c08_0400u32; 4]));
            out.copy_from_slice(&bytes.to_array()[..OUT]);
        }
    }
}
