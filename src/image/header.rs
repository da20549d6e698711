//! Checks an image file before any decoder sees it.
//!
//! Decoders disagree about damaged files: some allocate whatever a header claims, and some paint
//! the missing half of a photo grey.

use imagesize::{Compression, ImageSize, ImageType};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::container::{jpeg_segments, png_chunks, take};
use super::{Image, Size};
use crate::error::{Error, Result, bail, ensure};

/// The largest image file that is read: an uncompressed image of the most pixels fits.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// The largest colour profile that a PNG may unzip to. Real ones have a few kilobytes.
const MAX_PROFILE_BYTES: usize = 16 << 20;

/// The kinds of image file that are recognised. This crate decodes all but the last three.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Gif,
    Bmp,
    Pnm,
    Tiff,
    Avif,
    Heic,
    JpegXl,
}

impl Format {
    /// The name that people know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Pnm => "PNM",
            Self::Avif => "AVIF",
            Self::Heic => "HEIC",
            Self::JpegXl => "JPEG XL",
            Self::Tiff => "TIFF",
        }
    }

    /// The error for a file of this format that cannot be read.
    pub(super) fn damaged(self, cause: impl std::fmt::Display) -> Error {
        Error::BadImage(format!(
            "The {} file is cut short or damaged ({cause}). Download or export it again.",
            self.name()
        ))
    }

    pub(super) fn cut_short(self, file: &[u8]) -> Error {
        self.damaged(format_args!("it stops after {} bytes", file.len()))
    }
}

/// Refuses a file that is too long to hold an image within the limits.
pub fn check_file_length(length: u64) -> Result<()> {
    ensure!(
        length <= MAX_FILE_BYTES,
        TooLarge,
        "The file has {} MB, over the limit of {} MB for an image. Scale it down first.",
        length.div_ceil(1 << 20),
        MAX_FILE_BYTES >> 20
    );
    Ok(())
}

/// A file's format, by its content, and its size as stored. Refuses one that is too large or cut short.
pub fn inspect(file: &[u8]) -> Result<(Format, Size)> {
    let length = file.len();
    ensure!(length > 0, BadImage, "The file is empty. Check that it was read or downloaded whole.");
    check_file_length(length as u64)?;

    let format = identify(file)?;
    let size = size_of(file, format).filter(|size| size.width > 0 && size.height > 0);
    let size = size.ok_or_else(|| format.damaged("its header gives no size"))?;
    Image::check_size(size.width, size.height)?;
    if format == Format::Png {
        check_profile(file)?;
    }
    let is_whole = match format {
        Format::Png => png_chunks(file).any(|(name, _)| &name == b"IEND"),
        Format::Gif => skip_gif_frame(file).is_some(),
        Format::WebP => riff_length(file).is_some_and(|content| content <= length - 8),
        // The others' decoders notice.
        _ => true,
    };
    if is_whole { Ok((format, size)) } else { Err(format.cut_short(file)) }
}

fn identify(file: &[u8]) -> Result<Format> {
    let kind = imagesize::image_type(file).ok();
    let format = kind.and_then(|kind| match kind {
        ImageType::Jpeg => Some(Format::Jpeg),
        ImageType::Png => Some(Format::Png),
        ImageType::Webp => Some(Format::WebP),
        ImageType::Gif => Some(Format::Gif),
        ImageType::Bmp => Some(Format::Bmp),
        ImageType::Pnm => Some(Format::Pnm),
        ImageType::Heif(Compression::Av1) => Some(Format::Avif),
        ImageType::Heif(_) => Some(Format::Heic),
        ImageType::Jxl => Some(Format::JpegXl),
        ImageType::Tiff => Some(Format::Tiff),
        _ => None,
    });
    if let Some(format) = format {
        return Ok(format);
    }
    let start = &file[..file.len().min(24)];
    let fix = if start.contains(&b'<') && start.trim_ascii_start().is_ascii() {
        "That is a web page or other markup: check the address that it came from."
    } else {
        "Pass a JPEG, PNG, WebP, GIF, BMP, TIFF, PGM or PPM file, or pixels as { data, width, height }."
    };
    bail!(BadImage, "The file is not an image: it starts with \"{}\". {fix}", start.escape_ascii())
}

fn size_of(file: &[u8], format: Format) -> Option<Size> {
    if format == Format::Jpeg {
        let is_frame =
            |marker| matches!(marker, 0xC0..=0xCF) && !matches!(marker, 0xC4 | 0xC8 | 0xCC);
        let (_, mut frame) = jpeg_segments(file).find(|&(marker, _)| is_frame(marker))?;
        let [_precision, h0, h1, w0, w1] = take(&mut frame)?;
        let number = |bytes| usize::from(u16::from_be_bytes(bytes));
        return Some(Size { width: number([w0, w1]), height: number([h0, h1]) });
    }
    let ImageSize { width, height } = imagesize::blob_size(file).ok()?;
    // In a BMP, a negative height means that rows run from the top.
    let height =
        if format == Format::Bmp { (height as i32).unsigned_abs() as usize } else { height };
    Some(Size { width, height })
}

/// The decoder unzips a PNG's first colour profile, though nothing uses it.
fn check_profile(file: &[u8]) -> Result<()> {
    let zipped = png_chunks(file)
        .find(|(name, _)| name == b"iCCP")
        .and_then(|(_, content)| content.get(content.iter().position(|&byte| byte == 0)? + 2..));
    let unzipped = decompress_to_vec_zlib_with_limit(zipped.unwrap_or_default(), MAX_PROFILE_BYTES);
    ensure!(
        !unzipped.is_err_and(|error| error.status == TINFLStatus::HasMoreOutput),
        TooLarge,
        "The PNG's colour profile is over the limit of {} MB. Save the picture without it.",
        MAX_PROFILE_BYTES >> 20
    );
    Ok(())
}

/// Only the first frame is used, so only it has to be whole.
fn skip_gif_frame(mut file: &[u8]) -> Option<()> {
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6usize << (flags & 7) };
    let [.., flags, _, _] = take::<13>(&mut file)?;
    file.split_off(..palette_bytes(flags))?;
    loop {
        let is_frame = take(&mut file)? == [b','];
        if is_frame {
            let [.., flags] = take::<9>(&mut file)?;
            file.split_off(..palette_bytes(flags))?;
        }
        // A frame's code size or an extension's label, then blocks up to an empty one.
        take::<1>(&mut file)?;
        while let [length @ 1..=255] = take(&mut file)? {
            file.split_off(..usize::from(length))?;
        }
        if is_frame {
            return Some(());
        }
    }
}

fn riff_length(file: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(take(&mut file.get(4..)?)?) as usize)
}
