//! One person's stay in view: whether each new look is still theirs, and their name.

use std::collections::VecDeque;

use super::thumbnail::Thumbnail;
use super::tries::{SAME_VIEW, Tries};
use super::{Look, Track};
use crate::describe::{DescribedFace, Descriptor};
use crate::gallery::{Id, Identity, Judge, Person, Reason};
use crate::locate::{Face, Flaw};

/// The latest looks that are pooled, and the number that a search waits for.
const POOLED: usize = 8;
const FIRST_LOOKS: usize = 3;
/// A face that does not seem to change is still described this often.
const LOOK_MILLISECONDS: f64 = 250.0;
/// How long a name holds on a face that moves smoothly, with no look that matches.
const HOLD_MILLISECONDS: f64 = 5000.0;
/// A clear face that fails even at this false match rate is taken for somebody else's.
const LENIENT_RATE: f64 = 0.01;
/// This many such looks in a row end the visit.
const STRANGER_LOOKS: usize = 3;

/// A face in one frame.
pub struct Sighting {
    pub face: Face,
    pub thumbnail: Thumbnail,
    pub look: Option<Look>,
}

pub struct Visit {
    pub id: u32,
    pub face: Face,
    pub is_in_view: bool,
    /// When the face was last taken to be this visitor's.
    pub seen: f64,
    /// The enrolled person's id, and their name.
    pub person: Option<(Id, String)>,
    pub tries: Tries,
    /// While the face in view may be somebody else's: the looks in a row that plainly were.
    doubt: Option<usize>,
    identity: Identity,
    thumbnail: Thumbnail,
    /// The last look, with its time and its thumbnail.
    last: Option<(Look, f64, Thumbnail)>,
    /// When a look last matched.
    matched: f64,
    /// Clear looks if there have been any, and else poor ones.
    pool: VecDeque<Descriptor>,
    is_pool_clear: bool,
    /// The looks behind the pool, which holds a view that repeats only once.
    looks: usize,
}

/// Whether a look says much about who it is: near, whole, about frontal and not covered.
fn is_clear(judge: Judge, face: &DescribedFace) -> bool {
    let hides = |flaw: &Flaw| matches!(flaw, Flaw::CutOff | Flaw::TooSmall | Flaw::Turned);
    !face.quality.flaws.iter().any(hides) && judge.can_tell(face)
}

impl Visit {
    pub fn new(id: u32, judge: Judge, time: f64, sighting: Sighting, tries: Tries) -> Self {
        let mut visit = Self {
            id,
            face: sighting.face.clone(),
            is_in_view: true,
            seen: time,
            person: None,
            tries,
            doubt: None,
            identity: judge.nobody(),
            thumbnail: Thumbnail::default(),
            last: None,
            matched: time,
            pool: VecDeque::new(),
            is_pool_clear: false,
            looks: 0,
        };
        visit.start_afresh(judge, time, sighting);
        visit
    }

    /// Whether this is the face of the last frame, hardly changed.
    pub fn is_steady(&self, sighting: &Sighting) -> bool {
        self.doubt.is_none() && self.thumbnail.is_like(&sighting.thumbnail)
    }

    /// Whether even a steady face has to be described.
    pub fn needs_look(&self, time: f64, sighting: &Sighting) -> bool {
        let is_fresh = |(_, then, thumbnail): &(_, f64, Thumbnail)| {
            time - then < LOOK_MILLISECONDS && thumbnail.is_like(&sighting.thumbnail)
        };
        (self.person.is_none() && self.looks < FIRST_LOOKS)
            || !self.last.as_ref().is_some_and(is_fresh)
    }

    /// Whether a look matches this visit's earlier ones, or the person that it was named as.
    pub fn knows(&self, judge: Judge, face: &DescribedFace) -> bool {
        judge.is_like(face, &self.pooled())
            || self.enrolled(judge).is_some_and(|person| judge.is_like(face, &samples(person)))
    }

    /// Takes a face at its place if that is this visitor's, and else gives it back.
    pub fn follow(
        &mut self,
        judge: Judge,
        time: f64,
        sighting: Sighting,
        is_steady: bool,
    ) -> Option<Sighting> {
        match &sighting.look {
            Some(look) if self.knows(judge, &look.face) => self.confirm(judge, time, sighting),
            Some(look) if self.holds(judge, time, &look.face, is_steady) => {
                self.take(time, sighting)
            }
            None if is_steady && time - self.matched < HOLD_MILLISECONDS => {
                self.take(time, sighting)
            }
            _ => return Some(sighting),
        }
        None
    }

    /// Takes a face whose look it [`knows`](Self::knows).
    pub fn confirm(&mut self, judge: Judge, time: f64, sighting: Sighting) {
        self.matched = time;
        if let Some(Look { face, .. }) = &sighting.look {
            let is_clear = is_clear(judge, face);
            if is_clear && !self.is_pool_clear {
                self.empty_pool(true);
            }
            if is_clear == self.is_pool_clear {
                let view = face.descriptor.to_vec();
                self.pool.retain(|earlier| earlier.distance(&view) >= SAME_VIEW);
                self.looks = self.looks.saturating_add(1);
                self.pool.push_front(face.descriptor.clone());
                self.pool.truncate(POOLED);
            }
        }
        self.take(time, sighting);
    }

