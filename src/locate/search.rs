//! One image's search: which candidates get a mesh, and which meshes count as faces.

use std::f32::consts::FRAC_PI_2;

use super::detector::{Candidate, Range, sigmoid};
use super::mesh::{HOPELESS, Mesh};
use super::region::Region;
use super::views::{MIN_FACE_PIXELS, Plan, View};
use super::{Face, Locator};
use crate::Image;
use crate::math::vector::order;

/// From this mesh logit up, a face needs no second opinion. One seen upside down stays below it.
const CLEAR: f32 = 13.0;
/// The evidence that an ordinary face needs from both networks together, in mesh logits.
const LIKELY: f32 = 5.0;
const DETECTOR_WEIGHT: f32 = 4.0;
/// A closer look shows the detector this many times the face's side.
const CLOSE_UP: f32 = 2.5;
/// A face turned by more than this many radians is worth another look, the other way up.
const SIDEWAYS: f32 = 1.0;

/// A mesh that counts as a face.
#[derive(Debug, Clone)]
pub(super) struct Found {
    pub mesh: Mesh,
    /// The detector's score, from 0 to 1.
    pub score: f32,
}

pub(super) struct Search<'a> {
    locator: &'a mut Locator,
    pub image: &'a Image,
    pub plan: Plan,
    pub found: Vec<Found>,
    /// Where the mesh has been tried in vain.
    rejected: Vec<Region>,
}

impl<'a> Search<'a> {
    pub fn new(locator: &'a mut Locator, image: &'a Image, plan: Plan) -> Self {
        Self { locator, image, plan, found: Vec::new(), rejected: Vec::new() }
    }

    /// Runs the whole plan, and tries the other ways up if the image does not seem upright.
    pub fn look_everywhere(&mut self) {
        let upright = self.plan.upright();
        self.look(&upright);
        for view in self.plan.second_thoughts() {
            if self.clearest().is_some_and(|mesh| mesh.logit >= CLEAR) {
                break;
            }
            self.look(&[view]);
        }
        let angle = self.clearest().map_or(0.0, |mesh| mesh.region.angle);
        if angle.abs() > SIDEWAYS {
            let quarters = (angle / FRAC_PI_2).round() as i32;
            self.look(&upright.iter().map(|view| view.turned(quarters)).collect::<Vec<_>>());
        }
    }

    /// Adds the faces in these views that have not been found yet.
    pub fn look(&mut self, views: &[View]) {
        let Some((first, others)) = views.split_first() else { return };
        // The first view's candidates go first, so a large face gets the same mesh at any `min_face`.
        let (sure, mut candidates): (Vec<_>, Vec<_>) =
            self.detect(first).into_iter().partition(|candidate| candidate.logit > 1.0);
        candidates.extend(others.iter().flat_map(|view| self.detect(view)));
        let by_score = order(candidates.iter().map(|candidate| -candidate.logit));
        for candidate in sure.into_iter().chain(by_score.into_iter().map(|i| candidates[i])) {
            if self.is_new(&candidate.region) {
                match self.confirm(candidate) {
                    Some(found) => self.add(found),
                    None => self.rejected.push(candidate.region),
                }
            }
        }
    }

    /// Fits the mesh where a face was a moment ago, and tells where the face is, if there still is one.
    pub fn resume(&mut self, region: Region, score: f32) -> Option<Region> {
        let mesh = self.locator.mesher.fit(self.image, region);
        let region = (mesh.logit > 0.0).then_some(mesh.region)?;
        self.add(Found { mesh, score });
        Some(region)
    }

    /// Largest first.
    pub fn into_faces(self) -> Vec<Face> {
        let measure = |Found { mesh, score }| Face::measure(self.image, mesh, score);
        let faces: Vec<_> = self.found.into_iter().map(measure).collect();
        let by_size = order(faces.iter().map(|face| -face.detection.bounds.area()));
        by_size.into_iter().map(|index| faces[index].clone()).collect()
    }

    fn clearest(&self) -> Option<&Mesh> {
        self.found.iter().map(|found| &found.mesh).max_by(|a, b| a.logit.total_cmp(&b.logit))
    }

    fn detect(&mut self, view: &View) -> Vec<Candidate> {
        let detector = match view.range {
            Range::Short => &mut self.locator.short_range,
            Range::Full => self.locator.full_range.as_mut().expect("checked before the search"),
        };
        detector.detect(self.image, &view.region)
    }

    /// Whether a mesh here could add a face, or set a doubtful one the right way up.
    fn is_new(&self, region: &Region) -> bool {
        let is_known = |Found { mesh, .. }: &Found| {
            mesh.region.is_same_face(region)
                && (mesh.logit >= CLEAR || mesh.region.turn_from(region) < SIDEWAYS)
        };
        region.side >= self.plan.smallest()
            && !self.found.iter().any(is_known)
            && !self.rejected.iter().any(|tried| tried.difference(region) < 0.1)
    }

    /// Both networks must agree. Where one is unsure, the detector gets a closer look.
    fn confirm(&mut self, candidate: Candidate) -> Option<Found> {
        let mut mesh = self.locator.mesher.fit(self.image, candidate.region);
        if mesh.logit >= CLEAR && candidate.logit > 0.0 {
            return Some(Found { mesh, score: sigmoid(candidate.logit) });
        }
        if mesh.logit < HOPELESS && candidate.logit < 0.0 {
            return None;
        }
        let place = if mesh.logit > 0.0 { mesh.region } else { candidate.region };
        let close_up = View { range: Range::Short, region: place.grown(CLOSE_UP) };
        let is_here = |closer: &Candidate| closer.logit > 0.0 && closer.region.is_same_face(&place);
        let closer = self.detect(&close_up).into_iter().find(is_here)?;
        if mesh.logit < CLEAR {
            let again = self.locator.mesher.fit(self.image, closer.region);
            mesh = if again.logit > mesh.logit { again } else { mesh };
        }
        // Things that only look like faces are mostly tiny or turned, and real faces seldom are.
        let is_usual = mesh.region.angle.abs() < SIDEWAYS && mesh.region.side >= MIN_FACE_PIXELS;
        let evidence = mesh.logit + DETECTOR_WEIGHT * closer.logit;
        let is_face = mesh.logit > 0.0 && evidence >= if is_usual { LIKELY } else { CLEAR };
        is_face.then(|| Found { mesh, score: sigmoid(closer.logit.max(candidate.logit)) })
    }

    /// Of two meshes on one face, the clearer stays.
    fn add(&mut self, new: Found) {
        let (region, logit) = (new.mesh.region, new.mesh.logit);
        let is_same = |old: &Found| old.mesh.region.is_same_face(&region);
        let is_in_image = (0.0..self.image.width() as f32).contains(&region.centre.x)
            && (0.0..self.image.height() as f32).contains(&region.centre.y);
        if is_in_image
            && region.side >= self.plan.smallest()
            && !self.found.iter().any(|old| is_same(old) && old.mesh.logit >= logit)
        {
            self.found.retain(|old| !is_same(old));
            self.found.push(new);
        }
    }
}
