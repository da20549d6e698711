//! Validated pixels, decoding, resampling and lighting.

mod container;
mod decode;
mod geometry;
mod header;
mod jpeg;
mod lighting;
mod pixels;
mod plane;
mod reduce;
mod shrink;
mod turn;
mod warp;

pub use decode::{decode, decode_if_known, decode_within};
pub use geometry::{Point, Similarity};
pub use header::{Format, MAX_FILE_BYTES, check_file_length, inspect};
pub use lighting::Lighting;
pub use pixels::{Image, MAX_PIXELS, MAX_SIDE};
pub use plane::{Plane, Size};
pub use shrink::{Shrunk, shrink, shrink_factor};
pub use warp::{Border, Window};
