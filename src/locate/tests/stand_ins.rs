//! Stand-in networks for tests, to which a face is a red disc with a green spot at its top.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::image::Similarity;
use crate::locate::blazeface::VALUES_PER_ANCHOR;
use crate::locate::*;
use crate::net::Outputs;

/// A disc that is blue as well fools the detector but not the mesh.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub region: Region,
    pub is_decoy: bool,
    /// The spot's radius as a share of the side, which tells one face from another.
    pub spot: f32,
}

pub(super) fn face(x: f32, y: f32, side: f32, degrees: f32) -> Disc {
    Disc {
        region: Region { centre: Point::new(x, y), side, angle: degrees.to_radians() },
        is_decoy: false,
        spot: 0.15,
    }
}

pub(super) fn scene(width: usize, height: usize, discs: &[Disc]) -> Image {
    let mut data = vec![0; width * height * 3];
    for Disc { region, is_decoy, spot: radius } in discs {
        let spot = Similarity::new(region.side, region.angle, Point::default(), region.centre)
            .apply(Point::new(0.0, -0.25));
        for (i, pixel) in data.as_chunks_mut().0.iter_mut().enumerate() {
            let at = Point::new((i % width) as f32 + 0.5, (i / width) as f32 + 0.5);
            if (at - region.centre).length() < 0.5 * region.side {
                let is_spot = (at - spot).length() < radius * region.side;
                *pixel = [true, is_spot, *is_decoy].map(|on| 255 * u8::from(on));
            }
        }
    }
    Image::new(data, width, height).unwrap()
}

/// The discs in a network's input that its edge does not cut.
fn discs_in(input: &[f32], side: usize, black: f32) -> Vec<Disc> {
    let level = |i: usize, color: usize| (input[3 * i + color] - black) / (1.0 - black);
    let mut unseen: Vec<_> = (0..side * side).map(|i| level(i, 0) > 0.5).collect();
    let mut discs = Vec::new();
    while let Some(first) = unseen.iter().position(|&is_red| is_red) {
        let (mut pixels, mut next) = (Vec::new(), vec![first]);
        while let Some(i) = next.pop() {
            if unseen.get_mut(i).is_some_and(std::mem::take) {
                pixels.push(i);
                next.extend([i + 1, i + side, i.wrapping_sub(1), i.wrapping_sub(side)]);
            }
        }
        let points: Vec<_> = pixels
            .iter()
            .map(|i| Point::new((i % side) as f32 + 0.5, (i / side) as f32 + 0.5))
            .collect();
        let (centre, (low, high)) = (Point::mean(&points), Point::bounds(points.clone()));
        let up = pixels
            .iter()
            .zip(&points)
            .fold(Point::default(), |sum, (&i, &at)| sum + (at - centre) * level(i, 1));
        let region = Region {
            centre,
            side: (pixels.len() as f32 / std::f32::consts::FRAC_PI_4).sqrt(),
            angle: up.x.atan2(-up.y),
        };
        if low.x.min(low.y) > 1.0 && high.x.max(high.y) < side as f32 - 1.0 {
            discs.push(Disc {
                region,
                is_decoy: level(pixels[pixels.len() / 2], 2) > 0.5,
                spot: 0.0,
            });
        }
    }
    discs
}

#[derive(Clone)]
struct StandIn {
    /// The mesh has none.
    range: Option<Range>,
    input: Vec<f32>,
    outputs: [Vec<f32>; 2],
    runs: Arc<AtomicUsize>,
}

impl StandIn {
    /// Sees discs that are large enough and nearly upright, each with two anchors. Smaller ones leave a hint.
    fn detect(&self, range: Range) -> [Vec<f32>; 2] {
        let anchors = range.anchors();
        let (mut values, mut logits) =
            (vec![0.0; VALUES_PER_ANCHOR * anchors.len()], vec![-9.0; anchors.len()]);
        let smallest = if range == Range::Short { 22.0 } else { 13.0 };
        let regions = discs_in(&self.input, range.side(), -1.0).into_iter().map(|disc| disc.region);
        let seen =
            regions.filter(|region| region.side > 0.5 * smallest && region.angle.abs() < 0.9);
        for (anchor, Region { centre, side, angle }) in
            seen.flat_map(|region| [region; 2]).enumerate()
        {
            let Point { x, y } = centre - anchors[anchor];
            values[anchor * VALUES_PER_ANCHOR..][..8].copy_from_slice(&[
                x,
                y,
                side,
                side,
                0.0,
                0.0,
                angle.cos(),
                angle.sin(),
            ]);
            logits[anchor] = if side > smallest { 2.0 } else { -2.0 };
        }
        [values, logits]
    }

    /// Puts the points on a circle around the disc nearest the middle, with the eyes level on it.
    fn mesh(&self) -> [Vec<f32>; 2] {
        let off_centre = |disc: &Disc| (disc.region.centre - Point::new(96.0, 96.0)).length();
        let disc = discs_in(&self.input, mesh::INPUT_SIDE, 0.0)
            .into_iter()
            .find(|disc| off_centre(disc) < 40.0);
        let Disc { region, is_decoy, .. } =
            disc.unwrap_or(Disc { is_decoy: true, ..face(96.0, 96.0, 128.0, 0.0) });
        let place =
            Similarity::new(0.5 * region.side, region.angle, Point::default(), region.centre);
        let point = |index: usize| match index {
            33 | 133 => Point::new(-0.5, -0.2),
            263 | 362 => Point::new(0.5, -0.2),
            _ => Point::new((index as f32).cos(), (index as f32).sin()),
        };
        let points = (0..MESH_POINTS).map(|index| place.apply(point(index)));
        [
            points.flat_map(|Point { x, y }| [x, y, 0.0]).collect(),
            vec![if is_decoy { -8.0 } else { 20.0 }],
        ]
    }
}

impl Infer for StandIn {
    fn input(&mut self) -> &mut [f32] {
        &mut self.input
    }

    fn run(&mut self) -> Outputs<'_> {
        self.runs.fetch_add(1, Relaxed);
        self.outputs = self.range.map_or_else(|| self.mesh(), |range| self.detect(range));
        Outputs(&self.outputs)
    }
}

/// A locator, and a function that gives the runs of short range, full range and mesh since it was last called.
pub(super) fn locator() -> (Locator, impl Fn() -> [usize; 3]) {
    let runs: [Arc<AtomicUsize>; 3] = Default::default();
    let network = |range: Option<Range>, runs: &Arc<_>| {
        let input = vec![0.0; 3 * range.map_or(mesh::INPUT_SIDE, Range::side).pow(2)];
        Box::new(StandIn { range, input, outputs: Default::default(), runs: Arc::clone(runs) })
    };
    let detector = |range, runs| Box::new(BlazeFace::new(network(Some(range), runs), range));
    let locator = Locator {
        short_range: detector(Range::Short, &runs[0]),
        far: Some(detector(Range::Full, &runs[1])),
        reach: Reach::BLAZEFACE,
        mesher: Mesher(network(None, &runs[2])),
        kernels: Kernels::portable(),
    };
    (locator, move || runs.each_ref().map(|count| count.swap(0, Relaxed)))
}
