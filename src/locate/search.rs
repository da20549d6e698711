//! One image's search: which candidates get a mesh, and which meshes count as faces.

use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_2;

use super::blazeface::Range;
use super::detector::{Candidate, WEAK, sigmoid};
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

/// Under this logit a candidate is only a hint that its tile is worth a look.
const HINT: f32 = -1.7;
/// In a portrait, only the strongest few are followed up.
const PORTRAIT_HINTS: usize = 2;
/// In the overview, a face over this share of the image needs no tile.
const LARGE: f32 = 0.15;
/// With no mesh, a face needs this much from two closer looks together. The second is upright, and from further off.
const SEEN_TWICE: f32 = 1.5;
/// Less will do beside a face that the mesh fits.
const IN_COMPANY: f32 = 1.1;
const HALF_LENGTH: f32 = 3.5;
/// A trusted detector needs this logit alone, or that much with twice the logit of one closer look.
const SURE: f32 = 0.8;
const SECONDED: f32 = 0.45;
/// An untrusted one's face must also be upright within this many radians.
const UPRIGHT: f32 = 0.7;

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
    /// The faces that the mesh does not fit, if those are wanted.
    pub unfitted: Option<Vec<(Mesh, Candidate)>>,
    /// Where the mesh has been tried in vain.
    rejected: Vec<Region>,
    /// The latest views with their candidates, since several steps may ask for one close-up.
    recent: VecDeque<(View, Vec<Candidate>)>,
}

impl<'a> Search<'a> {
    pub fn new(locator: &'a mut Locator, image: &'a Image, plan: Plan) -> Self {
        let (found, rejected, recent) = Default::default();
        Self { locator, image, plan, found, unfitted: None, rejected, recent }
    }

    /// Runs the whole plan, and tries the other ways up if the image does not seem upright.
    pub fn look_everywhere(&mut self) {
        self.look_upright();
        for view in self.plan.second_thoughts() {
            if self.clearest().is_some_and(|mesh| mesh.logit >= CLEAR) {
                break;
            }
            self.look(&[view]);
        }
        let angle = self.clearest().map_or(0.0, |mesh| mesh.region.angle);
        if angle.abs() > SIDEWAYS {
            let quarters = (angle / FRAC_PI_2).round() as i32;
            self.look(&self.plan.turned(quarters));
        }
    }

