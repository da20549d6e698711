//! Format 2.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::{METHODS, SavedGallery};
use crate::Image;
use crate::describe::{Descriptor, SavedQuality};
use crate::gallery::{Header, Id, Person, Sample};

#[derive(Serialize, Deserialize)]
pub struct File<'a> {
    model: &'a str,
    length: usize,
    method: usize,
    classifier: &'a Bytes,
    keeps_pictures: bool,
    people: Vec<WirePerson<'a>>,
}

#[derive(Serialize, Deserialize)]
struct WirePerson<'a> {
    id: [u8; 8],
    name: &'a str,
    data: Option<&'a str>,
    samples: Vec<WireSample<'a>>,
}

#[derive(Serialize, Deserialize)]
struct WireSample<'a> {
    id: [u8; 8],
    #[serde(borrow, with = "serde_bytes")]
    descriptor: Cow<'a, [u8]>,
    quality: Option<SavedQuality>,
    picture: Option<WireImage<'a>>,
    thumbnail: Option<WireImage<'a>>,
}

/// The levels, the width and the height.
type WireImage<'a> = (&'a Bytes, usize, usize);

pub fn write<'a>(header: &'a Header, people: &'a [Person]) -> File<'a> {
    let image = |image: &'a Image| (Bytes::new(image.data()), image.width(), image.height());
    let sample = |sample: &'a Sample| WireSample {
        id: sample.id.0.to_le_bytes(),
        descriptor: sample.descriptor.to_bytes().into(),
        quality: sample.quality.as_ref().map(Into::into),
        picture: sample.picture.as_ref().map(image),
        thumbnail: sample.thumbnail.as_ref().map(image),
    };
    let person = |person: &'a Person| WirePerson {
        id: person.id.0.to_le_bytes(),
        name: &person.name,
        data: person.data.as_deref(),
        samples: person.samples.iter().map(sample).collect(),
    };
    File {
        model: &header.model,
        length: header.length,
        method: METHODS.iter().take_while(|&&method| method != header.method).count(),
        classifier: Bytes::new(&header.classifier),
        keeps_pictures: header.keeps_pictures,
        people: people.iter().map(person).collect(),
    }
}

pub fn read(file: File) -> Option<SavedGallery> {
    let image = |image: Option<WireImage>| {
        image
            .map(|(levels, width, height)| Image::new(levels.to_vec(), width, height))
            .transpose()
            .ok()
    };
    let sample = |sample: WireSample| {
        Some(Sample {
            id: Id(u64::from_le_bytes(sample.id)),
            descriptor: Descriptor::from_bytes(&sample.descriptor)?,
            quality: sample.quality.map(Into::into),
            picture: image(sample.picture)?,
            thumbnail: image(sample.thumbnail)?,
        })
    };
    let person = |person: WirePerson| {
        // Collecting would leave room for four samples, which most people of a large gallery lack.
        let mut samples = Vec::with_capacity(person.samples.len());
        for wire in person.samples {
            samples.push(sample(wire)?);
        }
        let (id, data) = (Id(u64::from_le_bytes(person.id)), person.data.map(String::from));
        Some(Person { id, name: person.name.into(), data, samples })
    };
    let header = Header {
        keeps_pictures: file.keeps_pictures,
        classifier: file.classifier.to_vec(),
        ..Header::new(file.model, file.length, *METHODS.get(file.method)?)
    };
    Some(SavedGallery {
        header,
        people: file.people.into_iter().map(person).collect::<Option<_>>()?,
    })
}
