//! The eight EXIF orientations.

use std::io::{BufRead, Read, Seek, SeekFrom};

use image::metadata::Orientation;
use serde::Serialize;

use super::Image;
use super::header::read;

/// How stored pixels become upright: reverse the stored axes, then swap them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// Whether columns are taken from the right.
    pub reverse_x: bool,
    /// Whether rows are taken from the bottom.
    pub reverse_y: bool,
    /// Whether columns become rows.
    pub swap: bool,
}

impl Turn {
    pub(super) fn of(orientation: Orientation) -> Self {
        let tag = orientation.to_exif();
        Self {
            reverse_x: matches!(tag, 2 | 3 | 7 | 8),
            reverse_y: matches!(tag, 3 | 4 | 6 | 7),
            swap: tag >= 5,
        }
    }

    /// The turn that a WebP file's EXIF chunk asks for, which not every browser makes.
    pub fn of_webp(file: &mut (impl BufRead + Seek)) -> Option<Self> {
        file.seek(SeekFrom::Start(12)).ok()?;
        loop {
            let (name, length) = (read(file).ok()?, u32::from_le_bytes(read(file).ok()?));
            if &name == b"EXIF" {
                let mut exif = Vec::new();
                file.take(length.min(1 << 16).into()).read_to_end(&mut exif).ok()?;
                return Orientation::from_exif_chunk(&exif).map(Self::of);
            }
            file.seek_relative(i64::from(length) + i64::from(length % 2)).ok()?;
        }
    }

    pub(super) fn apply(self, image: Image) -> Image {
        if self == Self::default() {
            return image;
        }
        let (columns, rows, channels) = (image.width(), image.height(), image.channels());
        let (width, height) = if self.swap { (rows, columns) } else { (columns, rows) };
        let mut data = Vec::with_capacity(image.data().len());
        for y in 0..height {
            for x in 0..width {
                let (column, row) = if self.swap { (y, x) } else { (x, y) };
                let column = if self.reverse_x { columns - 1 - column } else { column };
                let row = if self.reverse_y { rows - 1 - row } else { row };
                let pixel = &image.data()[(row * columns + column) * channels..][..channels];
                data.extend(pixel.iter().copied());
            }
        }
        Image::new(data, width, height).expect("turning keeps the number of pixels")
    }
}
