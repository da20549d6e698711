//! Face detection and recognition that runs wholly on the user's device.
//!
//! This is the core of the npm package `ownface`, and a plain Rust library. It makes no network
//! request. You choose a false match rate, and a stranger gets no name.
//!
//! ```no_run
//! use ownface::recognizer::{Query, RecognizerOptions};
//! use ownface::{Recognizer, image::decode};
//!
//! let mut faces = Recognizer::from_folder("assets", RecognizerOptions::default())?;
//! faces.enroll("Ada", &[decode(&std::fs::read("ada.jpg")?)?])?;
//! let selfie = decode(&std::fs::read("selfie.jpg")?)?;
//! println!("{}", faces.verify("Ada", &selfie, &Query::default())?.is_match);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Model files
//!
//! The crate holds no model. [`Recognizer::from_folder`] reads these four from a copy of the npm
//! package's `dist/assets`, which `npm run build` also writes in a clone. [`classic`] needs none.
//!
//! | File | What it is |
//! |---|---|
//! | `blazeface-short.tflite`, `blazeface-full.tflite` | Google's BlazeFace detectors (Apache-2.0) |
//! | `face-mesh.tflite` | Google's Face Mesh (Apache-2.0) |
//! | `fisher-lbp.bin` | The projection and thresholds of the default method |
//!
//! To build them into a program, pass their bytes to [`locate::Locator::new`] and
//! [`describe::FisherLbp::from_bytes`], and the results to [`Recognizer::new`].
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Enrol, verify and identify in whole photos | [`Recognizer`] |
//! | Save people and load them again, unencrypted | [`gallery::Gallery::save`], [`gallery::Batch::load`] |
//! | Run one stage alone | [`image`], [`locate`], [`describe`], [`gallery`], in that order |
//! | Use a deep embedding from an ONNX file | [`describe::Neural`] |
//! | Train Eigenfaces, Fisherfaces or LBPH on crops | [`classic`], and [`opencv`] for OpenCV's files |
//! | Compare methods, or calibrate thresholds | [`evaluate`] |
//!
//! Every failure is an [`Error`], with a stable code and a message that gives the fix. Names are
//! compared byte for byte, so put them in one Unicode form. The feature `wasm` is only for
//! building the npm package.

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
