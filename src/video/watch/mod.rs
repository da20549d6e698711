//! Follows the people in a video, and gives each visit one id and at most one name.
//!
//! A face's place only suggests whose it is. It keeps its visit while its pixels hardly change from
//! frame to frame, and after any jump only if its descriptor matches that visit's earlier ones.

#[cfg(test)]
mod tests;
mod thumbnail;
mod tries;
mod visit;

use crate::Image;
use crate::describe::DescribedFace;
use crate::gallery::{Candidate, Identity, Judge};
use crate::locate::{Face, Tracker};
use crate::math::vector::order;
use thumbnail::Thumbnail;
use tries::Tries;
use visit::{Sighting, Visit};

/// A visit ends when its face has been out of view, or in doubt, for this long.
const AWAY_MILLISECONDS: f64 = 1500.0;
/// After a longer gap between two frames, no face counts as steady.
const GAP_MILLISECONDS: f64 = 400.0;
/// The least overlap of a face with the place where a visitor was, or with a face that it may be crossing.
const MIN_OVERLAP: f32 = 0.1;
/// More visits than this wait for no return, so that a passing crowd costs no more than those in view.
const MAX_AWAY: usize = 32;

/// A face in a video.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The same throughout one visit, and never given to another.
    pub id: u32,
    /// Where it is, or where it was last.
    pub face: Face,
    /// Its `name` is steady. The other fields are those of the visit's latest search.
    pub identity: Identity,
}

/// What one frame showed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    /// The faces in view, largest first.
    pub tracks: Vec<Track>,
    /// The visits that ended. They did so before the others began.
    pub left: Vec<Track>,
    /// The ids of the tracks whose visit began.
    pub entered: Vec<u32>,
    /// The ids of the tracks that got their name.
    pub named: Vec<u32>,
}

/// A described face, with the answer of a method that is trained on the gallery.
pub(crate) struct Look {
    pub face: DescribedFace,
    pub pick: Option<Candidate>,
}

/// Describes the faces of one frame.
pub(crate) trait Eye {
    /// `is_named` says that the look only has to confirm a name, so a quick one will do.
    fn look(&mut self, face: &Face, is_named: bool) -> Option<Look>;
}

/// The visits under way in one video. [`Recognizer::watch`](crate::Recognizer::watch) feeds it frames.
#[derive(Default)]
pub struct Watch {
    pub(crate) tracker: Tracker,
    visits: Vec<Visit>,
    /// The last frame's time, and the milliseconds since the first. Only the latter never runs back.
    time: Option<f64>,
    clock: f64,
    last_id: u32,
    /// That of the gallery, when it was last seen.
    revision: u64,
}

/// A face that its visitor, if there is one at its place, has not taken.
type Unclaimed = (Sighting, Option<u32>);

impl Watch {
    /// Ends every visit, as when the video ends.
    pub fn finish(&mut self) -> Vec<Track> {
        self.visits.drain(..).map(|visit| visit.parting()).collect()
    }

    /// Takes the faces of the frame at `time` milliseconds.
    pub(crate) fn step(
        &mut self,
        judge: Judge,
        time: f64,
        image: &Image,
        faces: Vec<Face>,
        eye: &mut dyn Eye,
    ) -> Scene {
        let elapsed = self.time.replace(time).map_or(f64::NAN, |last| time - last);
        // It always moves, since a look is known for this frame's by its time.
        self.clock += if elapsed.is_finite() { elapsed.clamp(1.0, 1e6) } else { 1.0 };
        let revision = judge.gallery().revision();
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.visits.iter_mut().for_each(|visit| visit.catch_up(judge));
        }

        let mut scene = Scene::default();
        let is_next = (0.0..GAP_MILLISECONDS).contains(&elapsed);
        let unclaimed = self.follow(judge, image, faces, is_next, eye);
        let unclaimed = unclaimed.into_iter().filter_map(|face| self.claim(judge, face));
        for (sighting, place) in unclaimed.collect::<Vec<_>>() {
            self.admit(judge, sighting, place, &mut scene);
        }
        self.end_overdue(&mut scene);
        self.name(judge, &mut scene);

