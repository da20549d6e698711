//! Runs BlazeFace on one view, and merges its anchors into candidates.

use super::detector::{Candidate, Detector, WEAK, sigmoid};
use super::region::Region;
use super::{BoundingBox, Keypoints, load_network};
use crate::error::Result;
use crate::image::{Border, Image, Point};
use crate::math::vector::order;
use crate::net::{Infer, Kernels};

/// Very low: a face that is too small for a view still leaves a hint there.
const MIN_LOGIT: f32 = -3.0;
/// Anchors that overlap the best one by more than this describe the same face.
const MERGE_OVERLAP: f32 = 0.3;
/// Each anchor's dx, dy, width and height, then six points, in input pixels.
pub(super) const VALUES_PER_ANCHOR: usize = 16;
/// The mesh's bounds in terms of the detector's box: the medians over frontal photos.
const MESH_GROWTH: f32 = 1.07;
const MESH_RISE: f32 = 0.045;
/// A face's width as a share of its height, and half its mouth's as a share of the distance between the eyes.
const BREADTH: f32 = 0.82;
const HALF_MOUTH: f32 = 0.41;

/// Which of the two BlazeFace models.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Range {
    Short,
    Full,
}

impl Range {
    /// The side of the input, in pixels.
    pub fn side(self) -> usize {
        match self {
            Self::Short => 128,
            Self::Full => 192,
        }
    }

    /// The centre of each anchor, in input pixels and in the order of the outputs.
    pub fn anchors(self) -> Vec<Point> {
        let grids: &[(usize, usize)] = match self {
            Self::Short => &[(16, 2), (8, 6)],
            Self::Full => &[(48, 1)],
        };
        let grid = |&(cells, per_cell): &(usize, usize)| {
            (0..cells * cells * per_cell).map(move |anchor| {
                let (column, row) = (anchor / per_cell % cells, anchor / per_cell / cells);
                Point::new(column as f32 + 0.5, row as f32 + 0.5) * (self.side() / cells) as f32
            })
        };
        grids.iter().flat_map(grid).collect()
    }
}

/// What one anchor says, in input pixels.
#[derive(Clone, Copy)]
struct Vote {
    logit: f32,
    centre: Point,
    side: f32,
    /// The eye on the left of an upright image, the other, the nose and the mouth.
    points: [Point; 4],
}

impl Vote {
    fn bounds(&self) -> BoundingBox {
        let Point { x, y } = self.centre - Point::new(0.5, 0.5) * self.side;
        BoundingBox { x, y, width: self.side, height: self.side }
    }
}

#[derive(Clone)]
pub(super) struct BlazeFace {
    network: Box<dyn Infer>,
    side: usize,
    anchors: Vec<Point>,
}

impl BlazeFace {
    pub fn new(network: Box<dyn Infer>, range: Range) -> Self {
        Self { network, side: range.side(), anchors: range.anchors() }
    }

    pub fn load(file: &[u8], range: Range, kernels: Kernels) -> Result<Self> {
        let name =
            if range == Range::Short { "short-range BlazeFace" } else { "full-range BlazeFace" };
        let outputs = [VALUES_PER_ANCHOR, 1].map(|values| values * range.anchors().len());
        Ok(Self::new(load_network(file, kernels, name, range.side(), outputs)?, range))
    }

    fn votes(&mut self) -> Vec<Vote> {
        let outputs = self.network.run();
        let values = outputs.get(0).as_chunks::<VALUES_PER_ANCHOR>().0;
        let anchors = self.anchors.iter().zip(values).zip(outputs.get(1));
        let likely = anchors.filter(|&(_, &logit)| logit > MIN_LOGIT);
        let votes =
            likely.map(|((&anchor, &[dx, dy, width, height, ref points @ ..]), &logit)| Vote {
                logit,
                centre: anchor + Point::new(dx, dy),
                side: width.max(height),
                points: std::array::from_fn(|i| {
                    anchor + Point::new(points[2 * i], points[2 * i + 1])
                }),
            });
        votes.filter(|vote| vote.side > 1.0).collect()
    }
}

impl Detector for BlazeFace {
    fn detect(&mut self, image: &Image, view: &Region) -> Vec<Candidate> {
        let window = view.window(self.side, Border::Black);
        window.write_rgb(image, 1.0 / 127.5, -1.0, self.network.input());
        let to_candidate = |face: Vote| {
            let tilt = (face.points[1] - face.points[0]).angle();
            let rise = Point::new(tilt.sin(), -tilt.cos()) * (MESH_RISE * face.side);
            let centre = window.to_image.apply(face.centre + rise);
            let side = MESH_GROWTH * face.side * window.to_image.scale();
            let [right, left, nose, mouth] = face.points.map(|point| window.to_image.apply(point));
            let half = (left - right) * HALF_MOUTH;
            Candidate {
                region: Region { centre, side, angle: view.angle + tilt },
                breadth: BREADTH,
                keypoints: Keypoints::at([right, left, nose, mouth - half, mouth + half]),
                logit: face.logit,
                is_trusted: false,
            }
        };
        merge(self.votes()).into_iter().map(to_candidate).collect()
    }
}

/// Replaces each group of overlapping votes by its mean, weighted by score, with the best logit.
/// Weak votes count only where there are no others.
fn merge(votes: Vec<Vote>) -> Vec<Vote> {
    let by_score = order(votes.iter().map(|vote| vote.logit));
    let mut votes: Vec<_> = by_score.into_iter().map(|index| votes[index]).collect();
    let mut faces = Vec::new();
    while let Some(best) = votes.pop() {
        let (mut mean, mut total) = (best, sigmoid(best.logit));
        for vote in
            votes.extract_if(.., |vote| vote.bounds().overlap(&best.bounds()) > MERGE_OVERLAP)
        {
            if vote.logit < WEAK && best.logit >= WEAK {
                continue;
            }
            total += sigmoid(vote.logit);
            let share = sigmoid(vote.logit) / total;
            mean.centre = mean.centre + (vote.centre - mean.centre) * share;
            for (mean, own) in mean.points.iter_mut().zip(vote.points) {
                *mean = *mean + (own - *mean) * share;
            }
            mean.side += (vote.side - mean.side) * share;
        }
        faces.push(mean);
    }
    faces
}
