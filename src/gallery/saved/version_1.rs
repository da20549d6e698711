//! Format 1, which had no ids, data, quality or pictures.

use serde_bytes::Bytes;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{METHODS, SavedGallery};
use crate::Image;
use crate::describe::Descriptor;
use crate::gallery::{Header, Id, Person, Sample};

/// The model's id, the descriptor's length, the method, the classifier, and the people by name.
pub type File<'a> = (&'a str, usize, usize, Classifier, Vec<(&'a str, Vec<WireSample<'a>>)>);
/// `kind`, `k`, `kernel`, `c`, `gamma`, `trees` and `seed`.
type Classifier = (u32, u32, u32, f32, f32, u32, u32);
/// The descriptor, whether the face was blurred, and the thumbnail with its width and height.
type WireSample<'a> = (Box<[i16]>, bool, Option<(&'a Bytes, usize, usize)>);

pub fn read((model, length, method, classifier, people): File) -> Option<SavedGallery> {
    let classifier = postcard::to_stdvec(&classifier).ok()?;
    let header = Header { classifier, ..Header::new(model, length, *METHODS.get(method)?) };
    Some(SavedGallery { header, people: people.into_iter().map(person).collect::<Option<_>>()? })
}

/// Ids follow from the contents, so that every tab and every reading finds the same ones.
fn person((name, samples): (&str, Vec<WireSample>)) -> Option<Person> {
    let sample = |(steps, _, thumbnail): WireSample| {
        let id = Id(xxh3_64_with_seed(bytemuck::cast_slice(&steps), xxh3_64(name.as_bytes())));
        let image =
            |(levels, width, height): (&Bytes, _, _)| Image::new(levels.to_vec(), width, height);
        let thumbnail = thumbnail.map(image).transpose().ok()?;
        Some(Sample {
            id,
            descriptor: Descriptor::from_steps(steps)?,
            quality: None,
            picture: None,
            thumbnail,
        })
    };
    let samples: Vec<_> = samples.into_iter().map(sample).collect::<Option<_>>()?;
    Some(Person { id: Id(!samples.first()?.id.0), name: name.into(), data: None, samples })
}
