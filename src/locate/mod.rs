//! Finds faces and their landmarks: a detector proposes, and Face Mesh confirms and refines.

mod blazeface;
mod detector;
mod face;
pub(crate) mod landmark;
mod mesh;
mod pose;
mod quality;
mod region;
mod search;
mod template;
#[cfg(test)]
mod tests;
mod track;
mod views;
mod yunet;

pub use face::{BoundingBox, Detection, Face, Keypoints};
pub use mesh::MESH_POINTS;
pub use pose::Pose;
pub use quality::{Flaw, Quality};
pub use template::Template;
pub use track::Tracker;

use crate::Image;
use crate::error::{Result, ensure};
use crate::image::Point;
use crate::net::{Infer, Kernels, Network};
use crate::terms::MIN_FACE;
use blazeface::{BlazeFace, Range};
use detector::Detector;
use mesh::Mesher;
use region::Region;
use search::Search;
use views::{Plan, Reach};
use yunet::Yunet;

/// The smallest face looked for in a photo by default, as a share of its long side.
pub const PHOTO_MIN_FACE: f32 = 0.05;
/// The same for video. From here up, the full-range model is never needed.
pub const VIDEO_MIN_FACE: f32 = 0.15;

/// Refuses a `min_face` that is not a share of the image.
pub fn check_min_face(min_face: f32) -> Result<()> {
    ensure!(
        min_face > 0.0 && min_face <= 1.0,
        BadOption,
        "{MIN_FACE} is {min_face}. Give a share of the image's long side, above 0 and at most 1, such as 0.2."
    );
    Ok(())
}

/// The detectors and the mesh, with their working memory. It keeps nothing between calls.
/// Clones share the weights.
#[derive(Clone)]
pub struct Locator {
    short_range: Box<dyn Detector>,
    /// The detector for small faces.
    far: Option<Box<dyn Detector>>,
    reach: Reach,
    mesher: Mesher,
    kernels: Kernels,
}

impl Locator {
    /// Loads the TFLite files of short-range BlazeFace and Face Mesh.
    pub fn new(short_range: &[u8], mesh: &[u8], kernels: Kernels) -> Result<Self> {
        let short_range = Box::new(BlazeFace::load(short_range, Range::Short, kernels)?);
        Ok(Self {
            short_range,
            far: None,
            reach: Reach::BLAZEFACE,
            mesher: Mesher::load(mesh, kernels)?,
            kernels,
        })
    }

    /// Whether this search needs [`add_full_range`](Self::add_full_range) to be called first.
    pub fn lacks_full_range(&self, width: usize, height: usize, min_face: f32) -> bool {
        self.far.is_none() && Plan::new(width, height, min_face, self.reach).needs_full_range()
    }

    /// Loads the TFLite file of full-range BlazeFace, which finds small faces.
    pub fn add_full_range(&mut self, file: &[u8]) -> Result<()> {
        self.far = Some(Box::new(BlazeFace::load(file, Range::Full, self.kernels)?));
        self.reach = Reach::BLAZEFACE;
        Ok(())
    }

    /// Loads YuNet's ONNX file to take the place of that model. It finds smaller faces, and more profiles.
    pub fn add_yunet(&mut self, file: Vec<u8>) -> Result<()> {
        self.far = Some(Box::new(Yunet::load(file, self.kernels)?));
        self.reach = Reach::YUNET;
        Ok(())
    }

    /// The smallest face that is looked for in a photo by default, as a share of its long side.
    pub fn photo_min_face(&self) -> f32 {
        self.reach.usual_min_face
    }

    /// The faces of at least about `min_face` of the image's long side, largest first.
    pub fn find(&mut self, image: &Image, min_face: f32) -> Result<Vec<Face>> {
        let mut search = self.search(image, min_face)?;
        search.unfitted = Some(Vec::new());
        search.look_everywhere();
        Ok(search.into_faces())
    }

    /// The same without the faces that are [`Flaw::Unfitted`], which is quicker.
    pub fn find_fitted(&mut self, image: &Image, min_face: f32) -> Result<Vec<Face>> {
        let mut search = self.search(image, min_face)?;
        search.look_everywhere();
        Ok(search.into_faces())
    }

    /// As [`find_fitted`](Self::find_fitted) for a frame of a video, starting from where `tracker` last saw
    /// faces. `time` is the frame's place in the video, in milliseconds.
    pub fn follow(
        &mut self,
        image: &Image,
        min_face: f32,
        tracker: &mut Tracker,
        time: f64,
    ) -> Result<Vec<Face>> {
        Ok(tracker.follow(self.search(image, min_face)?, time))
    }

    /// The face in a crop that is aligned to [`Template::ARCFACE`] already, with any even margin.
    /// Nothing checks that it is a face.
    pub fn aligned(&mut self, crop: &Image) -> Face {
        let Template { width, height, points } = Template::ARCFACE;
        let margin =
            Point::new(crop.width() as f32 - width as f32, crop.height() as f32 - height as f32)
                * 0.5;
        let usual = Region { centre: Point::new(56.5, 69.0) + margin, side: 100.0, angle: 0.0 };
        let mut face = Face::measure(crop, self.mesher.fit(crop, usual), 1.0);
        face.detection.keypoints = Keypoints::at(points.map(|point| point + margin));
        face
    }

    fn search<'a>(&'a mut self, image: &'a Image, min_face: f32) -> Result<Search<'a>> {
        check_min_face(min_face)?;
        ensure!(
            !self.lacks_full_range(image.width(), image.height(), min_face),
            BadModel,
            "A {MIN_FACE} of {min_face} needs the full-range detector. Add it, or use {VIDEO_MIN_FACE} or more."
        );
        let plan = Plan::new(image.width(), image.height(), min_face, self.reach);
        Ok(Search::new(self, image, plan))
    }
}

/// Loads a network, and refuses one whose input and outputs are not those of `name`.
fn load_network(
    file: &[u8],
    kernels: Kernels,
    name: &str,
    side: usize,
    outputs: [usize; 2],
) -> Result<Box<dyn Infer>> {
    let mut network = Network::from_tflite(file, kernels)?;
    let fits = network.input().len() == 3 * side * side && network.output_lengths() == outputs;
    ensure!(fits, BadModel, "The file holds another network than {name}.");
    Ok(Box::new(network))
}
