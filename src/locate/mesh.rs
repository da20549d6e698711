//! Runs Face Mesh on a region, and again where the face turned out to be.

use super::landmark::OUTER_EYES;
use super::load_network;
use super::region::Region;
use crate::error::Result;
use crate::image::{Border, Image, Point, Similarity};
use crate::net::{Infer, Kernels};

/// The number of points in a face's mesh.
pub const MESH_POINTS: usize = 468;

pub(super) const INPUT_SIDE: usize = 192;
/// The network expects to see this many times the face's side.
const CONTEXT: f32 = 1.5;
/// A face within this share of its side of where it was sought gains little from another pass.
const SETTLED: f32 = 0.07;
const MAX_PASSES: usize = 3;
/// Below this logit the points are noise, and another pass would not find a face.
pub(super) const HOPELESS: f32 = -4.0;

/// One answer of the network, in the image's pixels.
#[derive(Debug, Clone)]
pub(super) struct Mesh {
    pub points: Vec<Point>,
    /// Each point's distance behind the head's centre.
    pub depths: Vec<f32>,
    /// Above 0, the network takes it for a face. Clear faces have 15 to 35.
    pub logit: f32,
    /// The square around the points, with the eyes level.
    pub region: Region,
}

#[derive(Clone)]
pub(super) struct Mesher(pub Box<dyn Infer>);

impl Mesher {
    pub fn load(file: &[u8], kernels: Kernels) -> Result<Self> {
        load_network(file, kernels, "Face Mesh", INPUT_SIDE, [3 * MESH_POINTS, 1]).map(Self)
    }

    /// The mesh of the face near `region`.
    pub fn fit(&mut self, image: &Image, mut region: Region) -> Mesh {
        let mut mesh = self.run(image, &region);
        for _ in 1..MAX_PASSES {
            if mesh.logit < HOPELESS || region.difference(&mesh.region) < SETTLED {
                break;
            }
            region = mesh.region;
            mesh = self.run(image, &region);
        }
        mesh
    }

    fn run(&mut self, image: &Image, region: &Region) -> Mesh {
        let window = region.grown(CONTEXT).window(INPUT_SIDE, Border::Repeat);
        window.write_rgb(image, 1.0 / 255.0, 0.0, self.0.input());
        let outputs = self.0.run();
        let (to_image, scale) = (window.to_image, window.to_image.scale());
        let place = |&[x, y, z]: &[f32; 3]| (to_image.apply(Point::new(x, y)), z * scale);
        let (points, depths): (Vec<_>, _) = outputs.get(0).as_chunks().0.iter().map(place).unzip();
        Mesh { region: region_around(&points), points, depths, logit: outputs.get(1)[0] }
    }
}

fn region_around(points: &[Point]) -> Region {
    let angle = (points[OUTER_EYES[1]] - points[OUTER_EYES[0]]).angle();
    let level = Similarity::new(1.0, -angle, Point::default(), Point::default());
    let (low, high) = Point::bounds(points.iter().map(|&point| level.apply(point)));
    let centre = level.inverse().apply((low + high) * 0.5);
    Region { centre, side: (high.x - low.x).max(high.y - low.y), angle }
}
