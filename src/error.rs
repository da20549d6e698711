//! The one error type. Its codes are stable; its messages give the value, the limit and the fix.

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
    /// No face where one is needed.
    #[error("{0}")]
    NoFace(String),
    /// Several faces where one is needed.
    #[error("{0}")]
    MultipleFaces(String),
    /// A name that nobody is enrolled under.
    #[error("{0}")]
    UnknownName(String),
    /// The caller stopped the work through its progress callback.
    #[error("The call was cancelled.")]
    Cancelled,
}

impl Error {
    /// A stable name for the kind of failure, such as `no-face`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadImage(_) => "bad-image",
            Self::TooLarge(_) => "too-large",
            Self::BadOption(_) => "bad-option",
            Self::BadSamples(_) => "bad-samples",
            Self::BadModel(_) => "bad-model",
            Self::BadGallery(_) => "bad-gallery",
            Self::NoFace(_) => "no-face",
            Self::MultipleFaces(_) => "multiple-faces",
            Self::UnknownName(_) => "unknown-name",
            Self::Cancelled => "cancelled",
        }
    }

    /// Puts what the error is about in front of its message: "Sample 3: The image is…".
    pub fn about(mut self, subject: &str) -> Self {
        if let Self::BadImage(message)
        | Self::TooLarge(message)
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
