//! Face detection and recognition that runs wholly on the user's device.

pub mod classic;
pub mod classify;
pub mod describe;
mod envelope;
mod error;
pub mod evaluate;
pub mod gallery;
pub mod image;
pub mod locate;
pub mod math;
pub mod net;
pub mod opencv;
mod progress;
pub mod recognizer;
pub mod unlock;

pub use error::{Error, Result};
pub use image::Image;
pub use progress::{OnProgress, Progress, quiet};
pub use recognizer::Recognizer;

/// `#[test]` that also runs in WebAssembly, where the kernels compile to other instructions.
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use core::prelude::v1::test as portable_test;
#[cfg(all(test, target_arch = "wasm32"))]
pub(crate) use wasm_bindgen_test::wasm_bindgen_test as portable_test;
