//! Face detection and recognition that runs wholly on the user's device.
//!
//! This is the core of the npm package `ownface`, and a plain Rust library. It makes no network
//! request. You choose a false match rate, and a stranger gets no name.
//!
//! ```no_run
//! use ownface::{Recognizer, image::decode};
//!
//! let mut faces = Recognizer::from_folder("assets", Default::default())?;
//! faces.enroll("Ada", [&decode(&std::fs::read("ada.jpg")?)?])?;
//! let selfie = decode(&std::fs::read("selfie.jpg")?)?;
//! println!("{}", faces.verify("Ada", &selfie)?.is_match);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Two halves
//!
//! A [`Recognizer`] is a [`Pipeline`], which turns pixels into [`DescribedFace`]s, and a [`Gallery`],
//! which decides about those. A pipeline's clones share its weights, so each thread can have one:
//!
//! ```no_run
//! # let mut faces = ownface::Recognizer::from_folder("assets", Default::default())?;
//! # let photo = ownface::image::decode(&[])?;
//! let mut pipeline = faces.pipeline().clone();
//! let found = std::thread::spawn(move || pipeline.describe(&photo)).join().unwrap()?;
//! for (_, face) in &found {
//!     println!("{}: {}", face.to_template()?, faces.gallery().verify("Ada", face)?.is_match);
//! }
//! # Ok::<(), ownface::Error>(())
//! ```
//!
//! # Model files
//!
//! The crate holds no model. [`Recognizer::from_folder`] reads them from a copy of the npm package's
//! `dist/assets`, which `npm run build` also writes in a clone. [`classic`] needs none. By default it
//! reads these:
//!
//! | File | What it is |
//! |---|---|
//! | `blazeface-short.tflite`, `blazeface-full.tflite` | Google's BlazeFace detectors (Apache-2.0) |
//! | `face-mesh.tflite` | Google's Face Mesh (Apache-2.0) |
//! | `compact.bin`, `compact.curve` | The default network, and its thresholds |
//!
//! To build them into a program, see [`recognizer::Setup`] and [`Recognizer::new`].
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Enrol, verify and identify in whole photos | [`Recognizer`] |
//! | Choose a face, or a rate for one call | [`Subject`] |
//! | Name the people in a video, or guide an enrolment | [`Recognizer::watch`], [`Recognizer::guide`] |
//! | Rename, merge and forget people | [`Gallery`] |
//! | Save people and load them again, unencrypted | [`Gallery::save`], [`Recognizer::reopen`] |
//! | Use another method, or a network from an ONNX file | [`RecognizerOptions`] |
//! | Run one stage alone | [`image`], [`locate`], [`describe`], [`gallery`], in that order |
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
pub mod pipeline;
mod progress;
pub mod recognizer;
pub mod self_check;
mod terms;
pub mod unlock;
pub mod video;

pub use describe::DescribedFace;
pub use error::{Clash, Error, Result};
pub use gallery::Gallery;
pub use image::Image;
pub use pipeline::{FaceChoice, Pipeline};
pub use progress::{OnProgress, Progress, quiet};
pub use recognizer::{Recognizer, RecognizerOptions, Subject};

/// `#[test]` that also runs in WebAssembly, where the kernels compile to other instructions.
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use core::prelude::v1::test as portable_test;
#[cfg(all(test, target_arch = "wasm32"))]
pub(crate) use wasm_bindgen_test::wasm_bindgen_test as portable_test;
