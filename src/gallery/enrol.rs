//! From described faces to samples, and what is doubtful about them.

use serde::Serialize;

use super::change::check_count;
use super::person::check_name;
use super::{Change, Gallery, Id, Judge, Person, Sample, mixing};
use crate::describe::{DescribedFace, Descriptor};
use crate::error::{Error, Result, ensure};
use crate::image::{Image, shrink};
use crate::locate::Quality;

/// A sample is unlike the others if it is farther from them than this share of strangers are.
const UNLIKE_RATE: f64 = 0.01;
/// Each sample is compared with at most this many of the others.
const MAX_COMPARED: usize = 32;

/// One face of an enrolment.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SampleReport {
    /// The sample that it became, or the equal one that was there.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub id: Id,
    /// `flaws` says what makes it a poor sample.
    pub quality: Quality,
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
    /// One report for each face.
    pub samples: Vec<SampleReport>,
}

impl Gallery {
    /// Adds a sample for each face, all or none. Refuses faces that plainly show more than one person.
    pub fn enroll(&mut self, name: &str, faces: &[DescribedFace]) -> Result<Enrolled> {
        self.enroll_now(name, faces, false)
    }

    /// As [`enroll`](Self::enroll), taking the faces to be one person's however they look.
    pub fn enroll_anyway(&mut self, name: &str, faces: &[DescribedFace]) -> Result<Enrolled> {
        self.enroll_now(name, faces, true)
    }

    fn enroll_now(&mut self, name: &str, faces: &[DescribedFace], force: bool) -> Result<Enrolled> {
        let (change, enrolled) = self.plan_enrolment(name, faces, force)?;
        self.apply(change);
        Ok(enrolled)
    }

    /// What [`enroll`](Self::enroll) would change. With `force`, the faces are taken to be one person's.
    pub fn plan_enrolment(
        &self,
        name: &str,
        faces: &[DescribedFace],
        force: bool,
    ) -> Result<(Change, Enrolled)> {
        check_name(name)?;
        ensure!(
            !faces.is_empty(),
            BadSamples,
            "There are no images to enrol {name:?} from. Pass at least one."
        );
        check_count(name, faces.len())?;
        let samples = faces.iter().map(|face| self.sample(face)).collect::<Result<_>>()?;
        let person = Person { id: Id::random()?, name: name.into(), data: None, samples };
        let change = self.plan_adding(vec![person])?;

        let known = self.find(name).map_or(&[][..], |person| &person.samples);
        let added = change.people.first().map_or(&[][..], |person| &person.samples);
        if !force {
            self.refuse_mixing(name, known, added, faces)?;
        }
        let all: Vec<&Sample> = known.iter().chain(added).collect();
        // Without thresholds, samples can be enrolled but not judged.
        let judge = self.judge(None).ok();
        let report = |face: &DescribedFace| {
            let own = all.iter().find(|sample| sample.descriptor == face.descriptor)?;
            let search = judge.map(|judge| judge.among(self.people.len() as f64));
            let namesake = search.and_then(|search| search.namesake(name, &[&face.descriptor]));
            Some(SampleReport {
                id: own.id,
                quality: face.quality.clone(),
                enrolled_as: namesake.map(|other| other.name.clone()),
                unlike_the_rest: judge.is_some_and(|judge| is_unlike(judge, face, &all)),
            })
        };
        let samples = faces.iter().filter_map(report).collect();
        let enrolled =
            Enrolled { name: name.into(), added: added.len(), total: all.len(), samples };
        Ok((self.plan_adding_pictures(name, faces, added)?.unwrap_or(change), enrolled))
    }

    /// A face that is enrolled again adds no sample, but gives the one that is there a picture if it lacks one.
    fn plan_adding_pictures(
        &self,
        name: &str,
        faces: &[DescribedFace],
        added: &[Sample],
    ) -> Result<Option<Change>> {
        let lacked = |sample: &Sample| {
            let mut equal = faces.iter().filter(|face| face.descriptor == sample.descriptor);
            let is_wanted = self.header.keeps_pictures && sample.picture.is_none();
            is_wanted.then(|| equal.find_map(|face| face.picture.clone())).flatten()
        };
        let gains = |person: &&Person| person.samples.iter().any(|sample| lacked(sample).is_some());
        let Some(mut person) = self.find(name).filter(gains).cloned() else { return Ok(None) };
        for sample in &mut person.samples {
            sample.picture = lacked(sample).or(sample.picture.take());
        }
        person.samples.extend_from_slice(added);
        self.plan_replacing(&[name], Some(person)).map(Some)
    }

    /// A face as a new sample, with as much of its picture as this gallery keeps.
    pub(crate) fn sample(&self, face: &DescribedFace) -> Result<Sample> {
        self.check_face(face)?;
        ensure!(
            !face.quality.is_unfitted(),
            NoFace,
            "This face is `unfitted`: it is in profile, covered or too faint to be recognised. Enrol another."
        );
        let picture = face.picture.as_ref();
        let trained_on = picture.filter(|_| self.header.method.is_trained());
        Ok(Sample {
            id: Id::random()?,
            descriptor: face.descriptor.clone(),
            quality: Some(face.quality.clone()),
            picture: picture.filter(|_| self.header.keeps_pictures).cloned(),
            thumbnail: trained_on.map(Sample::thumbnail_of).transpose()?,
        })
    }

    fn refuse_mixing(
        &self,
        name: &str,
        known: &[Sample],
        added: &[Sample],
        faces: &[DescribedFace],
    ) -> Result<()> {
        let Some(curve) = &self.rules.curve else { return Ok(()) };
        let new: Vec<_> = added.iter().map(|sample| &sample.descriptor).collect();
        let odd = mixing::outsiders(known.iter().map(|sample| &sample.descriptor), &new, curve);
        let is_odd = |&image: &usize| odd.iter().any(|&odd| *new[odd] == faces[image].descriptor);
        let images: Vec<_> = (0..faces.len()).filter(is_odd).collect();
        if images.is_empty() {
            Ok(())
        } else {
            Err(Error::MixedPeople { name: name.into(), images })
        }
    }
}

impl Sample {
    /// What Eigenfaces and Fisherfaces see of a picture: 56x56 and grey, in every format version.
    pub(crate) fn thumbnail_of(picture: &Image) -> Result<Image> {
        shrink(&picture.grey(), 2)
    }
}

fn is_unlike(judge: Judge, face: &DescribedFace, all: &[&Sample]) -> bool {
    let others =
        all.iter().map(|sample| &sample.descriptor).filter(|&other| *other != face.descriptor);
    let others: Vec<&Descriptor> = others.take(MAX_COMPARED).collect();
    !others.is_empty() && !judge.at(|_| UNLIKE_RATE).is_like(face, &others)
}
