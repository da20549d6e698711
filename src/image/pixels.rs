//! Pixels whose shape has been checked.

use super::Size;
use crate::error::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The most pixels that an image may have: a little over a 108-megapixel phone photo.
pub const MAX_PIXELS: usize = 120_000_000;
/// The most pixels along either side, as in a JPEG. Work on a row or a column takes memory by its length.
pub const MAX_SIDE: usize = 65_535;

/// An upright 8-bit image, row by row, with interleaved grey, RGB or RGBA channels.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Image {
    #[serde(with = "serde_bytes")]
    data: Vec<u8>,
    width: usize,
    height: usize,
    #[serde(skip)]
    channels: usize,
}

#[derive(Deserialize)]
struct Unchecked {
    #[serde(with = "serde_bytes")]
    data: Vec<u8>,
    width: usize,
    height: usize,
}

impl TryFrom<Unchecked> for Image {
    type Error = crate::Error;

    fn try_from(Unchecked { data, width, height }: Unchecked) -> Result<Self> {
        Self::new(data, width, height)
    }
}

impl Image {
    /// Wraps raw pixels. The number of channels (1, 3 or 4) follows from the length of `data`.
    pub fn new(data: Vec<u8>, width: usize, height: usize) -> Result<Self> {
        let channels = Self::channels_of(data.len(), width, height)?;
        Ok(Self { data, width, height, channels })
    }

    /// Checks a size before anything is allocated for it, and returns its number of pixels.
    pub fn check_size(width: usize, height: usize) -> Result<usize> {
        ensure!(
            width > 0 && height > 0,
            BadImage,
            "The image is {width}x{height} and has no pixels. If it is a video or an <img>, wait until it has loaded."
        );
        let pixels = width.saturating_mul(height);
        ensure!(
            pixels <= MAX_PIXELS && width.max(height) <= MAX_SIDE,
            TooLarge,
            "The image is {width}x{height}, over the limit of {} megapixels and {MAX_SIDE} pixels a side. Scale it down first.",
            MAX_PIXELS / 1_000_000
        );
        Ok(pixels)
    }

    /// The number of channels that `length` bytes give an image of this size.
    pub fn channels_of(length: usize, width: usize, height: usize) -> Result<usize> {
        let pixels = Self::check_size(width, height)?;
        ensure!(
            [1, 3, 4].map(|channels| channels * pixels).contains(&length),
            BadImage,
            "The image is {width}x{height} but its data has {length} bytes. Pass {pixels} (grey), {} (RGB) or {} (RGBA).",
            3 * pixels,
            4 * pixels
        );
        Ok(length / pixels)
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// 1 for grey, 3 for RGB, 4 for RGBA.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The `height * width * channels` bytes.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The BT.601 luma, rounded as OpenCV rounds it. Alpha is ignored.
    pub fn grey(&self) -> Cow<'_, Self> {
        fn luma<const N: usize>(data: &[u8]) -> Vec<u8> {
            let weigh =
                |[r, g, b]: [u32; 3]| ((9798 * r + 19235 * g + 3735 * b + (1 << 14)) >> 15) as u8;
            data.as_chunks::<N>()
                .0
                .iter()
                .map(|pixel| weigh([0, 1, 2].map(|i| pixel[i].into())))
                .collect()
        }
        let data = match self.channels {
            1 => return Cow::Borrowed(self),
            3 => luma::<3>(&self.data),
            _ => luma::<4>(&self.data),
        };
        Cow::Owned(Self { data, channels: 1, ..*self })
    }

    /// Gives the bytes back without copying.
    pub fn into_data(self) -> Vec<u8> {
        self.data
    }
}
