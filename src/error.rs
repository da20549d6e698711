//! The one error type. Its codes are stable; its messages give the value, the limit and the fix.

use std::path::PathBuf;

use serde::Serialize;

use crate::terms::FORCE;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Pixels or a file that cannot be read as an image.
    #[error("{0}")]
    BadImage(String),
    /// Input past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// An option or argument outside its range.
    #[error("{0}")]
    BadOption(String),
    /// Samples from which no model can be made.
    #[error("{0}")]
    BadSamples(String),
    /// A model file that is damaged, or that uses something unsupported.
    #[error("{0}")]
    BadModel(String),
    /// A saved gallery that is damaged, too new, or made by another model.
    #[error("{0}")]
    BadGallery(String),
    /// A template that is damaged or too new, or a described face from another model.
    #[error("{0}")]
    BadTemplate(String),
    /// No face where one is needed.
    #[error("{0}")]
    NoFace(String),
    /// Several faces where one is needed.
    #[error("{0}")]
    MultipleFaces(String),
    /// A name that nobody is enrolled under.
    #[error("Nobody is enrolled as {name:?}. Enrol them first; `people` lists who is.")]
    UnknownName {
        /// The name that was given.
        name: String,
    },
    /// An enrolment that plainly shows more than one person.
    #[error(
        "Image {} plainly shows another person than the other samples of {name:?}, so nothing was enrolled. Leave it out or give it a name of its own; if it is the same person, {FORCE}.",
        listed(images.iter().map(usize::to_string), ", image ")
    )]
    MixedPeople {
        /// The name that was given.
        name: String,
        /// The places, among the images given, of those that do not belong with the rest.
        images: Vec<usize>,
    },
    /// An import that would join two people, or list one person twice.
    #[error(
        "Nothing was imported: {}. Settle each with the option `rename`, or set `force` to import them as they are.",
        listed(.0.iter().map(Clash::to_string), "; ")
    )]
    Clashes(Vec<Clash>),
    /// A model file that cannot be read from disk.
    #[error(
        "Cannot read {} ({kind}). The models are in dist/assets of the npm package ownface, or of a clone after `npm run build`.",
        path.display()
    )]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        kind: std::io::ErrorKind,
    },
    /// The caller stopped the work through its progress callback.
    #[error("The call was cancelled.")]
    Cancelled,
}

/// A person in an imported file who conflicts with one who is enrolled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Clash {
    /// Their name in the file.
    pub name: String,
    /// The other name that their face has here. With none, their own name is somebody else's here.
    pub enrolled_as: Option<String>,
}

impl std::fmt::Display for Clash {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.enrolled_as {
            Some(other) => write!(out, "the file's {:?} is enrolled here as {other:?}", self.name),
            None => write!(out, "the file's {:?} does not match the one here", self.name),
        }
    }
}

/// The first few, and how many more there are.
fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    const SHOWN: usize = 5;
    let more = items.len().saturating_sub(SHOWN);
    let first = items.take(SHOWN).collect::<Vec<_>>().join(separator);
    if more > 0 { format!("{first} (and {more} more)") } else { first }
}

impl Error {
    /// A stable name for the kind of failure, such as `no-face`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadImage(_) => "bad-image",
            Self::TooLarge(_) => "too-large",
            Self::BadOption(_) => "bad-option",
            Self::BadSamples(_) => "bad-samples",
            Self::BadModel(_) | Self::Io { .. } => "bad-model",
            Self::BadGallery(_) => "bad-gallery",
            Self::BadTemplate(_) => "bad-template",
            Self::NoFace(_) => "no-face",
            Self::MultipleFaces(_) => "multiple-faces",
            Self::UnknownName { .. } => "unknown-name",
            Self::MixedPeople { .. } => "mixed-people",
            Self::Clashes(_) => "clash",
            Self::Cancelled => "cancelled",
        }
    }

    /// Puts what the error is about in front of its message: "Sample 3: The image is…".
    pub fn about(mut self, subject: &str) -> Self {
        if let Self::BadImage(message)
        | Self::TooLarge(message)
        | Self::BadTemplate(message)
        | Self::NoFace(message)
        | Self::MultipleFaces(message) = &mut self
        {
            *message = format!("{subject}: {message}");
        }
        self
    }
}

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns `Error::$kind` with a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::$kind(format!($($message)+)))
    };
}

/// Returns `Error::$kind` unless the condition holds. A comparison with NaN does not hold.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::error::bail!($kind, $($message)+);
        }
    }};
}

pub(crate) use {bail, ensure};
