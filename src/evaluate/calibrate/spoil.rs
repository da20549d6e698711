//! Spoils a face as poor light, cameras and coverings do. Strangers whose pictures are spoilt in one
//! way look alike, so calibration must see such pictures.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::image::{Image, Plane, Point};
use crate::locate::{Keypoints, Template};

/// The spoilt picture is the 112x112 crop with this margin, which the widest model reads.
const MARGIN: usize = 16;
const SIDE: usize = 112 + 2 * MARGIN;
/// Where the template has the line of symmetry, the eyes and the tip of the nose.
const MIDDLE: f32 = 56.5;
const EYES: f32 = 52.0;
const NOSE: f32 = 72.0;
const LANDMARK_ERROR: f32 = 3.5;

/// A way to spoil a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Spoil {
    /// One lamp, 45 to 100 degrees to the side, often with no colour, and often cropped tightly.
    SideLight,
    /// Cut from the brows to the chin.
    TightCrop,
    /// Dark and noisy.
    Dark,
    /// Out of focus, or smeared by motion.
    Blur,
    /// A mask over the nose and mouth.
    Mask,
    /// Dark lenses.
    Sunglasses,
    /// Both of those.
    MaskAndSunglasses,
}

impl Spoil {
    /// Every way.
    pub const ALL: [Self; 7] = {
        use Spoil::*;
        [SideLight, TightCrop, Dark, Blur, Mask, Sunglasses, MaskAndSunglasses]
    };

    /// The aligned crop of the face with these keypoints, spoilt, and with a margin. The seed varies how.
    pub fn apply(self, image: &Image, keypoints: &Keypoints, seed: u64) -> Result<Image> {
        let mut random = Random::seed_from_u64(seed);
        let whole = Template::ARCFACE.with_margin(MARGIN);
        let mut picture = Picture { levels: vec![0.0; 3 * SIDE * SIDE] };
        keypoints.window(&whole).write_rgb(image, 1.0, 0.0, &mut picture.levels);
        match self {
            Self::SideLight => picture.light_from_the_side(&mut random),
            Self::Dark => picture.darken(&mut random),
            Self::Blur if random.random() => picture.blur(random.random_range(1.5..4.5)),
            Self::Blur => picture.smear(&mut random),
            _ => {}
        }
        if matches!(self, Self::Mask | Self::MaskAndSunglasses) {
            picture.mask(&mut random);
        }
        if matches!(self, Self::Sunglasses | Self::MaskAndSunglasses) {
            picture.shade_eyes(&mut random);
        }
        if self == Self::TightCrop || (self == Self::SideLight && random.random()) {
            picture.cut(&mut random);
        }
        let levels = picture.levels.into_iter().map(|level| (level + 0.5) as u8);
        let spoilt = Image::new(levels.collect(), SIDE, SIDE)?;
        // The landmarks of such a face are found less exactly.
        let mut stray = || random.random_range(-LANDMARK_ERROR..LANDMARK_ERROR);
        let found = whole.points.map(|point| point + Point::new(stray(), stray()));
        Ok(Keypoints::at(found).window(&whole).image(&spoilt))
    }
}

struct Picture {
    levels: Vec<f32>,
}

impl Picture {
    /// Calls `change` with each pixel, its distance right of the face's middle, and its row in the template.
    fn paint(&mut self, mut change: impl FnMut(&mut [f32; 3], f32, f32)) {
        for (index, pixel) in self.levels.as_chunks_mut().0.iter_mut().enumerate() {
            let [x, y] = [index % SIDE, index / SIDE].map(|at| at as f32 - MARGIN as f32);
            change(pixel, x + 0.5 - MIDDLE, y + 0.5);
        }
    }

