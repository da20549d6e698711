//! Image files to upright pixels. Transparent parts come out black, as they do from a canvas.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageResult};

use super::header::{Format, inspect};
use super::shrink::{Shrunk, shrink_factor, shrink_from};
use super::{Image, Turn};
use crate::error::{Result, bail};

/// Decodes a JPEG, PNG, WebP, GIF, BMP or PNM file to grey or RGB, turned as its EXIF tag says.
pub fn decode(file: &[u8]) -> Result<Image> {
    Ok(decode_within(file, usize::MAX)?.image)
}

/// As [`decode`], but halves the image until its long side is at most `max_side`.
pub fn decode_within(file: &[u8], max_side: usize) -> Result<Shrunk> {
    let format = inspect(&mut Cursor::new(file))?;
    let file = Cursor::new(file);
    match format {
        Format::Jpeg => read(JpegDecoder::new(file), format, max_side),
        Format::Png => read(PngDecoder::new(file), format, max_side),
        Format::WebP => read(WebPDecoder::new(file), format, max_side),
        Format::Gif => read(GifDecoder::new(file), format, max_side),
        Format::Bmp => read(BmpDecoder::new(file), format, max_side),
        Format::Pnm => decode_pnm(file.into_inner(), max_side),
        Format::Avif | Format::Heic | Format::JpegXl | Format::Tiff => bail!(
            BadImage,
            "The file is in {} format, which cannot be decoded here. Convert it to JPEG or PNG.",
            format.name()
        ),
    }
}

/// Decodes PGM, PPM and PBM, which browsers do not, without linking the other codecs.
pub fn decode_pnm(file: &[u8], max_side: usize) -> Result<Shrunk> {
    read(PnmDecoder::new(file), Format::Pnm, max_side)
}

fn read(
    decoder: ImageResult<impl ImageDecoder>,
    format: Format,
    max_side: usize,
) -> Result<Shrunk> {
    let mut decoder = decoder.map_err(|error| format.damaged(error))?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    let pixels = Image::check_size(width, height)?;
    let color = decoder.color_type();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);

    let mut samples = vec![0; pixels * usize::from(color.bytes_per_pixel())];
    decoder.read_image(&mut samples).map_err(|error| format.damaged(error))?;
    let stored = Image::new(to_opaque_bytes(samples, color), width, height)?;
    Ok(shrink_upright(stored, Turn::of(orientation), max_side))
}

/// Drops the low byte of 16-bit samples and multiplies by alpha, in place.
fn to_opaque_bytes(mut samples: Vec<u8>, color: ColorType) -> Vec<u8> {
    let channels = usize::from(color.channel_count());
    if usize::from(color.bytes_per_pixel()) == 2 * channels {
        for i in 0..samples.len() / 2 {
            samples[i] = (u16::from_ne_bytes([samples[2 * i], samples[2 * i + 1]]) >> 8) as u8;
        }
        samples.truncate(samples.len() / 2);
    }
    if color.has_alpha() {
        let (pixels, colors) = (samples.len() / channels, channels - 1);
        for pixel in 0..pixels {
            let alpha = u32::from(samples[pixel * channels + colors]);
            for c in 0..colors {
                let value = u32::from(samples[pixel * channels + c]);
                samples[pixel * colors + c] = ((value * alpha + 127) / 255) as u8;
            }
        }
        samples.truncate(pixels * colors);
    }
    samples
}

/// Shrinks first, so that few pixels are turned. The rows and columns left over are those that
/// end up at the right and the bottom, so upright coordinates differ by the factor alone.
fn shrink_upright(stored: Image, turn: Turn, max_side: usize) -> Shrunk {
    let factor = shrink_factor(stored.width(), stored.height(), max_side);
    let skip = |reversed, length| if reversed { length % factor } else { 0 };
    let (left, top) = (skip(turn.reverse_x, stored.width()), skip(turn.reverse_y, stored.height()));
    let small = if factor == 1 { stored } else { shrink_from(&stored, factor, left, top) };
    Shrunk { image: turn.apply(small), factor }
}

#[cfg(test)]
mod tests;
