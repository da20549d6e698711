//! The textbook methods on cropped faces: Eigenfaces, Fisherfaces, LBPH and HOG.
//!
//! All are one chain: grey, resize, lighting, features, an optional subspace, nearest neighbour.
//!
//! ```
//! use ownface::classic::{Method, Model, Options, Samples};
//! use ownface::{Image, quiet};
//!
//! let stripes = |period| Image::new((0..40 * 40).map(|i| (i % period * 20) as u8).collect(), 40, 40);
//! let mut samples = Samples::default();
//! samples.push("narrow", &stripes(3)?)?;
//! samples.push("wide", &stripes(10)?)?;
//! let model = Model::train(Method::Lbph, &samples, &Options::default(), &mut quiet)?;
//! assert_eq!(model.nearest(&stripes(10)?, 1)?[0].label, "wide");
//! # Ok::<(), ownface::Error>(())
//! ```

mod extractor;
mod model;
mod options;
mod pictures;
mod recipe;
mod room;
mod samples;
mod saved;
mod shapes;
mod subspace;
mod training;

pub use extractor::Extractor;
pub use model::{Match, Model};
pub use options::{Features, Method, Options, Preset};
pub use recipe::{Extraction, LbpSettings, Levels, Recipe, Reduction};
pub use samples::{MAX_SAMPLES, Samples};
pub use shapes::{Fitting, Misfit};
pub use subspace::Subspace;
pub use training::FeatureSource;

#[cfg(test)]
mod tests;
