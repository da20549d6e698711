//! A person and their samples.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::Image;
use crate::describe::Descriptor;
use crate::error::{Error, Result, ensure};
use crate::locate::Quality;

const MAX_NAME_BYTES: usize = 1_000;
const MAX_DATA_BYTES: usize = 100_000;

/// Names a person or a sample for good. As text it is 16 hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub(super) u64);

impl Id {
    pub(crate) fn random() -> Result<Self> {
        let failed =
            |error| Error::BadOption(format!("The system gives no random numbers ({error})."));
        getrandom::u64().map(Self).map_err(failed)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16);
        let message = || "That is no id. Pass the `id` of one of a person's `samples`.".into();
        number.map(Self).ok_or_else(|| Error::BadOption(message()))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One enrolled face.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// It outlives a rename and a merge.
    pub id: Id,
    /// What is compared.
    pub descriptor: Descriptor,
    /// Unknown for a sample from a gallery of format 1.
    pub quality: Option<Quality>,
    /// The aligned 112x112 crop, if pictures are kept.
    pub picture: Option<Image>,
    /// A small grey crop, under the methods that are trained on the gallery.
    pub(crate) thumbnail: Option<Image>,
}

/// A name and at least one sample.
#[derive(Debug, Clone, PartialEq)]
pub struct Person {
    /// It outlives a rename.
    pub id: Id,
    /// Compared exactly. The JavaScript API puts names in Unicode form NFC first.
    pub name: String,
    /// The app's own. The JavaScript API keeps JSON here.
    pub data: Option<String>,
    /// No two have one descriptor.
    pub samples: Vec<Sample>,
}

impl Person {
    /// The unit-length mean of the descriptors, which is what a probe is compared with.
    pub fn mean(&self) -> Vec<f32> {
        Descriptor::mean(self.descriptors())
    }

    pub(crate) fn descriptors(&self) -> impl Iterator<Item = &Descriptor> {
        self.samples.iter().map(|sample| &sample.descriptor)
    }

    pub(super) fn has(&self, descriptor: &Descriptor) -> bool {
        self.descriptors().any(|own| own == descriptor)
    }

    /// The bytes of their pictures and data.
    pub(super) fn bulk(&self) -> usize {
        let pictures = self.samples.iter().flat_map(|sample| &sample.picture);
        pictures.map(|picture| picture.data().len()).sum::<usize>()
            + self.data.as_ref().map_or(0, String::len)
    }
}

/// Refuses a name that is blank or too long.
pub(crate) fn check_name(name: &str) -> Result<()> {
    ensure!(
        !name.trim().is_empty(),
        BadOption,
        "The name {name:?} is blank. Give the person a name."
    );
    ensure!(
        name.len() <= MAX_NAME_BYTES,
        TooLarge,
        "The name has {} bytes, over the limit of {MAX_NAME_BYTES}. Use a shorter one.",
        name.len()
    );
    Ok(())
}

pub(super) fn check_data(data: Option<&str>) -> Result<()> {
    let length = data.map_or(0, str::len);
    ensure!(
        length <= MAX_DATA_BYTES,
        TooLarge,
        "The data has {length} bytes, over the limit of {MAX_DATA_BYTES} for one person. Keep it elsewhere, under the person's `id`."
    );
    Ok(())
}
