//! From pictures of a person to samples, and what is doubtful about them.

use super::{Query, Recognizer, ranker};
use crate::Image;
use crate::error::{Result, ensure};
use crate::gallery::{Batch, Descriptor, Person, Policy, Sample, check_name};
use crate::locate::Detection;
use serde::Serialize;

/// A sample is unlike the others if it is farther from them than this share of strangers are.
const UNLIKE_RATE: f64 = 0.01;
/// Each sample is compared with at most this many of the others.
const MAX_COMPARED: usize = 32;

/// A face that is ready to be enrolled.
#[derive(Debug, Clone, PartialEq)]
pub struct Capture {
    /// Where it was found.
    pub detection: Detection,
    sample: Sample,
}

/// One image of an enrolment.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SampleReport {
    /// The face that was used. `quality.flaws` says what makes it a poor sample.
    #[serde(flatten)]
    pub detection: Detection,
    /// Another name that this face already matches. `identify` will tell the two apart poorly.
    pub enrolled_as: Option<String>,
    /// Whether it looks like someone other than the person's other samples.
    pub unlike_the_rest: bool,
}

/// What an enrolment did.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Enrolled {
    /// The name.
    pub name: String,
    /// How many samples are new. A picture that was enrolled before is not added again.
    pub added: usize,
    /// How many samples the person has now.
    pub total: usize,
    /// One report for each image.
    pub samples: Vec<SampleReport>,
}

impl Recognizer {
    /// Adds one sample from each image, all or none.
    pub fn enroll(&mut self, name: &str, images: &[Image]) -> Result<Enrolled> {
        let capture = |(index, image)| {
            self.capture(image, &Query::default())
                .map_err(|error| error.about(&format!("Image {index}")))
        };
        let captures = images.iter().enumerate().map(capture).collect::<Result<_>>()?;
        let (batch, enrolled) = self.prepare_enrolment(name, captures)?;
        self.add(batch).map(|()| enrolled)
    }

    /// The first step of [`enroll`](Self::enroll): takes a sample of the image's one face.
    pub fn capture(&mut self, image: &Image, query: &Query) -> Result<Capture> {
        let face = self.subject(image, query)?;
        let crop =
            self.options.method.keeps_crops().then(|| ranker::crop(image, &face)).transpose()?;
        let sample = Sample { descriptor: self.describe(image, &face)?, crop };
        Ok(Capture { detection: face.detection, sample })
    }

    /// The second step, which changes nothing, so that the batch can be stored before it is [added](Self::add).
    pub fn prepare_enrolment(
        &self,
        name: &str,
        captures: Vec<Capture>,
    ) -> Result<(Batch, Enrolled)> {
        check_name(name)?;
        ensure!(
            !captures.is_empty(),
            BadSamples,
            "There are no images to enrol {name:?} from. Pass at least one."
        );
        let samples = captures.iter().map(|capture| capture.sample.clone()).collect();
        let people = vec![Person { name: name.into(), samples }];
        let batch = self.gallery.vet(Batch { header: self.gallery.header().clone(), people })?;

        let known = self.gallery.person(name).into_iter();
        let all: Vec<&Descriptor> = known
            .chain(&batch.people)
            .flat_map(|person| &person.samples)
            .map(|sample| &sample.descriptor)
            .collect();
        // Without thresholds, samples can be enrolled but not judged.
        let policy = self.policy(&Query::default()).ok();
        let report = |Capture { detection, sample: Sample { descriptor, .. } }| SampleReport {
            detection,
            enrolled_as: policy.and_then(|policy| self.other_name(policy, name, &descriptor)),
            unlike_the_rest: policy.is_some_and(|policy| {
                let others =
                    all.iter().copied().filter(|&other| *other != descriptor).take(MAX_COMPARED);
                all.len() > 1
                    && !Policy { false_match_rate: UNLIKE_RATE, ..policy }
                        .compare(&descriptor, others)
                        .is_match
            }),
        };
        let added = batch.people.iter().map(|person| person.samples.len()).sum();
        let samples = captures.into_iter().map(report).collect();
        let enrolled = Enrolled { name: name.into(), added, total: all.len(), samples };
        Ok((batch, enrolled))
    }

    fn other_name(&self, policy: Policy, name: &str, probe: &Descriptor) -> Option<String> {
        let people = self.gallery.people();
        let nearest = self.gallery.nearest(probe, 2).into_iter().map(|(place, _)| &people[place]);
        let mut others = nearest.filter(|person| person.name != name);
        let other =
            others.find(|person| policy.for_search(people.len()).verify(probe, person).is_match)?;
        Some(other.name.clone())
    }
}
