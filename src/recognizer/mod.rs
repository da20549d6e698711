//! Joins a pipeline and a gallery: pixels in, decisions out.

mod folder;
mod moving;
mod options;
mod picker;
mod setup;
mod subject;
mod unlock;
mod video;

pub use options::{DetectorOptions, DetectorPreset, RecognizerOptions};
pub use setup::Setup;
pub use subject::Subject;
pub use unlock::Unlocking;

use std::borrow::Cow;

use crate::Image;
use crate::describe::{Curve, DescribedFace, Describer};
use crate::error::{Result, ensure};
use crate::gallery::{Enrolled, Gallery, Header, Identity, Rules, Verdict};
use crate::locate::{Face, Locator};
use crate::pipeline::{Pipeline, Query};
use crate::terms::CHOOSE_FACE;
use picker::Trainer;
use subject::Source;

/// Finds faces, and says whose they are.
pub struct Recognizer {
    pipeline: Pipeline,
    gallery: Gallery,
    picker: Trainer,
}

impl Recognizer {
    /// Starts with nobody enrolled, from models that are loaded already. `describer` is what
    /// [`Setup::describer`] gave, and `curve` is read from [`Setup::curve_file`].
    pub fn new(
        setup: &Setup,
        locator: Locator,
        describer: Box<dyn Describer>,
        curve: Option<Curve>,
    ) -> Result<Self> {
        let &Setup { method, classifier, keeps_pictures, min_face, .. } = setup;
        let curve = setup.curve(&*describer, curve);
        let header = Header {
            keeps_pictures,
            classifier: postcard::to_stdvec(&classifier).unwrap_or_default(),
            ..Header::new(describer.id(), describer.length(), method)
        };
        let gallery = Gallery::new(header, Rules { curve: curve.clone(), ..setup.rules.clone() })?;
        let mut pipeline = Pipeline::new(locator, describer);
        (pipeline.curve, pipeline.min_face) = (curve, min_face);
        pipeline.takes_pictures = keeps_pictures || method.is_trained();
        Ok(Self { pipeline, gallery, picker: Trainer::new(classifier) })
    }

    /// The half that finds and describes faces. Clone it to work on another thread.
    pub fn pipeline(&mut self) -> &mut Pipeline {
        &mut self.pipeline
    }

    /// The enrolled people.
    pub fn gallery(&self) -> &Gallery {
        &self.gallery
    }

    /// The enrolled people, to rename, merge or forget.
    pub fn gallery_mut(&mut self) -> &mut Gallery {
        &mut self.gallery
    }

    /// Adds one sample from each image, all or none. Refuses images that plainly show more than one person.
    pub fn enroll<'a>(
        &mut self,
        name: &str,
        images: impl IntoIterator<Item: Into<Subject<'a>>>,
    ) -> Result<Enrolled> {
        let faces = self.describe_each(images)?;
        self.gallery.enroll(name, &faces)
    }

    /// As [`enroll`](Self::enroll), taking the images to be of one person however they look.
    pub fn enroll_anyway<'a>(
        &mut self,
        name: &str,
        images: impl IntoIterator<Item: Into<Subject<'a>>>,
    ) -> Result<Enrolled> {
        let faces = self.describe_each(images)?;
        self.gallery.enroll_anyway(name, &faces)
    }

    /// Whether the image's one face is that of the person enrolled as `name`.
    pub fn verify<'a>(&mut self, name: &str, image: impl Into<Subject<'a>>) -> Result<Verdict> {
        let subject: Subject = image.into();
        let rate = subject.query.false_match_rate;
        self.gallery.person(name).and(self.gallery.judge(rate))?;
        let face = self.describe(subject)?;
        self.gallery.judge(rate)?.verify(name, &face)
    }

    /// Whether the faces of two images are one person's, at the first one's false match rate.
    pub fn compare<'a>(
        &mut self,
        first: impl Into<Subject<'a>>,
        second: impl Into<Subject<'a>>,
    ) -> Result<Verdict> {
        let first: Subject = first.into();
        let rate = first.query.false_match_rate;
        self.gallery.judge(rate)?;
        let first = self.describe(first).map_err(|error| error.about("The first image"))?;
        let second = self.describe(second).map_err(|error| error.about("The second image"))?;
        self.gallery.judge(rate)?.compare(&first, &second)
    }

    /// Every face of an image and whose it is, largest first.
    pub fn identify<'a>(&mut self, image: impl Into<Subject<'a>>) -> Result<Vec<(Face, Identity)>> {
        let (image, query) = image.into().image()?;
        let nobody = self.gallery.judge(query.false_match_rate)?.nobody();
        let faces = self.pipeline.find(image, &query)?;
        // A face that cannot be described is a stranger, and no reason to fail the others.
        let mut described = Vec::new();
        let look =
            if query.video.is_some() { Pipeline::glance_at } else { Pipeline::describe_face };
        let mut describe =
            |face| look(&mut self.pipeline, image, face).map(|one| described.push(one));
        let usable: Vec<bool> = faces.iter().map(|face| describe(face).is_ok()).collect();
        let mut identities =
            self.identify_described(&described, query.false_match_rate)?.into_iter();
        let identity = |is_usable: bool| is_usable.then(|| identities.next()).flatten();
        let identities =
            usable.into_iter().map(identity).map(|found| found.unwrap_or(nobody.clone()));
        Ok(faces.into_iter().zip(identities).collect())
    }

    /// Whose each of one image's described faces is, at this false match rate or else the recognizer's.
    pub fn identify_described(
        &mut self,
        faces: &[DescribedFace],
        false_match_rate: Option<f64>,
    ) -> Result<Vec<Identity>> {
        let mut identities = self.gallery.judge(false_match_rate)?.identify(faces)?;
        for (identity, face) in identities.iter_mut().zip(faces) {
            identity.pick = self.picker.trained_on(&self.gallery)?.pick(face, &self.gallery)?;
        }
        Ok(identities)
    }

    /// The image's one face, described.
    pub fn describe<'a>(
        &mut self,
        image: impl Into<Subject<'a>>,
    ) -> Result<Cow<'a, DescribedFace>> {
        let Subject { source, query } = image.into();
        match source {
            Source::Described(face) => Ok(Cow::Borrowed(face)),
            Source::Image(image) => Ok(Cow::Owned(self.subject(image, &query)?.1)),
        }
    }

    /// The same with its place. Faces that match each other count as one, as on an identity card that
    /// repeats its portrait, and the largest is used.
    pub fn subject(&mut self, image: &Image, query: &Query) -> Result<(Face, DescribedFace)> {
        let mut faces = self.pipeline.subjects(image, query)?;
        let (count, largest) = (faces.len(), faces.remove(0));
        let described = self.pipeline.describe_face(image, &largest)?;
        let mut repeats = |other| {
            let other = self.pipeline.describe_face(image, other);
            other.is_ok_and(|other| self.gallery.are_one_person(&described, &other))
        };
        ensure!(
            faces.iter().all(&mut repeats),
            MultipleFaces,
            "There are {count} faces of about one size. Use a picture of one person, or {CHOOSE_FACE}."
        );
        Ok((largest, described))
    }

    fn describe_each<'a>(
        &mut self,
        images: impl IntoIterator<Item: Into<Subject<'a>>>,
    ) -> Result<Vec<DescribedFace>> {
        let describe = |(index, image)| {
            let face = self.describe(image).map(Cow::into_owned);
            face.map_err(|error| error.about(&format!("Image {index}")))
        };
        images.into_iter().enumerate().map(describe).collect()
    }
}
