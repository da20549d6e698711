//! What a call is about: an image with the call's settings, or a face that is described already.

use crate::Image;
use crate::describe::DescribedFace;
use crate::error::{Result, bail};
use crate::pipeline::{FaceChoice, Query, VideoTime};

/// An image or a described face. Calls take a reference to either, so one is made by hand only to
/// change a setting: `Subject::from(&photo).face(FaceChoice::Central)`.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    pub(super) source: Source<'a>,
    pub(super) query: Query,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Source<'a> {
    Image(&'a Image),
    Described(&'a DescribedFace),
}

impl<'a> From<&'a Image> for Subject<'a> {
    fn from(image: &'a Image) -> Self {
        Self { source: Source::Image(image), query: Query::default() }
    }
}

impl<'a> From<&'a DescribedFace> for Subject<'a> {
    fn from(face: &'a DescribedFace) -> Self {
        Self { source: Source::Described(face), query: Query::default() }
    }
}

impl<'a> Subject<'a> {
    /// For a call that searches an image.
    pub(super) fn image(self) -> Result<(&'a Image, Query)> {
        match self.source {
            Source::Image(image) => Ok((image, self.query)),
            Source::Described(_) => bail!(
                BadOption,
                "A described face has no place in an image. Pass the image, or use `identify_described`."
            ),
        }
    }

    /// Chooses one of several faces.
    pub fn face(self, choice: FaceChoice) -> Self {
        self.with(Query { face: Some(choice), ..self.query })
    }

    /// Looks for faces down to this share of the image's long side.
    pub fn min_face(self, share: f32) -> Self {
        self.with(Query { min_face: Some(share), ..self.query })
    }

    /// Decides at this rate, and not at the recognizer's.
    pub fn false_match_rate(self, rate: f64) -> Self {
        self.with(Query { false_match_rate: Some(rate), ..self.query })
    }

    /// Marks the frame at `time` milliseconds of the video numbered `source`, whose faces are followed.
    pub fn frame(self, source: u32, time: f64) -> Self {
        self.with(Query { video: Some(VideoTime { source, time }), ..self.query })
    }

    /// Replaces all the settings.
    pub fn with(self, query: Query) -> Self {
        Self { query, ..self }
    }
}
