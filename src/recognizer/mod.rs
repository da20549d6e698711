//! Joins the stages: pixels, faces, descriptors, gallery, decision.

mod enrol;
mod faces;
mod folder;
mod options;
mod ranker;
mod unlock;

pub use enrol::{Capture, Enrolled, SampleReport};
pub use options::{Query, RecognizerOptions, VideoTime};
pub use unlock::Unlocking;

use crate::Image;
use crate::describe::Describer;
use crate::error::{Error, Result};
use crate::gallery::{Batch, Descriptor, Gallery, Header, Identity, Policy, Thresholds, Verdict};
use crate::locate::{Face, Flaw, Locator, Tracker};
use ranker::Ranker;

/// Finds faces, and says whose they are.
pub struct Recognizer {
    locator: Locator,
    describer: Box<dyn Describer>,
    options: RecognizerOptions,
    thresholds: Option<Thresholds>,
    gallery: Gallery,
    /// Fitted on first use after the gallery has changed.
    ranker: Option<Ranker>,
    /// The videos followed lately, the latest last.
    trackers: Vec<(u32, Tracker)>,
}

impl Recognizer {
    /// Starts with nobody enrolled. Under Eigenfaces and Fisherfaces, `describer` confirms their candidate.
    pub fn new(
        locator: Locator,
        describer: Box<dyn Describer>,
        options: RecognizerOptions,
    ) -> Result<Self> {
        options.check()?;
        let curve = || options.curve.clone().or(describer.curve().cloned());
        let thresholds = options
            .threshold
            .map(Thresholds::Fixed)
            .or_else(|| curve().map(Thresholds::Calibrated));
        let (model, length) = (describer.id().into(), describer.length());
        let gallery = Gallery::new(Header {
            model,
            length,
            method: options.method,
            classifier: options.classifier,
        });
        Ok(Self {
            locator,
            describer,
            options,
            thresholds,
            gallery,
            ranker: None,
            trackers: Vec::new(),
        })
    }

    /// The detectors, to which the full-range one can be added later.
    pub fn locator(&mut self) -> &mut Locator {
        &mut self.locator
    }

    /// The enrolled people.
    pub fn gallery(&self) -> &Gallery {
        &self.gallery
    }

    /// Adds people, all or none, such as those of a [saved](Batch::load) gallery.
    pub fn add(&mut self, batch: Batch) -> Result<()> {
        self.ranker = None;
        self.gallery.add(batch)
    }

    /// Removes a person, and says whether there was one of that name.
    pub fn forget(&mut self, name: &str) -> bool {
        self.ranker = None;
        self.gallery.forget(name)
    }

    /// Removes everyone.
    pub fn clear(&mut self) {
        self.ranker = None;
        self.gallery = Gallery::new(self.gallery.header().clone());
    }

    /// A face's descriptor, at unit length.
    pub fn describe(&mut self, image: &Image, face: &Face) -> Result<Descriptor> {
        let mut descriptor = Descriptor::new(&self.describer.describe(image, face))?;
        descriptor.blurred = face.detection.quality.flaws.contains(&Flaw::Blurred);
        Ok(descriptor)
    }

    /// Whether the image's one face is that of the person enrolled as `name`.
    pub fn verify(&mut self, name: &str, image: &Image, query: &Query) -> Result<Verdict> {
        self.gallery.person(name)?;
        let probe = self.describe_subject(image, query)?;
        Ok(self.policy(query)?.verify(&probe, self.gallery.person(name)?))
    }

    /// Whether the faces of two images are one person's.
    pub fn compare(&mut self, images: [(&Image, &Query); 2]) -> Result<Verdict> {
        let [(first, query), (second, second_query)] = images;
        let first =
            self.describe_subject(first, query).map_err(|error| error.about("The first image"))?;
        let second = self
            .describe_subject(second, second_query)
            .map_err(|error| error.about("The second image"))?;
        Ok(self.policy(query)?.compare(&first, [&second]))
    }

    /// Every face and whose it is, largest first.
    pub fn identify(&mut self, image: &Image, query: &Query) -> Result<Vec<(Face, Identity)>> {
        self.policy(query)?;
        let faces = self.detect(image, query)?;
        let mut identities = Vec::new();
        for face in &faces {
            // A face that cannot be described is a stranger, and no reason to fail the others.
            let Ok(probe) = self.describe(image, face) else {
                identities.push(self.policy(query)?.nobody());
                continue;
            };
            let ranker = match &mut self.ranker {
                Some(fitted) => fitted,
                unfitted => unfitted.insert(Ranker::fit(&self.gallery)?),
            };
            let ranking = ranker.rank(&probe, image, face)?;
            identities.push(self.policy(query)?.identify(
                &probe,
                &self.gallery,
                ranking.as_deref(),
            ));
        }
        Identity::keep_names_unique(&mut identities);
        Ok(faces.into_iter().zip(identities).collect())
    }

    /// The rules for deciding, at the query's false match rate or else the recognizer's.
    pub fn policy(&self, query: &Query) -> Result<Policy<'_>> {
        let thresholds = self.thresholds.as_ref().ok_or_else(|| {
            let message = "This model has no thresholds, so nothing can be decided. Pass its `curve` from `npx ownface calibrate`, or a `threshold`. The curve of a preset serves only its own network and settings.";
            Error::BadOption(message.into())
        })?;
        Ok(Policy { thresholds, false_match_rate: self.options.false_match_rate_for(query)? })
    }

    fn describe_subject(&mut self, image: &Image, query: &Query) -> Result<Descriptor> {
        self.policy(query)?;
        let face = self.subject(image, query)?;
        self.describe(image, &face)
    }
}
