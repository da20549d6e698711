//! Ways to make a face look the same under different light.

use super::Plane;
use crate::math::vector;
use serde::{Deserialize, Serialize};
use wide::f32x4;

/// What is done about lighting before features are taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Lighting {
    /// Nothing. Best when the light is steady, since shading then helps to tell people apart.
    #[default]
    None,
    /// Histogram equalisation, which evens out exposure and contrast.
    Equalize,
    /// Tan and Triggs (2010): gamma, a band-pass filter and contrast limiting. Removes shadows.
    Normalize,
}

impl Lighting {
    /// Takes and gives values from 0 to 255.
    pub fn apply(self, plane: Plane) -> Plane {
        match self {
            Self::None => plane,
            Self::Equalize => equalize(plane),
            Self::Normalize => tan_triggs(plane),
        }
    }
}

fn equalize(mut plane: Plane) -> Plane {
    let level = |value: f32| usize::from((value + 0.5) as u8);
    let mut at_or_below = [0u32; 256];
    plane.values().iter().for_each(|&value| at_or_below[level(value)] += 1);
    (1..256).for_each(|level| at_or_below[level] += at_or_below[level - 1]);
    let darkest = at_or_below.into_iter().find(|&count| count > 0).unwrap_or(0);
    let brighter = at_or_below[255] - darkest;
    if brighter > 0 {
        let scale = 255.0 / brighter as f32;
        for value in plane.values_mut() {
            *value = ((at_or_below[level(*value)] - darkest) as f32 * scale).round_ties_even();
        }
    }
    plane
}

fn tan_triggs(mut plane: Plane) -> Plane {
    const GAMMA: f32 = 0.2;
    const SIGMAS: [f32; 2] = [0.7, 1.6];
    /// The exponent of the mean that measures contrast: small, so that highlights barely count.
    const ALPHA: f32 = 0.1;
    /// Values are squashed to this many times the contrast.
    const LIMIT: f32 = 10.0;
    /// Less contrast than this is rounding noise on a flat image, and is not amplified.
    const FLAT: f32 = 1e-4;

    let power =
        |base: f32x4, exponent: f32| (base.fast_max(f32x4::splat(1e-12)).ln() * exponent).exp();
    vector::map(plane.values_mut(), |value| power(value + 1.0, GAMMA));
    let [mut band, shading] = SIGMAS.map(|sigma| plane.blurred(sigma));
    vector::add_scaled(band.values_mut(), -1.0, shading.values());

    let mut powers = band.values().to_vec();
    vector::map(&mut powers, |value| power(value.abs(), ALPHA));
    let mean_up_to = |cap: f32| {
        powers.iter().map(|&p| if p < cap { p } else { cap }).sum::<f32>() / powers.len() as f32
    };
    let contrast = mean_up_to(mean_up_to(f32::MAX) * LIMIT.powf(ALPHA)).powf(1.0 / ALPHA).max(FLAT);
    // 255 / (1 + exp(-2x)) is tanh(x) moved to 0..255.
    let slope = -2.0 / (LIMIT * contrast);
    let squash = |value: f32x4| 255.0 / ((value * slope).fast_min(f32x4::splat(80.0)).exp() + 1.0);
    vector::map(band.values_mut(), squash);
    band
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::portable_test;

    #[portable_test]
    fn equalising_spreads_levels_by_rank() {
        let plane = Plane::new(vec![50.0, 50.0, 51.0, 60.0, 60.0, 200.0], 3);
        assert_eq!(Lighting::Equalize.apply(plane).values(), [0.0, 0.0, 64.0, 191.0, 191.0, 255.0]);
    }

    #[portable_test]
    fn normalising_removes_a_sideways_light() {
        let lit = |light: fn(f32) -> f32| {
            let texture = |x: f32, y: f32| 150.0 + 50.0 * (1.1 * x).sin() * (0.9 * y).cos();
            let value =
                |i: usize| texture((i % 41) as f32, (i / 41) as f32) * light((i % 41) as f32);
            Lighting::Normalize.apply(Plane::new((0..41 * 30).map(value).collect(), 41))
        };
        let (even, sideways) = (lit(|_| 1.0), lit(|x| 0.3 + x / 50.0));
        let apart = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();
        let texture = apart(even.values(), &[127.5; 41 * 30]);
        assert!(apart(even.values(), sideways.values()) < 0.2 * texture);
    }

    #[portable_test]
    fn flat_images_stay_flat() {
        for lighting in [Lighting::Equalize, Lighting::Normalize] {
            let flat = lighting.apply(Plane::new(vec![128.0; 99], 9));
            assert!(flat.values().iter().all(|value| (value - 128.0).abs() < 1.0), "{flat:?}");
        }
    }
}
