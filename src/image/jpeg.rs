//! Decodes a JPEG at a reduced scale, which spares a phone's photo most of the work.

use std::borrow::Cow;

use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::{JpegDecoder, JpegScale};

use super::container::{JPEG_END, jpeg_segments};
use super::{Format, Image, MAX_SIDE, Shrunk, Size};
use crate::error::Result;

const PROGRESSIVE: u8 = 0xC2;

/// The stored pixels of a file of this `size`, shrunk by `factor` or by 8, whichever is less.
pub(super) fn decode(file: &[u8], size: Size, factor: usize) -> Result<Shrunk> {
    // Some cameras leave out the end marker. Without it, the pixels themselves must be complete. That
    // cannot be told of a progressive file, and a download that broke off has zeros in their place.
    let has = |wanted| jpeg_segments(file).any(|(marker, _)| marker == wanted);
    let is_ended = has(JPEG_END);
    if !is_ended && (has(PROGRESSIVE) || file.ends_with(&[0; 64])) {
        return Err(Format::Jpeg.cut_short(file));
    }
    let failed =
        |cause| if is_ended { Format::Jpeg.damaged(cause) } else { Format::Jpeg.cut_short(file) };
    let options = DecoderOptions::default().set_max_width(MAX_SIDE).set_max_height(MAX_SIDE);
    let options = options.set_strict_mode(!is_ended);
    let ended =
        if is_ended { Cow::Borrowed(file) } else { [file, &[0xFF, JPEG_END]].concat().into() };
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&*ended), options);
    decoder.decode_headers().map_err(failed)?;
    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let (colours, channels) = if is_grey { (ColorSpace::Luma, 1) } else { (ColorSpace::RGB, 3) };
    decoder.set_options(options.jpeg_set_out_colorspace(colours));

    let (factor, scale) = match factor {
        1 => (1, None),
        2 => (2, Some(JpegScale::Half)),
        4 => (4, Some(JpegScale::Quarter)),
        _ => (8, Some(JpegScale::Eighth)),
    };
    let stride = channels * size.width.div_ceil(factor);
    let mut data = vec![0; stride * size.height.div_ceil(factor)];
    match scale {
        Some(scale) => decoder.decode_scaled_into(scale, &mut data),
        None => decoder.decode_into(&mut data),
    }
    .map_err(failed)?;

    // The last column and row may stand for fewer pixels than the others, and are then dropped.
    let (width, height) = (size.width / factor, size.height / factor);
    let kept = channels * width;
    if kept < stride {
        (1..height).for_each(|row| data.copy_within(row * stride..row * stride + kept, row * kept));
    }
    data.truncate(kept * height);
    Ok(Shrunk { image: Image::new(data, width, height)?, factor })
}
