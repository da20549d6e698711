//! Known answers of the SIMD kernels. An engine that computes them wrongly could match anybody with
//! anybody, so nothing runs on it.

use std::hint::black_box;

use crate::describe::Descriptor;
use crate::describe::lbp::Lbp;
use crate::image::{Border, Image, Plane, Point, Similarity, Window};
use crate::math::{ByteRows, Distance, Matrix, PackedRows, vector};
use crate::net::{self, Kernels};

/// Whether the kernels of the classic methods give their known answers.
pub fn classic_kernels_are_sound() -> bool {
    agree(&classic_answers(), &CLASSIC)
}

/// The same for those that whole photos also need: warping, the networks and the search.
pub fn face_kernels_are_sound(kernels: Kernels) -> bool {
    agree(&face_answers(kernels), &FACE)
}

const CLASSIC: [f32; 3] = [-0.336_397, -10.788_62, -0.117_582];
const FACE: [f32; 3] = [0.693_211, -9.525_015, 0.432_759];

fn agree(answers: &[f32], known: &[f32]) -> bool {
    answers.iter().zip(known).all(|(answer, known)| (answer - known).abs() <= 1e-3 * known.abs())
}

/// Scrambled values from 0 to 1, which the compiler cannot foresee.
fn noise(count: usize) -> Vec<f32> {
    let scramble = |index: u32| {
        (index.wrapping_mul(index).wrapping_mul(black_box(2_654_435_761)) >> 24) as f32
    };
    (1..=count as u32).map(|index| scramble(index) / 255.0).collect()
}

/// One number that moves if any value does, or if two change places.
fn digest(values: &[f32]) -> f32 {
    values.iter().zip(noise(values.len())).map(|(value, weight)| value * (weight - 0.5)).sum()
}

fn classic_answers() -> [f32; 3] {
    let rows = Matrix::new(40, noise(40 * 9));
    let mut packed = PackedRows::new(40);
    rows.iter().for_each(|row| packed.push(row));
    let distances =
        [Distance::ChiSquare, Distance::Euclidean].map(|kind| packed.distances(rows.row(3), kind));
    let plane = Plane::new(noise(24 * 24).iter().map(|level| level * 255.0).collect(), 24);
    let histograms = Lbp::uniform(1.0).histograms(&plane, [2, 2]);
    [rows.gram().values(), &distances.concat(), &histograms].map(digest)
}

fn face_answers(kernels: Kernels) -> [f32; 3] {
    let levels = noise(3 * 32 * 32).iter().map(|level| (level * 255.0) as u8).collect();
    let image = Image::new(levels, 32, 32).expect("the levels fill it");
    let to_image = Similarity::new(2.5, 0.0, Point::default(), Point::new(1.25, 2.25));
    let mut crop = vec![0.0; 3 * net::SAMPLE_SIDE.pow(2)];
    let window = Window {
        to_image,
        width: net::SAMPLE_SIDE,
        height: net::SAMPLE_SIDE,
        border: Border::Black,
    };
    window.write_rgb(&image, 1.0 / 255.0, 0.0, &mut crop);
    let output = net::run_sample(&crop, &noise, kernels).unwrap_or_default();

    let mut rows = ByteRows::new(32);
    for (place, row) in noise(3 * 32).chunks(32).enumerate() {
        let (bytes, step) = ByteRows::round(row);
        rows.set(place, &bytes, step);
    }
    let mut probe = crop[..32].to_vec();
    vector::normalize(&mut probe);
    let cosines = Descriptor::new(&probe).map(|probe| probe.cosines(&rows)).unwrap_or_default();
    [&crop[..], &output, &cosines].map(digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[crate::portable_test]
    fn the_known_answers_hold() {
        let answers = (classic_answers(), face_answers(Kernels::portable()));
        assert!(
            classic_kernels_are_sound() && face_kernels_are_sound(Kernels::portable()),
            "{answers:?}"
        );
        assert!(!agree(&[f32::NAN], &CLASSIC));
    }
}
