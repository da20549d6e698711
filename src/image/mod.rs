//! Validated pixels, decoding, resampling and lighting.

mod pixels;

pub use pixels::{Image, MAX_PIXELS};
