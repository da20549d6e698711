use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, Rgb, RgbImage};

use super::*;
use crate::image::shrink;

const FORMATS: [ImageFormat; 7] = {
    use ImageFormat::*;
    [Jpeg, Png, WebP, Gif, Bmp, Pnm, Tiff]
};

fn gradient(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb([(x * 6) as u8, (y * 8) as u8, (x + y) as u8]))
}

fn encode(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    if format == ImageFormat::Pnm {
        let header = format!("P6\n# a comment\n{} {}\n255\n", picture.width(), picture.height());
        return [header.as_bytes(), picture.as_raw()].concat();
    }
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0".as_slice(), &[orientation], &[0; 6]]
        .concat()
}

fn png(samples: &[u8], size: (u32, u32), color: ExtendedColorType, orientation: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_exif_metadata(exif(orientation)).unwrap();
    encoder.write_image(samples, size.0, size.1, color).unwrap();
    file
}

#[test]
fn every_format_gives_the_same_picture() {
    let picture = gradient(16, 12);
    for format in FORMATS {
        let image = decode(&encode(&picture, format)).unwrap();
        assert_eq!((image.width(), image.height(), image.channels()), (16, 12, 3), "{format:?}");
        let worst = image.data().iter().zip(picture.as_raw()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst.unwrap() <= if format == ImageFormat::Jpeg { 12 } else { 0 }, "{format:?}");
    }
}

#[test]
fn turning_and_shrinking_commute_for_every_orientation() {
    let picture = gradient(39, 26);
    for tag in 1..=8 {
        let mut upright = DynamicImage::from(picture.clone());
        upright.apply_orientation(Orientation::from_exif(tag).unwrap());
        let (width, height) = (upright.width() as usize, upright.height() as usize);
        let upright = Image::new(upright.into_bytes(), width, height).unwrap();
        let file = png(&picture, (39, 26), ExtendedColorType::Rgb8, tag);
        assert_eq!(decode(&file).unwrap(), upright, "tag {tag}");
        let expected = Shrunk { image: shrink(&upright, 4).unwrap(), factor: 4 };
        assert_eq!(decode_within(&file, 10).unwrap(), expected, "tag {tag}");
    }
}

/// A JPEG with these APP1 segments before its own.
fn jpeg_with(picture: &RgbImage, segments: &[Vec<u8>]) -> Vec<u8> {
    let file = encode(picture, ImageFormat::Jpeg);
    let segment =
        |content: &Vec<u8>| [&[0xFF, 0xE1, 0, content.len() as u8 + 2], &content[..]].concat();
    [&file[..2], &segments.iter().flat_map(segment).collect::<Vec<_>>(), &file[2..]].concat()
}

#[test]
fn an_orientation_is_found_wherever_writers_put_it() {
    let (picture, prefixed) = (gradient(16, 12), |tag| [b"Exif\0\0", &exif(tag)[..]].concat());
    let webp_with = |exif: Vec<u8>| {
        let mut file = encode(&picture, ImageFormat::WebP);
        file.extend([b"EXIF", &(exif.len() as u32).to_le_bytes()[..], &exif].concat());
        let length = file.len() as u32 - 8;
        file[4..8].copy_from_slice(&length.to_le_bytes());
        file
    };
    let xmp = b"http://ns.adobe.com/xap/1.0/\0<x/>".to_vec();
    let files = [
        jpeg_with(&picture, &[prefixed(6), prefixed(1)]),
        jpeg_with(&picture, &[xmp, b"Exif\0\0none".to_vec(), prefixed(6)]),
        webp_with(exif(6)),
        webp_with(prefixed(6)),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(decode(file).unwrap().width(), 12, "file {index}");
    }
}

