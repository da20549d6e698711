//! Image files to upright pixels. Transparent parts come out black, as they do from a canvas.

use std::io::Cursor;

use image::codecs::{bmp, gif, png, pnm, tiff, webp};
use image::{ColorType, ImageDecoder, ImageError, ImageResult, Limits};

use super::header::{Format, inspect};
use super::shrink::{Shrunk, shrink_factor, shrink_from};
use super::turn::Turn;
use super::{Image, jpeg};
use crate::error::{Error, Result};

/// What a decoder may take besides three times the picture.
const SPARE_BYTES: u64 = 16 << 20;

/// Decodes a JPEG, PNG, WebP, GIF, BMP, TIFF or PNM file to grey or RGB, turned as its EXIF tag says.
pub fn decode(file: &[u8]) -> Result<Image> {
    Ok(decode_within(file, usize::MAX)?.image)
}

/// As [`decode`], but halves the image until its long side is at most `max_side`.
pub fn decode_within(file: &[u8], max_side: usize) -> Result<Shrunk> {
    decode_if_known(file, max_side)?
        .map_err(|format| undecodable(format, "it needs another decoder"))
}

/// The same, or else the format of a file that is within the limits and needs another decoder.
pub fn decode_if_known(file: &[u8], max_side: usize) -> Result<Result<Shrunk, Format>> {
    let (format, size) = inspect(file)?;
    let bytes = Cursor::new(file);
    let stored = match format {
        Format::Jpeg => jpeg::decode(file, size, shrink_factor(size.width, size.height, max_side)),
        Format::Png => read(png::PngDecoder::new(bytes), format),
        Format::WebP => read(webp::WebPDecoder::new(bytes), format),
        Format::Gif => read(gif::GifDecoder::new(bytes), format),
        Format::Bmp => read(bmp::BmpDecoder::new(bytes), format),
        Format::Pnm => read(pnm::PnmDecoder::new(bytes), format),
        Format::Tiff => read(tiff::TiffDecoder::new(bytes), format),
        Format::Avif | Format::Heic | Format::JpegXl => return Ok(Err(format)),
    };
    Ok(Ok(shrink_upright(stored?, Turn::of(file, format), max_side)))
}

fn undecodable(format: Format, cause: impl std::fmt::Display) -> Error {
    let name = format.name();
    Error::BadImage(format!(
        "This {name} file cannot be decoded ({cause}). Convert it to JPEG or PNG."
    ))
}

fn read(decoder: ImageResult<impl ImageDecoder>, format: Format) -> Result<Shrunk> {
    let failed = |error| match error {
        ImageError::Unsupported(cause) => undecodable(format, cause),
        error => format.damaged(error),
    };
    let mut decoder = decoder.map_err(failed)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    let pixels = Image::check_size(width, height)?;
    let color = decoder.color_type();
    if color.bytes_per_pixel() > 2 * color.channel_count() {
        return Err(undecodable(format, "its levels have over 16 bits"));
    }
    // A frame, a tile or a strip may claim to be far larger than its picture.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(3 * decoder.total_bytes() + SPARE_BYTES);
    decoder.set_limits(limits).map_err(failed)?;

    let mut samples = vec![0; pixels * usize::from(color.bytes_per_pixel())];
    decoder.read_image(&mut samples).map_err(failed)?;
    Ok(Shrunk { image: Image::new(to_opaque_bytes(samples, color), width, height)?, factor: 1 })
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
fn shrink_upright(
    Shrunk { image: stored, factor: before }: Shrunk,
    turn: Turn,
    max_side: usize,
) -> Shrunk {
    let factor = shrink_factor(stored.width(), stored.height(), max_side);
    let skip = |reversed, length| if reversed { length % factor } else { 0 };
    let (left, top) = (skip(turn.reverse_x, stored.width()), skip(turn.reverse_y, stored.height()));
    let small = if factor == 1 { stored } else { shrink_from(&stored, factor, left, top) };
    Shrunk { image: turn.apply(small), factor: before * factor }
}

#[cfg(test)]
mod tests;
