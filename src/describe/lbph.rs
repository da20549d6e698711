//! LBP histograms of the frontal view: a descriptor with no weights at all.

use super::frontal::{Aligned, Frontal, halves, pool};
use super::lbp::Lbp;
use super::{Curve, CurveRow, Describer};
use crate::Image;
use crate::locate::Face;
use crate::math::vector;

/// Half a face is this many pixels wide, and has this many cells across and down.
const WIDTH: usize = 48;
const GRID: [usize; 2] = [6, 12];
const RADIUS: f32 = 2.0;
const BLUR: f32 = 0.7;

/// What `npx ownface calibrate` gives on the sets named in docs/thresholds.md.
const RATES: [f64; 2] = [1e-3, 1e-4];
const THRESHOLDS: [(u32, [f32; 2]); 2] = [(1, [0.2, 0.185]), (3, [0.16, 0.145])];

/// The `lbph` method. Square roots of the histograms make the cosine their Bhattacharyya coefficient.
#[derive(Debug, Clone)]
pub struct Lbph {
    frontal: Frontal,
    lbp: Lbp,
    curve: Option<Curve>,
}

impl Lbph {
    /// There is nothing to load or to choose.
    pub fn new() -> Self {
        let rows = THRESHOLDS.map(|(samples, row)| CurveRow { samples, thresholds: row.into() });
        let curve = Curve::new(RATES.into(), rows.into()).ok();
        Self { frontal: Frontal::new(), lbp: Lbp::uniform(RADIUS), curve }
    }

    fn describe_aligned(&self, face: &Aligned) -> Vec<f32> {
        let [right, left] = halves(&self.frontal.view(face), WIDTH, self.lbp.border(), BLUR)
            .map(|half| self.lbp.histograms(&half, GRID));
        let mut descriptor = Vec::with_capacity(right.len());
        let bins = self.lbp.bins();
        for (right, left) in right.chunks_exact(bins).zip(left.chunks_exact(bins)) {
            pool([right, left], face.right_share, &mut descriptor);
        }
        vector::normalize(&mut descriptor);
        descriptor
    }
}

impl Default for Lbph {
    fn default() -> Self {
        Self::new()
    }
}

impl Describer for Lbph {
    fn id(&self) -> &str {
        "lbph-1"
    }

    fn length(&self) -> usize {
        GRID[0] * GRID[1] * self.lbp.bins()
    }

    fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        self.describe_aligned(&Aligned::new(image, face))
    }
}
