//! The parts of JPEG, PNG and WebP files, each as its name and content. They end where a file is cut.

use std::iter::from_fn;

pub const JPEG_SCAN: u8 = 0xDA;
pub const JPEG_END: u8 = 0xD9;

/// Steps over whole segments, so that a thumbnail's markers are not taken for the photo's.
pub fn jpeg_segments(mut file: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    from_fn(move || {
        // After 0xFF, a 0 escapes a data byte, another 0xFF is padding, and these others stand alone.
        let is_marker =
            |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 1 | 0xD0..=0xD8 | 0xFF);
        file = &file[file.windows(2).position(is_marker)? + 1..];
        let marker = *file.split_off_first()?;
        if marker == JPEG_END {
            return Some((marker, &[][..]));
        }
        let length = usize::from(u16::from_be_bytes(take(&mut file)?));
        Some((marker, file.split_off(..length.saturating_sub(2))?))
    })
}

pub fn png_chunks(file: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut rest = file.get(8..).unwrap_or_default();
    from_fn(move || {
        let (length, name) = (u32::from_be_bytes(take(&mut rest)?), take(&mut rest)?);
        let content = rest.split_off(..length as usize)?;
        let _checksum = take::<4>(&mut rest);
        Some((name, content))
    })
}

pub fn webp_chunks(file: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut rest = file.get(12..).unwrap_or_default();
    from_fn(move || {
        let (name, length) = (take(&mut rest)?, u32::from_le_bytes(take(&mut rest)?) as usize);
        let content = rest.split_off(..length)?;
        let _padding = rest.split_off(..length % 2);
        Some((name, content))
    })
}

/// Takes `N` bytes off the front.
pub fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
