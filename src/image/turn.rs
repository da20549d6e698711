//! The eight EXIF orientations. This is the one place where a file's is read.

use image::metadata::Orientation;

use super::container::{JPEG_SCAN, jpeg_segments, png_chunks, webp_chunks};
use super::{Format, Image};

const EXIF_PREFIX: &[u8] = b"Exif\0\0";
/// Rows are turned this many at a time, so that the columns that are read stay in the cache.
const BAND: usize = 16;

/// How stored pixels become upright: reverse the stored axes, then swap them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Turn {
    /// Whether columns are taken from the right.
    pub reverse_x: bool,
    /// Whether rows are taken from the bottom.
    pub reverse_y: bool,
    /// Whether columns become rows.
    pub swap: bool,
}

impl Turn {
    /// What the first EXIF block that has an orientation asks for.
    pub fn of(file: &[u8], format: Format) -> Self {
        // Only a JPEG's block should have the prefix, but writers give it to the others too.
        let read = |exif: &[u8]| {
            Orientation::from_exif_chunk(exif.strip_prefix(EXIF_PREFIX).unwrap_or(exif))
        };
        let orientation =
            match format {
                Format::Jpeg => jpeg_segments(file)
                    .take_while(|&(marker, _)| marker != JPEG_SCAN)
                    .find_map(|(_, content)| read(content.strip_prefix(EXIF_PREFIX)?)),
                Format::Png => png_chunks(file)
                    .find_map(|(name, exif)| (&name == b"eXIf").then(|| read(exif))?),
                Format::WebP => webp_chunks(file)
                    .find_map(|(name, exif)| (&name == b"EXIF").then(|| read(exif))?),
                Format::Tiff => read(file),
                _ => None,
            };
        let tag = orientation.map_or(1, Orientation::to_exif);
        Self {
            reverse_x: matches!(tag, 2 | 3 | 7 | 8),
            reverse_y: matches!(tag, 3 | 4 | 6 | 7),
            swap: tag >= 5,
        }
    }

    /// Takes grey or RGB.
    pub fn apply(self, image: Image) -> Image {
        match image.channels() {
            _ if self == Self::default() => image,
            1 => self.turned::<1>(&image),
            _ => self.turned::<3>(&image),
        }
    }

    fn turned<const CHANNELS: usize>(self, image: &Image) -> Image {
        let (columns, rows) = (image.width(), image.height());
        let (width, height) = if self.swap { (rows, columns) } else { (columns, rows) };
        // The first upright pixel's place among the stored ones, and the steps right and down from it.
        let (left, across) = if self.reverse_x { (columns - 1, -1) } else { (0, 1) };
        let (top, along) = if self.reverse_y { (rows - 1, -1) } else { (0, 1) };
        let (first, along) = ((top * columns + left) as isize, along * columns as isize);
        let (right, down) = if self.swap { (along, across) } else { (across, along) };

        let stored = image.data().as_chunks::<CHANNELS>().0;
        let mut data = vec![0; image.data().len()];
        let bands = data.as_chunks_mut::<CHANNELS>().0.chunks_mut(BAND * width);
        for (y, band) in (0..).step_by(BAND).zip(bands) {
            for x in 0..width {
                let start = first + x as isize * right + y * down;
                for (row, pixel) in (0..).zip(band[x..].iter_mut().step_by(width)) {
                    *pixel = stored[(start + row * down) as usize];
                }
            }
        }
        Image::new(data, width, height).expect("turning keeps the number of pixels")
    }
}
