//! Takes in the people of a saved gallery, and never joins two people silently.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::person::check_name;
use super::{Change, Gallery, Id, Person, Sample, SavedGallery};
use crate::error::{Clash, Error, Result, ensure};
use crate::terms::KEEP_PICTURES;

/// Two people of one name are joined if they are nearer than all but this share of strangers.
const NAMESAKE_RATE: f64 = 0.01;

/// How to settle the clashes of an import.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportOptions {
    /// Names in the file, each with the name to import that person under. That name is then taken to
    /// be right, even if somebody here has it.
    pub rename: Vec<(String, String)>,
    /// Takes every name to be right.
    pub force: bool,
}

impl Gallery {
    /// Adds people whom this model described, all or none. Samples that are here already are skipped.
    pub fn import(&mut self, saved: SavedGallery, options: &ImportOptions) -> Result<()> {
        self.plan_import(saved, options).map(|change| self.apply(change))
    }

    /// What [`import`](Self::import) would change.
    pub fn plan_import(&self, saved: SavedGallery, options: &ImportOptions) -> Result<Change> {
        let mut people = self.adopt(saved)?;
        people.iter_mut().flat_map(|person| &mut person.samples).for_each(|sample| {
            sample.picture = sample.picture.take().filter(|_| self.header.keeps_pictures);
        });
        let settled = self.give_names(&mut people, &options.rename)?;
        if !options.force {
            let unsettled = people.iter().zip(settled).filter(|(_, is_settled)| !is_settled);
            let clashes: Vec<_> =
                unsettled.filter_map(|(person, _)| self.clash(person, people.len())).collect();
            if !clashes.is_empty() {
                return Err(Error::Clashes(clashes));
            }
        }
        let mut change = self.plan_adding(people)?;
        self.keep_ids_unique(&mut change.people)?;
        Ok(change)
    }

    /// Adds what this gallery saved, or a record of its changes. Names are taken to be right.
    pub fn restore(&mut self, saved: SavedGallery) -> Result<()> {
        self.plan_adding(self.adopt(saved)?).map(|change| self.apply(change))
    }

    /// The people of a file, if their descriptors are this model's, with the thumbnails that it needs.
    fn adopt(&self, SavedGallery { header, mut people }: SavedGallery) -> Result<Vec<Person>> {
        let ours = &self.header;
        ensure!(
            (&header.model, header.length) == (&ours.model, ours.length),
            BadGallery,
            "The gallery was made by the model {:?}, and cannot be used by {:?}. Open it with no `method`, and with its own `model` if it had one; or enrol everyone again. A gallery made with {KEEP_PICTURES} can be imported by any model.",
            header.model,
            ours.model
        );
        for sample in people.iter_mut().flat_map(|person| &mut person.samples) {
            if ours.method.is_trained() && sample.thumbnail.is_none() {
                sample.thumbnail = sample.picture.as_ref().map(Sample::thumbnail_of).transpose()?;
                ensure!(
                    sample.thumbnail.is_some() || header.method.is_trained(),
                    BadGallery,
                    "Eigenfaces and Fisherfaces are trained on pictures, and this gallery kept none. Open it with no `method`, or enrol everyone again."
                );
            }
        }
        Ok(people)
    }

    /// Gives people the names that were asked for, or else those that their ids have here. Says of
    /// each whether that settles who they are.
    fn give_names(&self, people: &mut [Person], rename: &[(String, String)]) -> Result<Vec<bool>> {
        if rename.is_empty() && self.people.is_empty() {
            return Ok(vec![true; people.len()]);
        }
        let mut asked: HashMap<&str, &str> =
            rename.iter().map(|(from, to)| (&**from, &**to)).collect();
        let by_id: HashMap<Id, &str> = self.people.iter().map(|one| (one.id, &*one.name)).collect();
        let mut settled = Vec::new();
        for person in &mut *people {
            let name = asked.remove(&*person.name).or(by_id.get(&person.id).copied());
            settled.push(name.is_some());
            if let Some(name) = name {
                check_name(name)?;
                person.name = name.into();
            }
        }
        if let Some(name) = asked.keys().min() {
            let message =
                format!("The file has nobody called {name:?} to rename. Check the spelling.");
            return Err(Error::BadOption(message));
        }
        let mut names = HashSet::new();
        if let Some(Person { name, .. }) = people.iter().find(|person| !names.insert(&person.name))
        {
            let message = format!(
                "Two of the file's people would be {name:?} here. Give one of them another name with `rename`."
            );
            return Err(Error::BadOption(message));
        }
        Ok(settled)
    }

    fn clash(&self, person: &Person, arriving: usize) -> Option<Clash> {
        let (judge, name) = (self.judge(None).ok(), person.name.clone());
        if let Some(known) = self.find(&name) {
            let is_near = || {
                let sides = [person, known].map(|one| self.rules.person(one));
                self.rules.compare(&sides[0], &sides[1], NAMESAKE_RATE).is_match
            };
            let is_same = person.descriptors().any(|descriptor| known.has(descriptor)) || is_near();
            return (!is_same).then_some(Clash { name, enrolled_as: None });
        }
        let search = judge?.among(self.people.len() as f64 * arriving as f64);
        let other = search.namesake(&name, &person.descriptors().collect::<Vec<_>>())?;
        Some(Clash { name, enrolled_as: Some(other.name.clone()) })
    }

    /// A file that is imported again under other names brings ids that are taken.
    fn keep_ids_unique(&self, people: &mut [Person]) -> Result<()> {
        let samples = self.people.iter().flat_map(|person| &person.samples).map(|sample| sample.id);
        let taken: HashSet<Id> =
            self.people.iter().map(|person| person.id).chain(samples).collect();
        for Person { id, name, samples, .. } in people {
            let own = self.find(name).is_none().then_some(id);
            for id in own.into_iter().chain(samples.iter_mut().map(|sample| &mut sample.id)) {
                if taken.contains(id) {
                    *id = Id::random()?;
                }
            }
        }
        Ok(())
    }
}
