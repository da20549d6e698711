//! Decisions about described faces.

use serde::Serialize;

use super::rules::{DEFAULT_FALSE_MATCH_RATE, Side};
use super::{Gallery, Person, Verdict};
use crate::describe::{DescribedFace, Descriptor};
use crate::error::{Result, ensure};

/// A search may name a stranger this many times as often as one comparison: 1e-3 for 1e-4.
const SEARCH_ALLOWANCE: f64 = 10.0;
/// Two people are too close to call unless their distances differ by this share of the threshold.
const MARGIN: f32 = 0.1;
const CANDIDATES: usize = 5;
/// A face says little if, compared with its like, it is left less than this share of the threshold.
const TELLING: f32 = 0.25;

/// An enrolled person who is near a probe. Being a candidate is not being a match.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Candidate {
    /// Their name.
    pub name: String,
    /// Their distance from the probe.
    pub distance: f32,
}

/// Why a face got no name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// Nobody is near enough.
    Stranger,
    /// Two people are about as near.
    Ambiguous,
    /// A nearer face in the same image has that name.
    SeenTwice,
    /// In a watched video: too little has been seen yet, or the face may have become somebody else's.
    Unsure,
}

/// The answer to "who is this?"
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    /// Nobody, for a stranger or when in doubt.
    pub name: Option<String>,
    /// Why there is no name.
    pub reason: Option<Reason>,
    /// The first candidate's distance; infinite if the gallery is empty.
    pub distance: f32,
    /// The largest distance at which that candidate is named.
    pub threshold: f32,
    /// The estimated share of strangers who would come this near to that candidate.
    pub stranger_rate: Option<f64>,
    /// Up to five people, nearest first.
    pub candidates: Vec<Candidate>,
    /// The answer of a method or classifier that is trained on the gallery, on its own scale. It
    /// picks somebody even for a stranger, and has no part in `name`.
    pub pick: Option<Candidate>,
}

/// A gallery at one false match rate.
#[derive(Debug, Clone, Copy)]
pub struct Judge<'a> {
    pub(super) gallery: &'a Gallery,
    pub(super) rate: f64,
}

impl Gallery {
    /// Whether a face is that of the person enrolled as `name`.
    pub fn verify(&self, name: &str, face: &DescribedFace) -> Result<Verdict> {
        self.judge(None)?.verify(name, face)
    }

    /// Whether two faces are one person's.
    pub fn compare(&self, one: &DescribedFace, other: &DescribedFace) -> Result<Verdict> {
        self.judge(None)?.compare(one, other)
    }

    /// Whose each of one image's faces is.
    pub fn identify(&self, faces: &[DescribedFace]) -> Result<Vec<Identity>> {
        self.judge(None)?.identify(faces)
    }

    /// Makes the same decisions at this false match rate, or with none at the gallery's own.
    pub fn judge(&self, false_match_rate: Option<f64>) -> Result<Judge<'_>> {
        ensure!(
            self.rules.curve.is_some() || self.rules.threshold.is_some(),
            BadOption,
            "This model has no thresholds, so nothing can be decided. Pass its `curve` from `npx ownface calibrate`, or a `threshold`. The curve of a preset serves only its own network and settings."
        );
        Ok(Judge { gallery: self, rate: self.rules.rate(false_match_rate)? })
    }

    /// Whether two faces match at the default rate or the gallery's, whichever is stricter.
    pub(crate) fn are_one_person(&self, one: &DescribedFace, other: &DescribedFace) -> bool {
        let strict =
            self.judge(None).map(|judge| judge.at(|rate| rate.min(DEFAULT_FALSE_MATCH_RATE)));
        strict.and_then(|judge| judge.compare(one, other)).is_ok_and(|verdict| verdict.is_match)
    }

    /// Refuses a face that another model described.
    pub(super) fn check_face(&self, face: &DescribedFace) -> Result<()> {
        ensure!(
            *face.model == self.header.model && face.descriptor.length() == self.header.length,
            BadTemplate,
            "The face was described by the model {:?}, and this is {:?}. Use that model, or describe the photo again.",
            face.model(),
            self.header.model
        );
        Ok(())
    }
}

impl<'a> Judge<'a> {
    /// As [`Gallery::verify`].
    pub fn verify(self, name: &str, face: &DescribedFace) -> Result<Verdict> {
        let person = self.gallery.rules.person(self.gallery.person(name)?);
        Ok(self.gallery.rules.compare(&self.side(face)?, &person, self.rate))
    }

    /// As [`Gallery::compare`].
    pub fn compare(self, one: &DescribedFace, other: &DescribedFace) -> Result<Verdict> {
        Ok(self.gallery.rules.compare(&self.side(one)?, &self.side(other)?, self.rate))
    }