    /// Most photos have no small face, and the overview spares them the tiles.
    fn look_upright(&mut self) {
        let mut views = self.plan.upright();
        let Some(overview) = self.plan.overview(&views) else { return self.look(&views) };
        let hints = self.detect(&overview);
        let small = || hints.iter().filter(|hint| hint.region.side < LARGE * overview.region.side);
        let is_plain = |hint: &Candidate| hint.logit > WEAK;
        let is_portrait = hints.iter().any(is_plain) && !small().any(is_plain);
        // In a portrait most hints are nothing, and a close-up tells so in a quarter of a tile's time.
        let is_likely = |hint: &&Candidate| {
            let close_up = View { range: Range::Short, region: hint.region.grown(CLOSE_UP) };
            let confirms =
                |seen: &Candidate| is_plain(seen) && seen.region.is_same_face(&hint.region);
            !is_portrait || self.detect(&close_up).iter().any(confirms)
        };
        let most = if is_portrait { PORTRAIT_HINTS } else { usize::MAX };
        let places: Vec<_> =
            small().take(most).filter(is_likely).map(|hint| hint.region.centre).collect();
        views.retain(|view| {
            view.range == Range::Short || places.iter().any(|&place| view.holds(place))
        });
        self.look(&views);
        // Last, since a tile places a small face better.
        hints.into_iter().for_each(|hint| self.consider(hint));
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
            self.consider(candidate);
        }
    }

    fn consider(&mut self, candidate: Candidate) {
        let least = if self.unfitted.is_some() { HINT } else { WEAK };
        if candidate.logit <= least || !self.is_new(&candidate.region) {
            return;
        }
        // The detector is quicker than the mesh, and settles most weak candidates.
        if candidate.logit <= WEAK
            && self.closer(candidate.region, CLOSE_UP).is_none_or(|closer| closer.logit < 0.0)
        {
            return self.rejected.push(candidate.region);
        }
        let mesh = self.locator.mesher.fit(self.image, candidate.region);
        let found = self.confirm(&candidate, mesh.clone());
        if found.as_ref().is_none_or(|found| !found.mesh.region.is_same_face(&candidate.region)) {
            self.rejected.push(candidate.region);
            self.keep_unfitted(&candidate, mesh);
        }
        if let Some(found) = found {
            self.add(found);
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
        let mut taken: Vec<_> = self.found.iter().map(|found| found.mesh.region).collect();
        let mut faces: Vec<_> = self.found.into_iter().map(measure).collect();
        for (mesh, seen) in self.unfitted.into_iter().flatten() {
            if !taken.iter().any(|other| other.is_same_face(&seen.region)) {
                taken.push(seen.region);
                faces.push(Face::unfitted(self.image, mesh, &seen));
            }
        }
        let by_size = order(faces.iter().map(|face| -face.detection.bounds.area()));
        by_size.into_iter().map(|index| faces[index].clone()).collect()
    }

    fn clearest(&self) -> Option<&Mesh> {
        self.found.iter().map(|found| &found.mesh).max_by(|a, b| a.logit.total_cmp(&b.logit))
    }

    fn detect(&mut self, view: &View) -> Vec<Candidate> {
        if let Some((_, candidates)) = self.recent.iter().find(|(seen, _)| seen == view) {
            return candidates.clone();
        }
        let detector = match view.range {
            Range::Short => &mut self.locator.short_range,
            Range::Full => self.locator.far.as_mut().expect("checked before the search"),
        };
        let candidates = detector.detect(self.image, &view.region);
        self.recent.truncate(1);
        self.recent.push_front((*view, candidates.clone()));
        candidates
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
    fn confirm(&mut self, candidate: &Candidate, mut mesh: Mesh) -> Option<Found> {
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

    /// Keeps a face on the detector's word, if that is sure or holds from two more distances.
    fn keep_unfitted(&mut self, candidate: &Candidate, mesh: Mesh) {
        if self.unfitted.is_none() {
            return;
        }
        let needed = if self.found.is_empty() { SEEN_TWICE } else { IN_COMPANY };
        let mut seen_twice = || {
            let near = self.closer(candidate.region, CLOSE_UP)?;
            let far = self.closer(Region { angle: 0.0, ..candidate.region }, HALF_LENGTH)?;
            let best = if near.logit > far.logit { near } else { far };
            (near.logit + far.logit > needed).then_some(best)
        };
        let seen = if candidate.is_trusted {
            let agrees = |near: Candidate| candidate.logit + 2.0 * near.logit > SECONDED;
            let is_face = candidate.logit > SURE
                || self.closer(candidate.region, CLOSE_UP).is_some_and(agrees);
            is_face.then_some(*candidate)
        } else {
            (candidate.region.angle.abs() < UPRIGHT).then(&mut seen_twice).flatten()
        };
        if let Some(seen) = seen.filter(|seen| self.is_wanted(&seen.region)) {
            self.unfitted.get_or_insert_default().push((mesh, seen));
        }
    }

    /// What the short-range detector makes of a face of about this size here, with some room around it.
    fn closer(&mut self, place: Region, room: f32) -> Option<Candidate> {
        let is_here = |closer: &Candidate| {
            closer.region.is_same_face(&place) && (closer.region.side / place.side).ln().abs() < 0.4
        };
        self.detect(&View { range: Range::Short, region: place.grown(room) })
            .into_iter()
            .find(is_here)
    }

    fn is_wanted(&self, region: &Region) -> bool {
        (0.0..self.image.width() as f32).contains(&region.centre.x)
            && (0.0..self.image.height() as f32).contains(&region.centre.y)
            && region.side >= self.plan.smallest()
    }

    /// Of two meshes on one face, the clearer stays.
    fn add(&mut self, new: Found) {
        let (region, logit) = (new.mesh.region, new.mesh.logit);
        let is_same = |old: &Found| old.mesh.region.is_same_face(&region);
        if self.is_wanted(&region)
            && !self.found.iter().any(|old| is_same(old) && old.mesh.logit >= logit)
        {
            self.found.retain(|old| !is_same(old));
            self.found.push(new);
        }
    }
}
