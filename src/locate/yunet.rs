//! Runs YuNet, which sees small faces and profiles in one pass over a whole photo.

use bytes::Bytes;

use super::detector::{Candidate, Detector};
use super::region::Region;
use super::{BoundingBox, Keypoints};
use crate::error::{Result, ensure};
use crate::image::{Border, Image, Point, Similarity, Window};
use crate::math::vector::order;
use crate::net::{Infer, Kernels, Network};

/// The input's long side. A face of 2% of it is about the smallest that the network sees.
const SIDE: usize = 640;
/// The pixels between two cells at each of its three scales. Both sides of an input are multiples of the last.
const STRIDES: [usize; 3] = [8, 16, 32];
/// The values for one cell in each kind of output: class, objectness, box and keypoints.
const VALUES: [usize; 4] = [1, 1, 4, 10];
const MIN_SCORE: f32 = 0.5;
/// Cells that overlap a better one by more than this describe the same face.
const SAME_FACE: f32 = 0.3;
/// The most cells that are compared with each other.
const MAX_VOTES: usize = 5000;

#[derive(Clone)]
pub(super) struct Yunet {
    file: Bytes,
    kernels: Kernels,
    /// Laid out for the last input's size.
    network: Network,
}

struct Vote {
    score: f32,
    bounds: BoundingBox,
    points: [Point; 5],
}

impl Yunet {
    pub fn load(file: Vec<u8>, kernels: Kernels) -> Result<Self> {
        let (file, side) = (Bytes::from(file), STRIDES[2]);
        let network = Network::from_onnx_maps(file.clone(), [side, side], kernels)?;
        let lengths = VALUES.map(|values| STRIDES.map(|stride| values * (side / stride).pow(2)));
        ensure!(
            network.output_lengths() == lengths.as_flattened(),
            BadModel,
            "The file holds another network than YuNet."
        );
        Ok(Self { file, kernels, network })
    }

    /// Each cell that may hold a face, in input pixels.
    fn votes(&mut self, image: &Image, window: &Window) -> Result<Vec<Vote>> {
        let shape = self.network.input_shape();
        if (shape.width, shape.height) != (window.width, window.height) {
            let size = [window.height, window.width];
            self.network = Network::from_onnx_maps(self.file.clone(), size, self.kernels)?;
        }
        let input = self.network.input();
        window.write_rgb(image, 1.0, 0.0, input);
        input.as_chunks_mut::<3>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));

        let (outputs, mut votes) = (self.network.run(), Vec::new());
        for (scale, stride) in STRIDES.into_iter().enumerate() {
            let [class, object, boxes, points] =
                [0, 1, 2, 3].map(|kind| outputs.get(3 * kind + scale));
            let cells =
                class.iter().zip(object).zip(boxes.as_chunks().0).zip(points.as_chunks::<10>().0);
            for (cell, (((class, object), &[x, y, width, height]), points)) in cells.enumerate() {
                if class * object > MIN_SCORE * MIN_SCORE {
                    let columns = window.width / stride;
                    let corner = Point::new((cell % columns) as f32, (cell / columns) as f32);
                    let at = |x, y| (corner + Point::new(x, y)) * stride as f32;
                    let [width, height] = [width, height].map(|log| log.exp() * stride as f32);
                    let Point { x, y } = at(x, y) - Point::new(width, height) * 0.5;
                    votes.push(Vote {
                        score: (class * object).sqrt().min(0.999),
                        bounds: BoundingBox { x, y, width, height },
                        points: std::array::from_fn(|i| at(points[2 * i], points[2 * i + 1])),
                    });
                }
            }
        }
        Ok(votes)
    }
}

impl Detector for Yunet {
    /// Takes upright views only, and leaves out what lies beyond the image.
    fn detect(&mut self, image: &Image, view: &Region) -> Vec<Candidate> {
        let scale = (view.side / SIDE as f32).max(0.5);
        let span = |centre: f32, length: usize| {
            let first = (centre - 0.5 * view.side).max(0.0);
            let pixels = ((centre + 0.5 * view.side).min(length as f32) - first) / scale;
            (first, (pixels.round() as usize).clamp(1, SIDE).next_multiple_of(STRIDES[2]))
        };
        let ((left, width), (top, height)) =
            (span(view.centre.x, image.width()), span(view.centre.y, image.height()));
        let to_image = Similarity::new(scale, 0.0, Point::default(), Point::new(left, top));
        let window = Window { to_image, width, height, border: Border::Black };
        // Only a file that is past the limits at this size fails here, and that is not YuNet's.
        let votes = self.votes(image, &window).unwrap_or_default();

        let mut kept: Vec<&Vote> = Vec::new();
        for place in order(votes.iter().map(|vote| -vote.score)).into_iter().take(MAX_VOTES) {
            let bounds = &votes[place].bounds;
            if bounds.area().is_normal()
                && kept.iter().all(|best| best.bounds.overlap(bounds) <= SAME_FACE)
            {
                kept.push(&votes[place]);
            }
        }
        let to_candidate = |Vote { score, bounds, points }: &Vote| {
            let points = points.map(|point| to_image.apply(point));
            // In a profile the eyes nearly coincide, so the way from them to the mouth tells which way is up.
            let down = points[3] + points[4] - points[0] - points[1];
            let side = bounds.height.max(bounds.width);
            Candidate {
                region: Region {
                    centre: to_image.apply(bounds.centre()),
                    side: side * scale,
                    angle: Point::new(down.y, -down.x).angle(),
                },
                breadth: bounds.width / side,
                keypoints: Keypoints::at(points),
                logit: (score / (1.0 - score)).ln(),
                is_trusted: true,
            }
        };
        kept.into_iter().map(to_candidate).collect()
    }
}
