//! Every change to a gallery is planned first, which may fail, and then applied, which cannot.
//! Between the two, a caller can write it to disk.

use super::{Gallery, Person};
use crate::error::{Result, ensure};

/// The most descriptor values in a gallery, counting at least 256 a sample: 500,000 samples.
const MAX_VALUES: usize = 128_000_000;
const MAX_SAMPLES_EACH: usize = 10_000;
/// The most samples that Eigenfaces and Fisherfaces are trained on.
const MAX_TRAINED: usize = 50_000;
/// The most bytes of pictures and data: 13,000 pictures.
const MAX_BULK: usize = 500_000_000;

/// A change that the gallery which planned it can take, as long as no other comes between.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use = "a change does nothing until it is applied"]
pub struct Change {
    /// The names that go.
    pub(super) replaced: Vec<String>,
    /// With names that go, at most one person, who takes the place of the first. Otherwise people to
    /// add, and new samples for those whose names are enrolled.
    pub(super) people: Vec<Person>,
}

impl Change {
    /// The names whose saved records it makes obsolete. A new record takes the place of the first.
    pub fn replaced(&self) -> &[String] {
        &self.replaced
    }

    /// Whether it would leave the gallery as it is.
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.people.is_empty()
    }
}

impl Gallery {
    /// Plans to add people who have sound names and descriptors, less the samples that are here already.
    pub(super) fn plan_adding(&self, mut people: Vec<Person>) -> Result<Change> {
        for person in &mut people {
            check_count(&person.name, person.samples.len())?;
            let known = self.find(&person.name);
            person.id = known.map_or(person.id, |known| known.id);
            // A repeat would count as more evidence than it is.
            let mut place = 0;
            while let Some(sample) = person.samples.get(place) {
                let mut earlier = person.samples[..place].iter();
                if known.is_some_and(|known| known.has(&sample.descriptor))
                    || earlier.any(|other| other.descriptor == sample.descriptor)
                {
                    person.samples.remove(place);
                } else {
                    place += 1;
                }
            }
            check_count(&person.name, known.map_or(0, |known| known.samples.len()) + place)?;
        }
        people.retain(|person| !person.samples.is_empty());
        self.within_limits(Change { replaced: Vec::new(), people })
    }

    /// Plans for `person` to take the place of the people with these names.
    pub(super) fn plan_replacing(&self, names: &[&str], person: Option<Person>) -> Result<Change> {
        let people = Vec::from_iter(person.filter(|person| !person.samples.is_empty()));
        people.iter().try_for_each(|person| check_count(&person.name, person.samples.len()))?;
        self.within_limits(Change {
            replaced: names.iter().map(|&name| name.into()).collect(),
            people,
        })
    }

    fn within_limits(&self, change: Change) -> Result<Change> {
        let after = |now: usize, size: fn(&Person) -> usize| {
            let leaving = change.replaced.iter().filter_map(|name| self.find(name));
            now + change.people.iter().map(size).sum::<usize>() - leaving.map(size).sum::<usize>()
        };
        let (samples, bulk) =
            (after(self.samples, |person| person.samples.len()), after(self.bulk, Person::bulk));
        let most = MAX_VALUES / self.header.length.max(256);
        let most = if self.header.method.is_trained() { most.min(MAX_TRAINED) } else { most };
        ensure!(
            samples <= most,
            TooLarge,
            "The gallery would have {samples} samples, over this method's limit of {most}. Forget some, or use several galleries."
        );
        ensure!(
            bulk <= MAX_BULK,
            TooLarge,
            "The gallery would hold {bulk} bytes of pictures and data, over the limit of {MAX_BULK}. Remove some samples, or use several galleries."
        );
        Ok(change)
    }

    /// Makes a change that was just planned.
    pub fn apply(&mut self, Change { replaced, mut people }: Change) {
        self.revision += 1;
        for name in replaced {
            let Some(place) = self.places.remove(&name) else { continue };
            self.samples -= self.people[place].samples.len();
            self.bulk -= self.people[place].bulk();
            if let Some(person) = people.pop() {
                self.places.insert(person.name.clone(), place);
                self.people[place] = person;
                self.count_in(place);
            } else {
                self.people.remove(place);
                self.index.rows.remove(place);
                self.places.values_mut().for_each(|other| *other -= usize::from(*other > place));
            }
        }
        self.people.reserve(people.len());
        self.places.reserve(people.len());
        self.index.rows.reserve(people.len());
        for mut person in people {
            let place = *self.places.entry(person.name.clone()).or_insert(self.people.len());
            if let Some(known) = self.people.get_mut(place) {
                self.samples -= known.samples.len();
                self.bulk -= known.bulk();
                known.samples.append(&mut person.samples);
                known.data = known.data.take().or(person.data);
            } else {
                self.people.push(person);
            }
            self.count_in(place);
        }
    }

    fn count_in(&mut self, place: usize) {
        let person = &self.people[place];
        self.samples += person.samples.len();
        self.bulk += person.bulk();
        self.index.set(place, person.mean());
    }
}

pub(super) fn check_count(name: &str, samples: usize) -> Result<()> {
    ensure!(
        samples <= MAX_SAMPLES_EACH,
        TooLarge,
        "{name:?} would have {samples} samples, over the limit of {MAX_SAMPLES_EACH}. Five to ten good ones are enough."
    );
    Ok(())
}