    /// As [`Gallery::identify`].
    pub fn identify(self, faces: &[DescribedFace]) -> Result<Vec<Identity>> {
        let search = self.among(self.gallery.people.len() as f64);
        let name = |face: &DescribedFace| Ok(search.name(&self.side(face)?, &face.descriptor));
        let mut found = faces.iter().map(name).collect::<Result<Vec<_>>>()?;
        keep_names_unique(&mut found);
        Ok(found)
    }

    /// Searches for the mean of one face's looks, with a share of a search's false match rate.
    pub(crate) fn search(self, looks: &[&Descriptor], share: f64) -> Identity {
        let probe = self.gallery.rules.samples(looks);
        let search = self.among(self.gallery.people.len() as f64).at(|rate| rate * share);
        Descriptor::new(&probe.mean)
            .map_or_else(|_| self.nobody(), |mean| search.name(&probe, &mean))
    }

    /// Whether a face of this gallery's model matches the mean of some others.
    pub(crate) fn is_like(self, face: &DescribedFace, others: &[&Descriptor]) -> bool {
        let rules = &self.gallery.rules;
        rules.compare(&rules.face(face), &rules.samples(others), self.rate).is_match
    }

    /// Whether a face could be told from a stranger's, unlike one that is covered or badly blurred.
    pub(crate) fn can_tell(self, face: &DescribedFace) -> bool {
        let (rules, side) = (&self.gallery.rules, self.gallery.rules.face(face));
        let rate = DEFAULT_FALSE_MATCH_RATE;
        rules.compare(&side, &side, rate).threshold > TELLING * rules.threshold(rate, 1, 0.0)
    }

    pub(crate) fn gallery(self) -> &'a Gallery {
        self.gallery
    }

    /// The answer for a face that there is nothing to compare with.
    pub(crate) fn nobody(self) -> Identity {
        Identity {
            name: None,
            reason: Some(Reason::Stranger),
            distance: f32::INFINITY,
            threshold: self.gallery.rules.threshold(self.rate, 1, 0.0),
            stranger_rate: self.gallery.rules.curve.as_ref().map(|_| 1.0),
            candidates: Vec::new(),
            pick: None,
        }
    }

    /// The same at another rate, which a fixed threshold ignores.
    pub(crate) fn at(self, rate: impl FnOnce(f64) -> f64) -> Self {
        Self { rate: rate(self.rate), ..self }
    }

    /// For each of so many comparisons in one search. Their false matches add up.
    pub(super) fn among(self, comparisons: f64) -> Self {
        self.at(|rate| rate * (SEARCH_ALLOWANCE / comparisons).min(1.0))
    }

    fn side(self, face: &DescribedFace) -> Result<Side> {
        self.gallery.check_face(face).map(|()| self.gallery.rules.face(face))
    }

    /// Names the nearest person, if they match and nobody else comes close.
    fn name(self, probe: &Side, descriptor: &Descriptor) -> Identity {
        let (rules, nearest) = (&self.gallery.rules, self.gallery.nearest(descriptor, CANDIDATES));
        let Some(&(best, _)) = nearest.first() else { return self.nobody() };
        let Verdict { is_match, distance, threshold, stranger_rate } =
            rules.compare(probe, &rules.person(best), self.rate);
        let has_rival =
            nearest.get(1).is_some_and(|(_, next)| next - distance < MARGIN * threshold);
        let reason = match (is_match, has_rival) {
            (false, _) => Some(Reason::Stranger),
            (true, true) => Some(Reason::Ambiguous),
            (true, false) => None,
        };
        let candidate =
            |(person, distance): (&Person, f32)| Candidate { name: person.name.clone(), distance };
        Identity {
            name: reason.is_none().then(|| best.name.clone()),
            reason,
            distance,
            threshold,
            stranger_rate,
            candidates: nearest.into_iter().map(candidate).collect(),
            pick: None,
        }
    }

    /// Somebody other than `name` whom the mean of these samples matches.
    pub(super) fn namesake(self, name: &str, samples: &[&Descriptor]) -> Option<&'a Person> {
        let mean = Descriptor::new(&Descriptor::mean(samples.iter().copied())).ok()?;
        let (rules, nearest) = (&self.gallery.rules, self.gallery.nearest(&mean, 2));
        let mut others = nearest.into_iter().map(|(one, _)| one).filter(|one| one.name != name);
        others.find(|other| {
            rules.compare(&rules.samples(samples), &rules.person(other), self.rate).is_match
        })
    }
}

/// A person is in an image only once: of the faces that got one name, the nearest keeps it.
fn keep_names_unique(faces: &mut [Identity]) {
    let mut given = std::collections::HashSet::new();
    for place in crate::math::vector::order(faces.iter().map(|face| face.distance)) {
        let face = &mut faces[place];
        if face.name.clone().is_some_and(|name| !given.insert(name)) {
            (face.name, face.reason) = (None, Some(Reason::SeenTwice));
        }
    }
}
