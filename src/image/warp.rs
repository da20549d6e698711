//! Cuts a turned and scaled window out of an image.
//!
//! Sampling is bilinear. A window that shrinks first filters the part of the image under it down
//! to its own scale, so that fine detail averages out and does not alias.

use std::array::from_fn;

use bytemuck::{cast, cast_slice};
use wide::{f32x4, i32x4};

use super::reduce::{Axis, reduce};
use super::{Image, Point, Similarity};

/// Up to this many source pixels to an output pixel, bilinear sampling is filter enough.
const MAX_DIRECT_SCALE: f32 = 1.3;

/// What lies outside the image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Border {
    /// The nearest pixel of the edge.
    Repeat,
    /// Black.
    Black,
}

/// A grid of output pixels laid over an image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// From the window's coordinates to the image's.
    pub to_image: Similarity,
    /// Columns; at least 1.
    pub width: usize,
    /// Rows; at least 1.
    pub height: usize,
    /// What lies outside the image.
    pub border: Border,
}

impl Window {
    /// Writes `height x width x 3` values of `gain * level + offset`, with levels from 0 to 255.
    pub fn write_rgb(&self, image: &Image, gain: f32, offset: f32, out: &mut [f32]) {
        let mut rows = out.chunks_exact_mut(3 * self.width);
        self.for_each_row(image, &mut |[red, green, blue]| {
            let row = rows.next().expect("`out` holds the window").as_chunks_mut::<3>().0;
            for (pixel, ((r, g), b)) in row.iter_mut().zip(red.iter().zip(green).zip(blue)) {
                *pixel = [r * gain + offset, g * gain + offset, b * gain + offset];
            }
        });
    }

    /// `height x width` grey levels from 0 to 255, by the weights of ITU-R BT.601.
    pub fn grey(&self, image: &Image) -> Vec<f32> {
        let mut out = Vec::with_capacity(self.width * self.height);
        self.for_each_row(image, &mut |[red, green, blue]| {
            // In this form, equal channels give exactly their own level.
            let pixels = red.iter().zip(green).zip(blue);
            out.extend(pixels.map(|((r, g), b)| g + 0.299 * (r - g) + 0.114 * (b - g)));
        });
        out
    }

    /// The window as an RGB image.
    pub fn image(&self, image: &Image) -> Image {
        let mut levels = vec![0.0; 3 * self.width * self.height];
        self.write_rgb(image, 1.0, 0.5, &mut levels);
        let data = levels.iter().map(|&level| level as u8).collect();
        Image::new(data, self.width, self.height).expect("a window has pixels")
    }

    /// Passes the red, green and blue levels of each row in turn.
    fn for_each_row(&self, image: &Image, take: &mut dyn FnMut([&[f32]; 3])) {
        let extent = [Point::default(), Point::new(image.width() as f32, image.height() as f32)];
        let scale = self.to_image.scale();
        if !(scale > MAX_DIRECT_SCALE && scale.is_finite()) {
            return self.sample(image, self.to_image, extent, take);
        }
        let (width, height) = (self.width as f32, self.height as f32);
        let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)];
        let (low, high) =
            Point::bounds(corners.map(|(x, y)| self.to_image.apply(Point::new(x, y))));
        // With cells counted from a corner, an unturned window samples their very centres.
        let columns = Axis::covering(low.x..high.x, scale, image.width());
        let rows = Axis::covering(low.y..high.y, scale, image.height());
        let start = Point::new(columns.start, rows.start);
        let to_cells = Similarity::new(1.0 / scale, 0.0, start, Point::default());
        let extent = extent.map(|corner| to_cells.apply(corner));
        self.sample(&reduce(image, &columns, &rows), self.to_image.then(&to_cells), extent, take);
    }

    /// `extent` holds the corners of the original image in the coordinates of `source`.
    fn sample(
        &self,
        source: &Image,
        to_source: Similarity,
        extent: [Point; 2],
        take: &mut dyn FnMut([&[f32]; 3]),
    ) {
        let mut planes: [_; 3] = from_fn(|_| vec![f32x4::ZERO; self.width.div_ceil(4)]);
        let visible = (self.border == Border::Black).then_some(extent);
        for row in 0..self.height {
            let start = to_source.apply(Point::new(0.5, row as f32 + 0.5));
            let line = Line { start, step: to_source.step, visible };
            let levels = if source.channels() == 1 {
                line.sample::<1>(source, &mut planes);
                [&planes[0]; 3]
            } else {
                line.sample::<3>(source, &mut planes);
                planes.each_ref()
            };
            take(levels.map(|plane| &cast_slice(plane)[..self.width]));
        }
    }
}

/// The source positions of one output row.
struct Line {
    start: Point,
    step: Point,
    /// Positions outside these corners are black.
    visible: Option<[Point; 2]>,
}

impl Line {
    /// Fills the first `COLORS` planes, four pixels at a time.
    fn sample<const COLORS: usize>(&self, source: &Image, planes: &mut [Vec<f32x4>; 3]) {
        let (data, channels) = (source.data(), source.channels());
        let stride = source.width() * channels;
        let right = if source.width() > 1 { channels } else { 0 };
        let below = if source.height() > 1 { stride } else { 0 };
        let mut column = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
        for group in 0..planes[0].len() {
            let (x, y) = (column * self.step.x + self.start.x, column * self.step.y + self.start.y);
            column += 4.0;
            let (left, across) = split(x, source.width());
            let (top, down) = split(y, source.height());
            let at = cast(top * stride as i32 + left * channels as i32);
            let (a, b) = (gather::<COLORS>(data, at, 0), gather::<COLORS>(data, at, right));
            let (c, d) =
                (gather::<COLORS>(data, at, below), gather::<COLORS>(data, at, below + right));
            let inside = self.visible.map_or(!f32x4::ZERO, |[low, high]| {
                x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y)
            });
            for (color, plane) in planes[..COLORS].iter_mut().enumerate() {
                let level = |words: i32x4| {
                    ((words >> (8 * color as u32)) & i32x4::splat(255)).round_float()
                };
                let upper = level(a) + (level(b) - level(a)) * across;
                let lower = level(c) + (level(d) - level(c)) * across;
                plane[group] = (upper + (lower - upper) * down) & inside;
            }
        }
    }
}

/// The pixel before each position on an axis, and the weight of the one after. Both are in range.
#[inline(always)]
fn split(position: f32x4, length: usize) -> (i32x4, f32x4) {
    let position = position - 0.5;
    let last = i32x4::splat(length.saturating_sub(2) as i32);
    let before = position.trunc_int().max(i32x4::ZERO).min(last);
    (before, (position - before.round_float()).fast_max(f32x4::ZERO).fast_min(f32x4::ONE))
}

/// The four pixels `offset` bytes after `at`, each with its first channel in the lowest byte.
#[inline(always)]
fn gather<const COLORS: usize>(data: &[u8], at: [u32; 4], offset: usize) -> i32x4 {
    #[cold]
    fn last_pixel(data: &[u8], at: usize) -> i32 {
        i32::from_le_bytes([data[at], data[at + 1], data[at + 2], 0])
    }
    #[inline(always)]
    fn word<const COLORS: usize>(data: &[u8], at: u32) -> i32 {
        let at = at as usize;
        if COLORS == 1 {
            return data[at].into();
        }
        match data.get(at..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => i32::from_le_bytes(bytes),
            None => last_pixel(data, at),
        }
    }
    let (data, [a, b, c, d]) = (&data[offset..], at);
    let word = word::<COLORS>;
    i32x4::from_array([word(data, a), word(data, b), word(data, c), word(data, d)])
}

#[cfg(test)]
mod tests;
