//! What is measured on a face before any weights apply: histograms block by block, and its shape.

use super::gradients;
use crate::describe::average_face::ANCHORS;
use crate::describe::frontal::{Aligned, Frontal, halves, pool};
use crate::describe::lbp::Lbp;
use crate::image::{Plane, Point};

/// The side of a block, in pixels of its level.
const BLOCK: usize = 12;
const PATTERN_CELL: usize = 6;
const PATTERN_BINS: usize = 59;
const BLUR: f32 = 0.6;
/// Brings the shape's variance to about that of a few blocks.
const SHAPE_GAIN: f32 = 0.018;

#[derive(Clone, Copy)]
enum Kind {
    /// Uniform LBP, in 2x2 cells a block.
    Patterns,
    /// Gradient directions, in 3x3 cells a block.
    Gradients,
}

/// Each level is a kind of histogram, and the blocks across half a face. Twice as many go down.
const LEVELS: [(Kind, usize); 4] =
    [(Kind::Gradients, 5), (Kind::Patterns, 4), (Kind::Gradients, 3), (Kind::Patterns, 2)];

impl Kind {
    fn block_length(self) -> usize {
        match self {
            Self::Patterns => (BLOCK / PATTERN_CELL).pow(2) * PATTERN_BINS,
            Self::Gradients => (BLOCK / gradients::CELL).pow(2) * gradients::DIRECTIONS,
        }
    }
}

/// The number of values in each block, in the order of [`Features::of`].
pub fn block_lengths() -> impl Iterator<Item = usize> {
    let level = |(kind, across): (Kind, usize)| vec![kind.block_length(); 2 * across * across];
    LEVELS.into_iter().flat_map(level).chain([2 * ANCHORS.len()])
}

/// Measures faces. The two halves are pooled, so a mirror image gives the same values.
#[derive(Debug, Clone)]
pub struct Features {
    frontal: Frontal,
    lbp: Lbp,
}

impl Features {
    pub fn new() -> Self {
        Self { frontal: Frontal::new(), lbp: Lbp::uniform(1.0) }
    }

    /// Every block's values, one block after another.
    pub fn of(&self, face: &Aligned) -> Vec<f32> {
        let view = self.frontal.view(face);
        let mut values = Vec::with_capacity(block_lengths().sum());
        for (kind, across) in LEVELS {
            let [right, left] =
                halves(&view, across * BLOCK, 1, BLUR).map(|half| self.count(kind, &half, across));
            let length = kind.block_length();
            for (right, left) in right.chunks_exact(length).zip(left.chunks_exact(length)) {
                pool([right, left], face.right_share, &mut values);
            }
        }
        // Warping took the face's proportions out of the pixels; here they are put back.
        let moves: Vec<Point> = face
            .anchors
            .iter()
            .zip(Aligned::average_anchors())
            .map(|(&at, from)| at - from)
            .collect();
        for [right, left] in moves.as_chunks().0 {
            values.extend([left.x - right.x, left.y + right.y].map(|by| by * SHAPE_GAIN));
        }
        values
    }

    /// The histograms of half a face, block by block and within a block cell by cell.
    fn count(&self, kind: Kind, half: &Plane, across: usize) -> Vec<f32> {
        let mut counts = vec![0.0; 2 * across * across * kind.block_length()];
        match kind {
            Kind::Patterns => {
                let codes = self.lbp.codes(half);
                let histograms = counts.chunks_exact_mut(PATTERN_BINS);
                for (histogram, (x, y)) in histograms.zip(corners(across, PATTERN_CELL)) {
                    self.lbp.count(&codes, x..x + PATTERN_CELL, y..y + PATTERN_CELL, histogram);
                }
            }
            Kind::Gradients => {
                let histograms = counts.as_chunks_mut().0.iter_mut();
                for (histogram, (x, y)) in histograms.zip(corners(across, gradients::CELL)) {
                    *histogram = gradients::histogram(half, x, y);
                }
            }
        }
        counts
    }
}

/// The top-left pixel of each cell, block by block.
fn corners(across: usize, cell: usize) -> impl Iterator<Item = (usize, usize)> {
    let cells = BLOCK / cell;
    (0..2 * across * across).flat_map(move |block| {
        let (x, y) = (block % across * BLOCK, block / across * BLOCK);
        (0..cells * cells).map(move |i| (x + i % cells * cell, y + i / cells * cell))
    })
}
