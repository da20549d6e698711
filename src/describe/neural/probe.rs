//! Recognises a network by what it computes.
//!
//! One network comes as many files: in f32, f16 or 8 bits, from one exporter or another. Their
//! descriptors agree, so they should share a curve and a gallery, and no hash can tell that.

use crate::math::vector;

/// Files of one network agree to 0.99 or more, and unrelated networks to about 0.
const AGREEMENT: f32 = 0.97;

/// Centre, radii and colour, on a square of side 1: the head, the eyes, the nose and the mouth.
const BLOBS: [([f32; 4], [f32; 3]); 5] = [
    ([0.5, 0.55, 0.36, 0.5], [215.0, 165.0, 135.0]),
    ([0.34, 0.45, 0.07, 0.035], [40.0, 30.0, 30.0]),
    ([0.66, 0.45, 0.07, 0.035], [40.0, 30.0, 30.0]),
    ([0.5, 0.65, 0.07, 0.03], [150.0, 100.0, 85.0]),
    ([0.5, 0.82, 0.14, 0.03], [150.0, 60.0, 65.0]),
];

/// Draws a face, in RGB levels. Rounding disturbs a network less on a face than on noise.
pub(super) fn draw(levels: &mut [f32], width: usize, height: usize) {
    for (index, pixel) in levels.as_chunks_mut::<3>().0.iter_mut().enumerate() {
        let x = ((index % width) as f32 + 0.5) / width as f32;
        let y = ((index / width) as f32 + 0.5) / height as f32;
        *pixel = [60.0; 3];
        for ([centre_x, centre_y, radius_x, radius_y], colour) in BLOBS {
            let reach = ((x - centre_x) / radius_x).powi(2) + ((y - centre_y) / radius_y).powi(2);
            let cover = 1.0 / (1.0 + reach * reach * reach * reach);
            pixel
                .iter_mut()
                .zip(colour)
                .for_each(|(level, colour)| *level += (colour - *level) * cover);
        }
    }
}

/// Whether an embedding of that face begins as the recorded one does.
pub(super) fn agrees(embedding: &[f32], recorded: &[i8; 64]) -> bool {
    let Some(&start) = embedding.first_chunk::<64>() else { return false };
    let mut pair = [start, recorded.map(f32::from)];
    pair.iter_mut().for_each(|values| vector::normalize(values));
    vector::dot(&pair[0], &pair[1]) >= AGREEMENT
}
