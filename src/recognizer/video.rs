//! Feeds a watch or a guided enrolment with each frame's faces.

use super::picker::Picker;
use super::{Recognizer, Subject};
use crate::Image;
use crate::error::Result;
use crate::gallery::Gallery;
use crate::locate::{Face, Template};
use crate::pipeline::Pipeline;
use crate::video::{Eye, Guide, GuideStatus, Look, Scene, Watch};

/// Lenient, since a guide only has to notice that somebody else has stepped in.
const SAME_PERSON_RATE: f64 = 0.01;

impl Recognizer {
    /// Takes the frame at `time` milliseconds of a video, and tells who is in view, and who came and went.
    pub fn watch<'a>(
        &mut self,
        watch: &mut Watch,
        frame: impl Into<Subject<'a>>,
        time: f64,
    ) -> Result<Scene> {
        let (image, query) = frame.into().image()?;
        let judge = self.gallery.judge(query.false_match_rate)?;
        let picker = self.picker.trained_on(&self.gallery)?;
        let faces = self.pipeline.follow(image, &query, &mut watch.tracker, time)?;
        let mut eye =
            Camera { pipeline: &mut self.pipeline, gallery: &self.gallery, picker, image };
        Ok(watch.step(judge, time, image, faces, &mut eye))
    }

    /// Takes the frame at `time` milliseconds of a guided enrolment. When nothing more is asked, enrol
    /// the guide's [`samples`](Guide::samples).
    pub fn guide<'a>(
        &mut self,
        guide: &mut Guide,
        frame: impl Into<Subject<'a>>,
        time: f64,
    ) -> Result<GuideStatus> {
        let (image, query) = frame.into().image()?;
        let faces = self.pipeline.follow(image, &query, &mut guide.tracker, time)?;
        // A model with no thresholds can take samples, though not compare them.
        let judge = self.gallery.judge(None).ok().map(|judge| judge.at(|_| SAME_PERSON_RATE));
        guide.step(time, &faces, |face, first| {
            let sample = self.pipeline.describe_face(image, face)?;
            let is_same = judge
                .zip(first)
                .is_none_or(|(judge, first)| judge.is_like(&sample, &[&first.descriptor]));
            is_same.then(|| sample.with_picture(face.crop(image, &Template::ARCFACE))).transpose()
        })
    }
}

struct Camera<'a> {
    pipeline: &'a mut Pipeline,
    gallery: &'a Gallery,
    picker: &'a Picker,
    image: &'a Image,
}

impl Eye for Camera<'_> {
    fn look(&mut self, face: &Face, is_named: bool) -> Option<Look> {
        let describe = if is_named { Pipeline::glance_at } else { Pipeline::describe_face };
        let face = describe(self.pipeline, self.image, face).ok()?;
        Some(Look { pick: self.picker.pick(&face, self.gallery).ok()?, face })
    }
}
