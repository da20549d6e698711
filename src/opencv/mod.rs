//! The model files of OpenCV's `face` module, in YAML and XML, as [`classic`](crate::classic) models.

mod export;
mod file;
mod import;
mod node;
mod writer;
mod xml;
mod yaml;

pub use export::{WriteOptions, write};
pub use import::{Imported, MAX_FILE_BYTES, ReadOptions, check_length, read};
pub use writer::Format;

#[cfg(test)]
mod tests;
