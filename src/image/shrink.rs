//! Shrinks a large photo by a power of two, which can be done a band of rows at a time.

use std::array::from_fn;

use wide::f32x4;

use super::Image;
use crate::error::{Result, ensure};

/// An image that may have been shrunk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shrunk {
    /// The pixels.
    pub image: Image,
    /// Multiply a coordinate in `image` by this to get the original's.
    pub factor: usize,
}

/// The smallest power of two that brings the long side within `max_side` and keeps a pixel.
pub fn shrink_factor(width: usize, height: usize, max_side: usize) -> usize {
    let mut factor = 1;
    while width.max(height) / factor > max_side && width.min(height) / factor >= 2 {
        factor *= 2;
    }
    factor
}

/// Averages squares of `factor` pixels, a power of two, and drops the rows and columns left over.
pub fn shrink(image: &Image, factor: usize) -> Result<Image> {
    ensure!(
        factor.is_power_of_two() && factor <= image.width().min(image.height()),
        BadOption,
        "A {}x{} image cannot be shrunk by {factor}. Use a power of two that leaves a pixel.",
        image.width(),
        image.height()
    );
    Ok(shrink_from(image, factor, 0, 0))
}

/// As [`shrink`], with the first square at (`left`, `top`).
pub(super) fn shrink_from(image: &Image, factor: usize, left: usize, top: usize) -> Image {
    if factor == 2 {
        return halve(image, left, top);
    }
    let (width, height) = (image.width() / factor, image.height() / factor);
    let channels = image.channels();
    let stride = image.width() * channels;
    let mut data = vec![0; width * height * channels];
    // Sums of 8-bit values are exact in f32 up to a factor of 256, and cannot overflow past it.
    let mut columns = vec![0f32; width * factor * channels];
    let bands = image.data()[top * stride..].chunks_exact(factor * stride);
    for (band, out) in bands.zip(data.chunks_exact_mut(width * channels)) {
        columns.fill(0.0);
        for row in band.chunks_exact(stride) {
            for (sum, &value) in columns.iter_mut().zip(&row[left * channels..]) {
                *sum += f32::from(value);
            }
        }
        match channels {
            1 => average_across::<1>(&columns, factor, out),
            3 => average_across::<3>(&columns, factor, out),
            _ => average_across::<4>(&columns, factor, out),
        }
    }
    Image::new(data, width, height).expect("the factor leaves a pixel")
}

/// The usual case, a phone's photo, in 16-bit integers.
fn halve(image: &Image, left: usize, top: usize) -> Image {
    let (width, height, channels) = (image.width() / 2, image.height() / 2, image.channels());
    let (stride, length) = (image.width() * channels, 2 * width * channels);
    let mut data = vec![0; width * height * channels];
    // For each value, the mean of the square that it is the corner of. Every second pixel's is kept.
    let mut means = vec![0u8; length];
    let bands = image.data()[top * stride..].chunks_exact(2 * stride);
    for (band, out) in bands.zip(data.chunks_exact_mut(width * channels)) {
        let [a, b, c, d] = [0, channels, stride, stride + channels]
            .map(|offset| &band[left * channels + offset..][..length - channels]);
        for ((((mean, &a), &b), &c), &d) in means.iter_mut().zip(a).zip(b).zip(c).zip(d) {
            *mean = ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8;
        }
        match channels {
            1 => every_second::<1>(&means, out),
            3 => every_second::<3>(&means, out),
            _ => every_second::<4>(&means, out),
        }
    }
    Image::new(data, width, height).expect("the factor leaves a pixel")
}

fn every_second<const CHANNELS: usize>(pixels: &[u8], out: &mut [u8]) {
    let pairs = pixels.as_chunks::<CHANNELS>().0.as_chunks::<2>().0;
    out.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(pairs).for_each(|(out, pair)| *out = pair[0]);
}

fn average_across<const CHANNELS: usize>(columns: &[f32], factor: usize, out: &mut [u8]) {
    let share = f32x4::splat(1.0 / (factor * factor) as f32);
    let squares = columns.as_chunks::<CHANNELS>().0.chunks_exact(factor);
    for (square, out) in squares.zip(out.as_chunks_mut::<CHANNELS>().0) {
        let lanes =
            |pixel: &[f32; CHANNELS]| f32x4::from_array(from_fn(|c| pixel[c.min(CHANNELS - 1)]));
        let sum = square.iter().fold(f32x4::ZERO, |sum, pixel| sum + lanes(pixel));
        let mean = (sum * share + 0.5).fast_trunc_int().to_array();
        *out = from_fn(|c| mean[c] as u8);
    }
}
