//! Renaming, merging and removing.

use serde::Deserialize;

use super::person::{check_data, check_name};
use super::{Change, Gallery, Id, Person};
use crate::error::{Result, ensure};

/// An edit as a value, for [`Gallery::plan`]. Each is also a method of the gallery.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    /// The name, and the new name.
    Rename(String, String),
    /// The person who stays, and the one whose samples they get.
    Merge(String, String),
    /// The name, and their new data.
    SetData(String, #[cfg_attr(feature = "wasm", tsify(type = "string | null"))] Option<String>),
    /// The sample's id.
    RemoveSample(String),
    /// The name.
    Forget(String),
}

impl Gallery {
    /// Gives a person a name that nobody has. Their id and their place stay.
    pub fn rename(&mut self, name: &str, new_name: &str) -> Result<()> {
        self.edit(Edit::Rename(name.into(), new_name.into())).map(drop)
    }

    /// Gives `into` the samples of `from`, and their data if `into` has none. `from` is then gone.
    pub fn merge(&mut self, into: &str, from: &str) -> Result<()> {
        self.edit(Edit::Merge(into.into(), from.into())).map(drop)
    }

    /// Replaces what the app keeps about a person.
    pub fn set_data(&mut self, name: &str, data: Option<&str>) -> Result<()> {
        self.edit(Edit::SetData(name.into(), data.map(String::from))).map(drop)
    }

    /// Removes a sample, and says whether there was one. A person goes with their last sample.
    pub fn remove_sample(&mut self, id: Id) -> bool {
        self.edit(Edit::RemoveSample(id.to_string())) == Ok(true)
    }

    /// Removes a person, and says whether there was one of that name.
    pub fn forget(&mut self, name: &str) -> bool {
        self.edit(Edit::Forget(name.into())) == Ok(true)
    }

    fn edit(&mut self, edit: Edit) -> Result<bool> {
        let change = self.plan(edit)?;
        let changes = !change.is_empty();
        self.apply(change);
        Ok(changes)
    }

    /// What an edit would change.
    pub fn plan(&self, edit: Edit) -> Result<Change> {
        match edit {
            Edit::Rename(name, new_name) => {
                let person = self.person(&name)?;
                check_name(&new_name)?;
                ensure!(
                    new_name == name || self.find(&new_name).is_none(),
                    BadOption,
                    "Somebody is enrolled as {new_name:?} already. Choose another name or, if the two are one person, `merge` them."
                );
                self.plan_replacing(&[&name], Some(Person { name: new_name, ..person.clone() }))
            }
            Edit::Merge(into, from) => {
                let (kept, other) = (self.person(&into)?, self.person(&from)?);
                ensure!(
                    into != from,
                    BadOption,
                    "{into:?} cannot be merged with themselves. Give two names."
                );
                let mut person = kept.clone();
                let new = other.samples.iter().filter(|sample| !kept.has(&sample.descriptor));
                person.samples.extend(new.cloned());
                person.data = person.data.or_else(|| other.data.clone());
                self.plan_replacing(&[&into, &from], Some(person))
            }
            Edit::SetData(name, data) => {
                check_data(data.as_deref())?;
                self.plan_replacing(&[&name], Some(Person { data, ..self.person(&name)?.clone() }))
            }
            Edit::RemoveSample(id) => {
                let id: Id = id.parse()?;
                let has_it = |person: &&Person| person.samples.iter().any(|sample| sample.id == id);
                let Some(owner) = self.people.iter().find(has_it) else {
                    return Ok(Change::default());
                };
                let mut person = owner.clone();
                person.samples.retain(|sample| sample.id != id);
                self.plan_replacing(&[&owner.name], Some(person))
            }
            Edit::Forget(name) if self.find(&name).is_some() => self.plan_replacing(&[&name], None),
            Edit::Forget(_) => Ok(Change::default()),
        }
    }
}