    /// Shades a head that is an ellipsoid with a nose and eye sockets.
    fn light_from_the_side(&mut self, random: &mut Random) {
        let turn = random.random_range(45.0..100.0f32).to_radians()
            * if random.random() { 1.0 } else { -1.0 };
        let rise = random.random_range(-0.7..1.0f32);
        let lamp = [turn.sin() * rise.cos(), -rise.sin(), turn.cos() * rise.cos()];
        let (ambient, gain) = (random.random_range(0.0..0.15), random.random_range(0.9..2.4));
        let is_grey: bool = random.random();
        let bump = |x: f32, y: f32| (-x * x - y * y).exp();
        let height = |x: f32, y: f32| {
            let head =
                40.0 * (1.0 - (x / 52.0).powi(2) - ((y - 60.0) / 80.0).powi(2)).max(0.0).sqrt();
            head + 13.0 * bump(x / 7.0, (y - NOSE + 3.0) / if y > NOSE - 3.0 { 7.0 } else { 17.0 })
                - 6.0 * bump((x.abs() - 16.0) / 11.0, (y - EYES) / 8.0)
        };
        self.paint(|pixel, x, y| {
            let here = height(x, y);
            let normal = [here - height(x + 1.0, y), here - height(x, y + 1.0), 1.0];
            let facing = (0..3).map(|axis| normal[axis] * lamp[axis]).sum::<f32>()
                / normal[0].hypot(normal[1]).hypot(1.0);
            let grey = pixel.iter().sum::<f32>() / 3.0;
            *pixel = pixel.map(
                |level| if is_grey { grey } else { level } * (ambient + gain * facing.max(0.0)),
            );
        });
    }

    /// Repeats the edge of a crop, as aligning a face does where its photo ends.
    fn cut(&mut self, random: &mut Random) {
        let [left, right, top, bottom] =
            [14..26, 86..98, 24..42, 108..118].map(|range| MARGIN + random.random_range(range));
        let pixels = self.levels.as_chunks_mut::<3>().0;
        for index in 0..pixels.len() {
            pixels[index] = pixels
                [(index / SIDE).clamp(top, bottom) * SIDE + (index % SIDE).clamp(left, right)];
        }
    }

    fn darken(&mut self, random: &mut Random) {
        let (gain, noise) = (random.random_range(0.06..0.3), random.random_range(1.0..7.0));
        self.paint(|pixel, _, _| {
            *pixel = pixel.map(|level| level * gain + random.random_range(-noise..noise))
        });
    }

    fn blur(&mut self, sigma: f32) {
        for channel in 0..3 {
            let plane =
                Plane::new(self.levels[channel..].iter().step_by(3).copied().collect(), SIDE);
            let levels = self.levels[channel..].iter_mut().step_by(3);
            levels
                .zip(plane.blurred(sigma).values())
                .for_each(|(level, &blurred)| *level = blurred);
        }
    }

    /// Heads and cameras move sideways more often than up and down.
    fn smear(&mut self, random: &mut Random) {
        let (reach, is_sideways) = (random.random_range(3..11usize), random.random_bool(0.7));
        let (sharp, stride) = (self.levels.clone(), if is_sideways { 3 } else { 3 * SIDE });
        for (index, level) in self.levels.iter_mut().enumerate() {
            let along = index / stride % SIDE;
            let (back, on) = (reach.min(along), reach.min(SIDE - 1 - along));
            let line = sharp[index - back * stride..].iter().step_by(stride).take(back + on + 1);
            *level = line.sum::<f32>() / (back + on + 1) as f32;
        }
    }

    fn mask(&mut self, random: &mut Random) {
        const CLOTHS: [[f32; 3]; 4] = [[225.0; 3], [150.0, 195.0, 225.0], [30.0; 3], [180.0; 3]];
        let (dye, shade) = (random.random_range(0..CLOTHS.len()), random.random_range(0.85..1.1));
        let cloth = CLOTHS[dye].map(|level| level * shade);
        let (top, droop) =
            (random.random_range(60.0..NOSE), random.random_range(-0.15..0.25f32).max(0.0));
        // Some are cut to the jaw, and some are plain rectangles.
        let (width, corners) = (random.random_range(36.0..46.0), random.random_range(2.0..6.0));
        self.paint(|pixel, x, y| {
            let within = (x.abs() / width).powf(corners)
                + ((y - top).abs() / (120.0 - top)).powf(corners)
                < 1.0;
            if within && y > top + droop * x.abs() {
                *pixel = cloth;
            }
        });
    }

    fn shade_eyes(&mut self, random: &mut Random) {
        let (width, height) = (random.random_range(13.0..20.0), random.random_range(8.0..15.0));
        let (tint, corners) =
            (random.random_range(0.0..40.0), random.random_range(0.0..6.0f32).max(2.0));
        let frame = random.random_range(-1.5..2.0);
        self.paint(|pixel, x, y| {
            let lens = ((x.abs() - 18.0).abs() / width).powf(corners)
                + ((y - EYES).abs() / height).powf(corners);
            if lens < 1.0 || (x.abs() < 40.0 && (y - EYES + 3.0).abs() < frame) {
                *pixel = [tint; 3];
            }
        });
    }
}
