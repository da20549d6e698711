//! LBP histograms of the frontal view: a descriptor with no weights at all.

use super::frontal::{Aligned, Frontal, halves, pool};
use super::lbp::Lbp;
use super::{Describer, ModelPreset};
use crate::Image;
use crate::image::Plane;
use crate::locate::Face;
use crate::math::vector;

/// Half a face is this many pixels wide, and has this many cells across and down.
const WIDTH: usize = 48;
const GRID: [usize; 2] = [6, 12];
const RADIUS: f32 = 2.0;
const BLUR: f32 = 0.7;
/// A cell counts half at this share of the cells' mean contrast, and not at all under `ROUNDING`.
const FLAT: f32 = 0.01;
const ROUNDING: f32 = 1e-2;

/// The `lbph` method. Square roots of the histograms make the cosine their Bhattacharyya coefficient.
#[derive(Debug, Clone)]
pub struct Lbph {
    frontal: Frontal,
    lbp: Lbp,
}

impl Lbph {
    /// There is nothing to load or to choose.
    pub fn new() -> Self {
        Self { frontal: Frontal::new(), lbp: Lbp::uniform(RADIUS) }
    }

    fn describe_aligned(&self, face: &Aligned) -> Vec<f32> {
        let halves = halves(&self.frontal.view(face), WIDTH, self.lbp.border(), BLUR);
        let [right, left] = halves.each_ref().map(|half| self.lbp.histograms(half, GRID));
        let mut descriptor = Vec::with_capacity(right.len());
        let bins = self.lbp.bins();
        for (right, left) in right.chunks_exact(bins).zip(left.chunks_exact(bins)) {
            pool([right, left], face.right_share, &mut descriptor);
        }
        // Flat cells, as under a mask or glare, are the same in everybody, so they fade out.
        let contrast = |cell| halves.iter().map(|half| self.contrast(half, cell)).sum();
        let contrasts: Vec<f32> = (0..GRID[0] * GRID[1]).map(contrast).collect();
        let flat = FLAT * contrasts.iter().sum::<f32>() / contrasts.len() as f32;
        for (cell, contrast) in descriptor.chunks_exact_mut(bins).zip(contrasts) {
            vector::scale(
                cell,
                if contrast > ROUNDING { contrast / (contrast + flat) } else { 0.0 },
            );
        }
        vector::normalize(&mut descriptor);
        descriptor
    }

    /// The sum of squared steps across and down in a cell.
    fn contrast(&self, half: &Plane, cell: usize) -> f32 {
        let (side, border, stride) = (WIDTH / GRID[0], self.lbp.border(), half.size().width);
        let corner = (cell / GRID[0] * side + border) * stride + cell % GRID[0] * side + border;
        let levels = half.values();
        let steps = |at: usize| [1, stride].map(|step| (levels[at + step] - levels[at]).powi(2));
        (0..side * side).flat_map(|i| steps(corner + i / side * stride + i % side)).sum()
    }
}

impl Default for Lbph {
    fn default() -> Self {
        Self::new()
    }
}

impl Describer for Lbph {
    fn id(&self) -> &str {
        ModelPreset::Lbph.model().id
    }

    fn length(&self) -> usize {
        GRID[0] * GRID[1] * self.lbp.bins()
    }

    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        self.describe_aligned(&Aligned::new(image, face))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::describe::tests::made_up::{distance, face, mirrored, painted_below};
    use crate::portable_test;

    #[portable_test]
    fn one_pattern_is_nearer_to_itself_than_to_another_and_mirroring_changes_nothing() {
        let lbph = Lbph::new();
        let [own, again, other, mirror] =
            [face(1, 0), face(1, 1), face(2, 0), mirrored(face(1, 0))]
                .map(|face| lbph.describe_aligned(&face));
        assert_eq!(own.len(), lbph.length());
        assert!(distance(&own, &own).abs() < 1e-5 && distance(&own, &mirror) < 1e-3);
        assert!(distance(&own, &again) < 0.7 * distance(&own, &other));
    }

    #[portable_test]
    fn flat_parts_do_not_bring_strangers_together() {
        let lbph = Lbph::new();
        let described = |person, top| lbph.describe_aligned(&painted_below(face(person, 0), top));
        let [open, masked] = [160, 80].map(|top| distance(&described(1, top), &described(2, top)));
        assert!(masked > 0.75 * open, "{masked} against {open}");
        assert!(described(1, 0).iter().all(|&value| value == 0.0));
    }
}
