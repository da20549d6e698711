//! Checks an image file before any decoder sees it.
//!
//! Decoders disagree about damaged files: some allocate whatever a header claims, and some paint
//! the missing half of a photo grey. These checks give one answer on every platform.

use std::io::{self, BufRead, Seek, SeekFrom};

use imagesize::{Compression, ImageSize, ImageType};

use super::Image;
use crate::error::{Error, Result, bail, ensure};

/// The largest image file that is read: an uncompressed image of the most pixels fits.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// The kinds of image file that are recognised. Only some browsers decode the last four.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Gif,
    Bmp,
    Pnm,
    Avif,
    Heic,
    JpegXl,
    Tiff,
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

/// Names a file's format by its content, and refuses one that is too large or cut short.
pub fn inspect(file: &mut (impl BufRead + Seek)) -> Result<Format> {
    let length = file.seek(SeekFrom::End(0)).unwrap_or(0);
    ensure!(length > 0, BadImage, "The file is empty. Check that it was read or downloaded whole.");
    check_file_length(length)?;

    let (format, kind) = identify(file)?;
    let size = match format {
        Format::Jpeg => jpeg_size(file).ok(),
        _ => kind.reader_size(file).ok(),
    };
    let ImageSize { width, mut height } =
        size.ok_or_else(|| format.damaged("its header gives no size"))?;
    if format == Format::Bmp {
        // A negative height means that rows run from the top.
        height = (height as i32).unsigned_abs() as usize;
    }
    if width == 0 || height == 0 {
        return Err(format.damaged("its header gives no size"));
    }
    Image::check_size(width, height)?;

    let end = match format {
        Format::Jpeg => skip_to_jpeg_marker(file, |marker| marker == JPEG_END),
        Format::Png => skip_png_chunks(file),
        Format::Gif => skip_gif_frame(file),
        Format::WebP => skip_riff(file),
        _ => Ok(()),
    };
    match end.and_then(|()| file.stream_position()) {
        Ok(end) if end <= length => Ok(format),
        _ => Err(format.damaged(format_args!("it stops after {length} bytes"))),
    }
}

fn identify(file: &mut (impl BufRead + Seek)) -> Result<(Format, ImageType)> {
    let kind = file.rewind().ok().and_then(|()| imagesize::reader_type(&mut *file).ok());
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
    if let Some(known) = format.zip(kind) {
        return Ok(known);
    }
    let start = file.rewind().and_then(|()| file.fill_buf()).unwrap_or_default();
    let start = &start[..start.len().min(24)];
    let fix = if start.contains(&b'<') && start.trim_ascii_start().is_ascii() {
        "That is a web page or other markup: check the address that it came from."
    } else {
        "Pass a JPEG, PNG, WebP, GIF, BMP, PGM or PPM file, or pixels as { data, width, height }."
    };
    bail!(BadImage, "The file is not an image: it starts with \"{}\". {fix}", start.escape_ascii())
}

pub(super) fn read<const N: usize>(file: &mut impl BufRead) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

const JPEG_END: u8 = 0xD9;

/// Reads the frame header, and leaves `file` after it.
fn jpeg_size(file: &mut (impl BufRead + Seek)) -> io::Result<ImageSize> {
    file.rewind()?;
    skip_to_jpeg_marker(file, |m| matches!(m, 0xC0..=0xCF) && !matches!(m, 0xC4 | 0xC8 | 0xCC))?;
    let [l0, l1, _precision, h0, h1, w0, w1] = read(file)?;
    let number = |bytes| usize::from(u16::from_be_bytes(bytes));
    file.seek_relative(number([l0, l1]).saturating_sub(7) as i64)?;
    Ok(ImageSize { width: number([w0, w1]), height: number([h0, h1]) })
}

/// Steps over whole segments, so that a thumbnail's markers are not taken for the photo's.
fn skip_to_jpeg_marker(file: &mut (impl BufRead + Seek), wanted: fn(u8) -> bool) -> io::Result<()> {
    loop {
        file.skip_until(0xFF)?;
        let mut marker = 0xFF;
        while marker == 0xFF {
            [marker] = read(file)?;
        }
        if wanted(marker) {
            return Ok(());
        }
        // 0 escapes a data byte; 1 and 0xD0..=0xD9 stand alone; the others give their length.
        if !matches!(marker, 0 | 1 | 0xD0..=0xD9) {
            let length = u16::from_be_bytes(read(file)?);
            file.seek_relative(length.saturating_sub(2).into())?;
        }
    }
}

fn skip_png_chunks(file: &mut (impl BufRead + Seek)) -> io::Result<()> {
    file.seek(SeekFrom::Start(8))?;
    loop {
        let length = u32::from_be_bytes(read(file)?);
        if &read(file)? == b"IEND" {
            return Ok(());
        }
        file.seek_relative(i64::from(length) + 4)?;
    }
}

/// Only the first frame is used, so only it has to be whole.
fn skip_gif_frame(file: &mut (impl BufRead + Seek)) -> io::Result<()> {
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    file.rewind()?;
    let [.., flags, _, _] = read::<13>(file)?;
    file.seek_relative(palette_bytes(flags))?;
    loop {
        let is_frame = read(file)? == [b','];
        if is_frame {
            let [.., flags] = read::<9>(file)?;
            file.seek_relative(palette_bytes(flags))?;
        }
        // A frame's code size or an extension's label, then blocks up to an empty one.
        file.seek_relative(1)?;
        while let [length @ 1..=255] = read(file)? {
            file.seek_relative(length.into())?;
        }
        if is_frame {
            return Ok(());
        }
    }
}

fn skip_riff(file: &mut (impl BufRead + Seek)) -> io::Result<()> {
    file.seek(SeekFrom::Start(4))?;
    let length = u32::from_le_bytes(read(file)?);
    file.seek_relative(length.into())
}
