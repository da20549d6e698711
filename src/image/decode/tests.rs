use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, Rgb, RgbImage};

use super::*;
use crate::image::shrink;

const FORMATS: [ImageFormat; 6] = {
    use ImageFormat::*;
    [Jpeg, Png, WebP, Gif, Bmp, Pnm]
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
            let error = decode(&file[..length]).unwrap_err();
            assert_eq!(error.code(), "bad-image", "{format:?} at {length}");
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
