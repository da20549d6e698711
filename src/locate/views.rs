//! Plans where the detectors look, so that every face of the wanted size is whole in some view
//! and large enough there to be seen.

use std::f32::consts::FRAC_PI_2;

use super::blazeface::Range;
use super::region::Region;
use super::{PHOTO_MIN_FACE, VIDEO_MIN_FACE};
use crate::image::Point;

/// The smallest face that the short-range model finds reliably, as a share of its view.
const SHORT_REACH: f32 = 0.2;
/// A face of fewer pixels cannot be recognised, so no view is spent on it.
pub(super) const MIN_FACE_PIXELS: f32 = 24.0;
/// Faces somewhat under the wanted size are kept, since a face has no sharp edge to measure.
const SIZE_SLACK: f32 = 0.7;
/// A tile may be this much larger than asked, where that saves a row or a level of tiles.
const STRETCH: f32 = 1.08;
/// A face of this share of the smallest that a view finds reliably still leaves a hint in it.
const HINT_REACH: f32 = 0.55;
/// How far to step back from a face that overfills the image.
const STEP_BACK: f32 = 1.7;

/// What the detector for small faces can do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Reach {
    /// The smallest face that it finds reliably, as a share of its view, and in the image's pixels.
    share: f32,
    pixels: f32,
    /// Whether it takes views that are turned.
    turns: bool,
    pub usual_min_face: f32,
}

impl Reach {
    pub const BLAZEFACE: Self = Self {
        share: 1.0 / 12.0,
        pixels: MIN_FACE_PIXELS,
        turns: true,
        usual_min_face: PHOTO_MIN_FACE,
    };
    pub const YUNET: Self = Self { share: 0.02, pixels: 10.0, turns: false, usual_min_face: 0.02 };
}

/// One run of a detector.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct View {
    pub range: Range,
    pub region: Region,
}

impl View {
    /// Whether a point lies in an upright view.
    pub fn holds(&self, point: Point) -> bool {
        let apart = point - self.region.centre;
        apart.x.abs().max(apart.y.abs()) <= 0.5 * self.region.side
    }

    /// The same view, with "up" turned clockwise by some quarters.
    pub fn turned(self, quarters: i32) -> Self {
        Self { region: Region { angle: quarters as f32 * FRAC_PI_2, ..self.region }, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Plan {
    width: f32,
    height: f32,
    min_face: f32,
    pub reach: Reach,
}

impl Plan {
    pub fn new(width: usize, height: usize, min_face: f32, reach: Reach) -> Self {
        Self { width: width as f32, height: height as f32, min_face, reach }
    }

    fn long_side(&self) -> f32 {
        self.width.max(self.height)
    }

    /// The side of the smallest face that is looked for, in pixels.
    fn wanted(&self) -> f32 {
        (self.min_face * self.long_side()).max(self.reach.pixels)
    }

    /// The side of the smallest face that is reported, in pixels.
    pub fn smallest(&self) -> f32 {
        SIZE_SLACK * self.wanted()
    }

    pub fn needs_full_range(&self) -> bool {
        self.wanted() < VIDEO_MIN_FACE * self.long_side()
    }

    fn whole(&self, range: Range) -> View {
        let centre = Point::new(self.width, self.height) * 0.5;
        View { range, region: Region { centre, side: self.long_side(), angle: 0.0 } }
    }

    /// The whole image, then ever smaller tiles until the wanted size is within reach.
    pub fn upright(&self) -> Vec<View> {
        let (range, reach) = if self.needs_full_range() {
            (Range::Full, self.reach.share)
        } else {
            (Range::Short, SHORT_REACH)
        };
        let mut views = vec![self.whole(Range::Short)];
        let mut covered = SHORT_REACH * self.long_side();
        while covered > STRETCH * self.wanted() {
            // Tiles overlap by the size of the faces that the views so far may have missed.
            let side = (self.wanted() / reach).max(3.0 * covered).min(self.long_side());
            let fills = |length: f32| (side..=STRETCH * side).contains(&length).then_some(length);
            let side =
                fills(self.long_side()).or(fills(self.width.min(self.height))).unwrap_or(side);
            for y in centres(self.height, side, covered) {
                views.extend(centres(self.width, side, covered).map(|x| View {
                    range,
                    region: Region { centre: Point::new(x, y), side, angle: 0.0 },
                }));
            }
            covered = 0.99 * reach * side;
        }
        views
    }

    /// A view of the whole image that tells which of the tiles are worth a look, if the wanted faces show in it at all.
    pub fn overview(&self, upright: &[View]) -> Option<View> {
        let shows = self.wanted() >= HINT_REACH * self.reach.share * self.long_side();
        let tiles = upright.iter().filter(|view| view.range == Range::Full).count();
        (shows && tiles > 1).then(|| self.whole(Range::Full))
    }

    /// The upright views with "up" turned clockwise by some quarters, as far as their detector allows.
    pub fn turned(&self, quarters: i32) -> Vec<View> {
        let views = self
            .upright()
            .into_iter()
            .filter(|view| view.range == Range::Short || self.reach.turns);
        views.map(|view| view.turned(quarters)).collect()
    }

    /// What to try when the upright views show no clear face: a step back, and each other way up.
    pub fn second_thoughts(&self) -> Vec<View> {
        let close = self.whole(Range::Short);
        let far = (self.needs_full_range() && self.reach.turns).then(|| self.whole(Range::Full));
        let turns =
            [close].into_iter().chain(far).flat_map(|view| [1, -1, 2].map(|by| view.turned(by)));
        [View { region: close.region.grown(STEP_BACK), ..close }].into_iter().chain(turns).collect()
    }
}

/// The centres of the fewest tiles that cover `0..length` and share `overlap` with the next.
fn centres(length: f32, side: f32, overlap: f32) -> impl Iterator<Item = f32> {
    let gaps = ((length - side) / (side - overlap) - 0.05).ceil().max(0.0);
    let step = if gaps > 0.0 { (length - side) / gaps } else { 0.0 };
    (0..=gaps as usize).map(move |tile| 0.5 * length + (tile as f32 - 0.5 * gaps) * step)
}