    /// Whether a look is of a clear face that is nothing like this visitor's.
    pub fn is_plainly_not(&self, judge: Judge, face: &DescribedFace) -> bool {
        self.is_pool_clear && is_clear(judge, face) && !self.knows(judge.at(|_| LENIENT_RATE), face)
    }

    /// Takes a face at its place that nobody knows, and shows no name on it. Gives it back once it is
    /// surely somebody else's.
    pub fn doubt(&mut self, judge: Judge, time: f64, sighting: Sighting) -> Option<Sighting> {
        let look = sighting.look.as_ref();
        let is_other = look.is_some_and(|look| self.is_plainly_not(judge, &look.face));
        let in_a_row = if is_other { self.doubt.unwrap_or(0) + 1 } else { 0 };
        if in_a_row >= STRANGER_LOOKS {
            return Some(sighting);
        }
        if self.person.is_none() && !is_other {
            // With no name at stake the visit goes on, but looks of two people must not be pooled.
            self.start_afresh(judge, time, sighting);
        } else {
            self.identity = unsure(judge, look);
            (self.face, self.is_in_view, self.doubt) = (sighting.face, true, Some(in_a_row));
        }
        None
    }

    /// Brings the identity up to date with this frame's look, and gives a person that a search found.
    pub fn search<'a>(&mut self, judge: Judge<'a>, time: f64) -> Option<&'a Person> {
        let (look, ..) = self.last.as_ref().filter(|(_, then, _)| *then == time)?;
        let pooled: Vec<_> = self.pool.iter().collect();
        if self.person.is_some() {
            self.identity = Identity { pick: look.pick.clone(), ..judge.search(&pooled, 1.0) };
            return None;
        }
        if self.looks < FIRST_LOOKS {
            self.identity = unsure(judge, Some(look));
            return None;
        }
        let mean = Descriptor::new(&Descriptor::mean(pooled.iter().copied())).ok()?;
        let share = self.tries.spend(time, &mean, self.is_pool_clear)?;
        self.identity = Identity { pick: look.pick.clone(), ..judge.search(&pooled, share) };
        judge.gallery().person(self.identity.name.as_ref()?).ok()
    }

    /// Keeps a name that a search found from the track, since another face in view has it.
    pub fn refuse_name(&mut self) {
        (self.identity.name, self.identity.reason) = (None, Some(Reason::SeenTwice));
        self.tries.allow_repeat();
    }

    /// Follows a change to the gallery: a rename, or the person's being forgotten.
    pub fn catch_up(&mut self, judge: Judge) {
        if let Some((id, _)) = self.person.take() {
            let person = judge.gallery().people().iter().find(|person| person.id == id);
            self.person = person.map(|person| (id, person.name.clone()));
        }
        (self.identity, self.last) = (unsure(judge, None), None);
        self.tries.allow_repeat();
    }

    /// As it is seen now.
    pub fn track(&self) -> Track {
        let mut track = self.parting();
        if self.doubt.is_some() {
            (track.identity.name, track.identity.reason) = (None, Some(Reason::Unsure));
        }
        track
    }

    /// With the name that the visit had, whatever was seen last.
    pub fn parting(&self) -> Track {
        let mut identity = self.identity.clone();
        if let Some((_, name)) = &self.person {
            (identity.name, identity.reason) = (Some(name.clone()), None);
        }
        Track { id: self.id, face: self.face.clone(), identity }
    }

    /// Whether a name holds through a look that does not match: a turn, say, or a wide grin.
    fn holds(&self, judge: Judge, time: f64, face: &DescribedFace, is_steady: bool) -> bool {
        let follows_last = || {
            let last = self.last.as_ref().map(|(look, ..)| &look.face.descriptor);
            last.is_some_and(|last| judge.is_like(face, &[last]))
        };
        self.person.is_some()
            && time - self.matched < HOLD_MILLISECONDS
            && !self.is_plainly_not(judge, face)
            && (is_steady || follows_last())
    }

    fn start_afresh(&mut self, judge: Judge, time: f64, sighting: Sighting) {
        self.empty_pool(false);
        self.confirm(judge, time, sighting);
    }

    fn empty_pool(&mut self, for_clear_looks: bool) {
        (self.pool, self.looks, self.is_pool_clear) = (VecDeque::new(), 0, for_clear_looks);
    }

    fn take(&mut self, time: f64, Sighting { face, thumbnail, look }: Sighting) {
        if let Some(look) = look {
            self.last = Some((look, time, thumbnail.clone()));
        }
        (self.face, self.thumbnail) = (face, thumbnail);
        (self.is_in_view, self.seen, self.doubt) = (true, time, None);
    }

    fn pooled(&self) -> Vec<&Descriptor> {
        self.pool.iter().collect()
    }

    fn enrolled<'a>(&self, judge: Judge<'a>) -> Option<&'a Person> {
        judge.gallery().person(&self.person.as_ref()?.1).ok()
    }
}

fn samples(person: &Person) -> Vec<&Descriptor> {
    person.descriptors().collect()
}

/// The nearest people to a look, with no decision.
fn unsure(judge: Judge, look: Option<&Look>) -> Identity {
    let found = judge.search(&Vec::from_iter(look.map(|look| &look.face.descriptor)), 1.0);
    Identity { name: None, reason: Some(Reason::Unsure), ..found }
}
