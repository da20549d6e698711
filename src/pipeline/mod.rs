//! From pixels to described faces. It holds the models, and knows of no people.

mod choice;
mod query;

pub use choice::FaceChoice;
pub use query::{Query, VideoTime};

use std::sync::Arc;

use crate::Image;
use crate::describe::{Curve, DescribedFace, Describer, Descriptor};
use crate::error::Result;
use crate::locate::{Face, Locator, Template, Tracker, VIDEO_MIN_FACE, check_min_face};

const MAX_VIDEOS: usize = 8;
/// A photo may be halved until the smallest face looked for has about this many pixels, or its long
/// side fits `MIN_SIDE`.
const FACE_PIXELS: f32 = 128.0;
const MIN_SIDE: usize = 2560;

/// Finds faces and describes them. It can be sent to another thread, and a clone shares its weights.
#[derive(Clone)]
pub struct Pipeline {
    locator: Locator,
    describer: Box<dyn Describer>,
    model: Arc<str>,
    /// Its crowd is searched once for each face, and not in every comparison.
    pub(crate) curve: Option<Arc<Curve>>,
    pub(crate) min_face: Option<f32>,
    pub(crate) takes_pictures: bool,
    /// The videos followed lately, the latest last.
    trackers: Vec<(u32, Tracker)>,
}

impl Pipeline {
    /// Joins two stages. [`Recognizer::pipeline`](crate::Recognizer::pipeline) gives one that is ready made.
    pub fn new(locator: Locator, describer: Box<dyn Describer>) -> Self {
        let (model, trackers) = (describer.id().into(), Vec::new());
        Self {
            locator,
            describer,
            model,
            curve: None,
            min_face: None,
            takes_pictures: false,
            trackers,
        }
    }

    /// The detectors, to which the full-range one can be added later.
    pub fn locator(&mut self) -> &mut Locator {
        &mut self.locator
    }

    /// Every face of a photo, largest first, with its description.
    pub fn describe(&mut self, image: &Image) -> Result<Vec<(Face, DescribedFace)>> {
        let faces = self.find(image, &Query::default())?;
        let described = |face| self.describe_face(image, &face).map(|described| (face, described));
        faces.into_iter().map(described).collect()
    }

    /// Every face, largest first; or, if the query chooses one, that face or none.
    pub fn find(&mut self, image: &Image, query: &Query) -> Result<Vec<Face>> {
        let min_face = self.min_face(query)?;
        if let Some(choice) = query.face {
            return Ok(Vec::from_iter(choice.find(&mut self.locator, image, min_face)?));
        }
        let Some(video) = query.video else { return self.locator.find(image, min_face) };
        let known = self.trackers.iter().position(|(source, _)| *source == video.source);
        let mut tracker =
            known.map_or_else(Tracker::default, |place| self.trackers.remove(place).1);
        let faces = self.follow(image, query, &mut tracker, video.time);
        self.trackers.drain(..self.trackers.len().saturating_sub(MAX_VIDEOS - 1));
        self.trackers.push((video.source, tracker));
        faces
    }

    /// Every face of the frame at `time` milliseconds, starting from where `tracker` last saw faces.
    pub fn follow(
        &mut self,
        image: &Image,
        query: &Query,
        tracker: &mut Tracker,
        time: f64,
    ) -> Result<Vec<Face>> {
        let min_face = query.min_face.or(self.min_face).unwrap_or(VIDEO_MIN_FACE);
        self.locator.follow(image, min_face, tracker, time)
    }

    /// The face that the query chooses, or else all that are not in the background: at least one.
    ///
    /// It searches even a video's frame afresh, so that a second person is never overlooked.
    pub fn subjects(&mut self, image: &Image, query: &Query) -> Result<Vec<Face>> {
        let min_face = self.min_face(query)?;
        choice::subjects(&mut self.locator, image, min_face, query.face)
    }

    /// Describes a face that was found in this image.
    pub fn describe_face(&mut self, image: &Image, face: &Face) -> Result<DescribedFace> {
        let values = self.describer.describe(image, face);
        self.described(&values, image, face)
    }

    /// The same for a frame of a video: under the default model, twice as fast and a little less exact.
    pub fn glance_at(&mut self, image: &Image, face: &Face) -> Result<DescribedFace> {
        let values = self.describer.glance(image, face);
        self.described(&values, image, face)
    }

    fn described(&self, values: &[f32], image: &Image, face: &Face) -> Result<DescribedFace> {
        let descriptor = Descriptor::new(values)?;
        let crowd = self.curve.as_ref().and_then(|curve| curve.crowd());
        Ok(DescribedFace {
            model: self.model.clone(),
            caution: crowd.map(|crowd| crowd.measure(&descriptor, &[])),
            descriptor,
            picture: self.takes_pictures.then(|| face.crop(image, &Template::ARCFACE)),
            quality: face.detection.quality.clone(),
        })
    }

    /// The smallest face that a call looks for, as a share of the image's long side.
    pub fn min_face(&self, query: &Query) -> Result<f32> {
        let default =
            if query.video.is_some() { VIDEO_MIN_FACE } else { self.locator.photo_min_face() };
        let min_face = query.min_face.or(self.min_face).unwrap_or(default);
        check_min_face(min_face).map(|()| min_face)
    }

    /// The long side to which a larger photo can be shrunk while it is decoded, at no loss to a call.
    pub fn max_side(&self, query: &Query) -> Result<usize> {
        Ok(MIN_SIDE.max((FACE_PIXELS / self.min_face(query)?).ceil() as usize))
    }
}
