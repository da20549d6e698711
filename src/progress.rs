//! Progress reports from long calls.

use crate::Result;
use serde::Serialize;

/// How far a long call has come: `done` of `total` steps of its present `stage`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Progress {
    /// What is being done, such as `features` or `pca`.
    pub stage: &'static str,
    /// The steps finished.
    pub done: usize,
    /// The steps in this stage.
    pub total: usize,
}

/// Receives progress. Returning an error, such as [`Cancelled`](crate::Error::Cancelled), stops the call.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> Result<()>;

/// Ignores progress: pass `&mut quiet`.
pub fn quiet(_: Progress) -> Result<()> {
    Ok(())
}