#[test]
fn a_jpeg_decoded_at_a_reduced_scale_is_the_shrunk_whole() {
    let picture =
        RgbImage::from_fn(203, 150, |x, y| Rgb([x as u8, y as u8, (x / 2 + y / 2) as u8]));
    for (tag, factor) in [(1, 2), (6, 2), (3, 4), (8, 8), (1, 16)] {
        let file = jpeg_with(&picture, &[[b"Exif\0\0", &exif(tag)[..]].concat()]);
        let expected = shrink(&decode(&file).unwrap(), factor).unwrap();
        let Shrunk { image, factor: found } = decode_within(&file, 203 / factor).unwrap();
        assert_eq!((found, image.size()), (factor, expected.size()));
        // A reversed axis starts up to `factor` pixels off, and the picture changes by a level a pixel.
        let worst = image.data().iter().zip(expected.data()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(usize::from(worst.unwrap()) <= 4 + factor, "tag {tag} by {factor}: {worst:?}");
    }
}

#[test]
fn a_jpeg_may_lack_its_end_marker_but_no_pixels() {
    let file = encode(&gradient(40, 30), ImageFormat::Jpeg);
    let unended = &file[..file.len() - 2];
    for max_side in [40, 20] {
        assert!(decode_within(unended, max_side) == decode_within(&file, max_side));
        let zeroed = [&file[..file.len() - 30], &[0; 900]].concat();
        for cut in [&file[..file.len() - 12], &zeroed] {
            assert!(
                decode_within(cut, max_side)
                    .is_err_and(|error| error.to_string().contains("cut short"))
            );
        }
    }
}

#[test]
fn shrinking_averages_squares_and_keeps_a_pixel() {
    let image = Image::new((0..15).collect(), 5, 3).unwrap();
    assert_eq!(shrink(&image, 2).unwrap().data(), [3, 5]);
    assert_eq!(shrink(&image, 4).unwrap_err().code(), "bad-option");
    assert_eq!(shrink_factor(4000, 3, 100), 2);
    assert_eq!(shrink_factor(8160, 6120, 2560), 4);
}

#[test]
fn transparency_is_black_and_deep_samples_keep_their_high_byte() {
    let grey = png(&[200, 255, 200, 128, 200, 0], (3, 1), ExtendedColorType::La8, 1);
    assert_eq!(decode(&grey).unwrap().data(), [200, 100, 0]);
    let deep = [0x10ffu16, 0x2000, 0x3080, 0xffff].map(u16::to_ne_bytes).concat();
    let deep = png(&deep, (1, 1), ExtendedColorType::Rgba16, 1);
    assert_eq!(decode(&deep).unwrap().data(), [0x10, 0x20, 0x30]);
}

#[test]
fn a_file_cut_anywhere_in_its_pixels_is_refused() {
    for format in FORMATS {
        let file = encode(&gradient(16, 12), format);
        for length in 0..file.len() - 4 {
            let code = decode(&file[..length]).err().map(|error| error.code());
            assert_eq!(code, Some("bad-image"), "{format:?} at {length}");
        }
    }
}

#[test]
fn a_thumbnail_does_not_hide_a_cut_and_trailing_data_is_ignored() {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    let thumbnail = encode(&gradient(8, 8), ImageFormat::Jpeg);
    encoder.set_exif_metadata([exif(1), thumbnail].concat()).unwrap();
    encoder.write_image(&gradient(40, 30), 40, 30, ExtendedColorType::Rgb8).unwrap();
    assert!(decode(&file[..file.len() - 20]).unwrap_err().to_string().contains("cut short"));
    let motion_photo = [file.as_slice(), b"\0\0\0\x18ftypmp42\xff\xe1"].concat();
    assert_eq!(decode(&motion_photo).unwrap().width(), 40);
}

#[test]
fn a_huge_header_is_refused_before_decoding() {
    let mut jpeg = encode(&gradient(8, 8), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|bytes| bytes == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[60_000u16.to_be_bytes(); 2].concat());
    for file in [jpeg.as_slice(), b"P5\n60000 60000\n255\n"] {
        let error = decode(file).unwrap_err();
        assert_eq!(error.code(), "too-large");
        assert!(error.to_string().contains("60000x60000"));
    }
}

#[test]
fn other_files_are_named() {
    let message = |file: &[u8]| decode(file).unwrap_err().to_string();
    assert!(message(b"").contains("empty"));
    assert!(message(b"<!DOCTYPE html><html>").contains("web page"));
    assert!(message(b"%PDF-1.7 and so on").contains("%PDF"));
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn damaged_files_never_panic() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for format in FORMATS {
        let file = encode(&gradient(16, 12), format);
        for _ in 0..150 {
            let mut file = file.clone();
            let at = rng.random_range(0..file.len());
            file[at] = rng.random();
            if let Err(error) = decode(&file) {
                assert!(["bad-image", "too-large"].contains(&error.code()));
            }
        }
    }
}