        let in_view: Vec<_> = self.visits.iter().filter(|visit| visit.is_in_view).collect();
        let by_size = order(in_view.iter().map(|visit| -visit.face.detection.bounds.area()));
        Scene { tracks: by_size.into_iter().map(|place| in_view[place].track()).collect(), ..scene }
    }

    /// Offers each face to the visitor who was at its place.
    fn follow(
        &mut self,
        judge: Judge,
        image: &Image,
        faces: Vec<Face>,
        is_next: bool,
        eye: &mut dyn Eye,
    ) -> Vec<Unclaimed> {
        let places = self.places(&faces);
        let boxes: Vec<_> = faces.iter().map(|face| face.detection.bounds).collect();
        let was_in_view: Vec<_> =
            self.visits.iter_mut().map(|visit| std::mem::take(&mut visit.is_in_view)).collect();
        let mut unclaimed = Vec::new();
        for (face, place) in faces.into_iter().zip(places) {
            let is_alone = boxes
                .iter()
                .filter(|own| own.overlap(&face.detection.bounds) > MIN_OVERLAP)
                .count()
                < 2;
            let mut sighting =
                Sighting { thumbnail: Thumbnail::new(image, &face), face, look: None };
            let Some(place) = place else {
                sighting.look = eye.look(&sighting.face, false);
                unclaimed.push((sighting, None));
                continue;
            };
            let visit = &mut self.visits[place];
            let is_steady = is_next && was_in_view[place] && is_alone && visit.is_steady(&sighting);
            if !is_steady || visit.needs_look(self.clock, &sighting) {
                sighting.look = eye.look(&sighting.face, visit.person.is_some());
            }
            let refused = visit.follow(judge, self.clock, sighting, is_steady);
            let is_plainly_new = |Sighting { look, .. }: &Sighting| {
                look.as_ref().is_some_and(|look| visit.is_plainly_not(judge, &look.face))
            };
            unclaimed.extend(refused.map(|sighting| {
                // Somebody who steps into an empty place says nothing about who stood there before.
                let is_at_stake = was_in_view[place] || !is_plainly_new(&sighting);
                (sighting, is_at_stake.then_some(visit.id))
            }));
        }
        unclaimed
    }

    /// For each face, the visit whose last box it overlaps most. Those in view come first.
    fn places(&self, faces: &[Face]) -> Vec<Option<usize>> {
        let mut pairs = Vec::new();
        for (index, face) in faces.iter().enumerate() {
            for (place, visit) in self.visits.iter().enumerate() {
                let overlap = face.detection.bounds.overlap(&visit.face.detection.bounds);
                if overlap >= MIN_OVERLAP {
                    pairs.push((index, place, overlap + f32::from(visit.is_in_view)));
                }
            }
        }
        let mut places = vec![None; faces.len()];
        for (index, place, _) in
            order(pairs.iter().map(|pair| -pair.2)).into_iter().map(|at| pairs[at])
        {
            if places[index].is_none() && !places.contains(&Some(place)) {
                places[index] = Some(place);
            }
        }
        places
    }

    /// Gives a face to a visitor from elsewhere who knows it, as after two people cross.
    fn claim(&mut self, judge: Judge, (sighting, place): Unclaimed) -> Option<Unclaimed> {
        let away = self.visits.iter().filter(|visit| !visit.is_in_view).count();
        let judge = judge.at(|rate| rate / away.max(1) as f64);
        let knows = |visit: &&mut Visit| {
            !visit.is_in_view
                && sighting.look.as_ref().is_some_and(|look| visit.knows(judge, &look.face))
        };
        let Some(visit) = self.visits.iter_mut().find(knows) else {
            return Some((sighting, place));
        };
        visit.confirm(judge, self.clock, sighting);
        None
    }

    /// Settles a face that nobody knows: it casts doubt on the visit at its place, or starts another.
    fn admit(&mut self, judge: Judge, mut sighting: Sighting, at: Option<u32>, scene: &mut Scene) {
        let mut tries = Tries::default();
        let is_here = |visit: &Visit| Some(visit.id) == at && !visit.is_in_view;
        if let Some(place) = self.visits.iter().position(is_here) {
            let visit = &mut self.visits[place];
            if visit.person.is_none() || self.clock - visit.seen <= AWAY_MILLISECONDS {
                let Some(refused) = visit.doubt(judge, self.clock, sighting) else { return };
                sighting = refused;
            }
            let ended = self.visits.remove(place);
            scene.left.push(ended.parting());
            // A stranger who only seems to be somebody new must not get fresh tries.
            if ended.person.is_none() {
                tries = ended.tries;
            }
        }
        self.last_id += 1;
        scene.entered.push(self.last_id);
        self.visits.push(Visit::new(self.last_id, judge, self.clock, sighting, tries));
    }

    fn end_overdue(&mut self, scene: &mut Scene) {
        let mut away = self.visits.iter().filter(|visit| !visit.is_in_view).count();
        let is_over = |visit: &mut Visit| {
            let is_over = !visit.is_in_view
                && (self.clock - visit.seen > AWAY_MILLISECONDS || away > MAX_AWAY);
            away -= usize::from(is_over);
            is_over
        };
        scene.left.extend(self.visits.extract_if(.., is_over).map(|visit| visit.parting()));
    }

    /// Searches for the visitors who have no name yet. One person has only one visit at a time.
    fn name(&mut self, judge: Judge, scene: &mut Scene) {
        let mut ended = Vec::new();
        for place in 0..self.visits.len() {
            let Some(person) = self.visits[place].search(judge, self.clock) else { continue };
            let has_name =
                |visit: &&mut Visit| visit.person.as_ref().is_some_and(|(id, _)| *id == person.id);
            if let Some(earlier) = self.visits.iter_mut().find(has_name) {
                if earlier.is_in_view {
                    self.visits[place].refuse_name();
                    continue;
                }
                scene.left.push(earlier.parting());
                ended.push(earlier.id);
                earlier.person = None;
            }
            self.visits[place].person = Some((person.id, person.name.clone()));
            scene.named.push(self.visits[place].id);
        }
        self.visits.retain(|visit| !ended.contains(&visit.id));
    }
}
