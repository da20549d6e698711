//! The wrapping of everything that is saved: magic number, format version, body, checksum.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};

/// One kind of saved file: 8 magic bytes, a little-endian `u16` version, a postcard body, and a
/// little-endian CRC-32 of all that comes before it.
pub struct Envelope {
    pub magic: &'static [u8; 8],
    /// The version that is written. Every earlier one is read.
    pub version: u16,
    /// What the file is called in messages.
    pub noun: &'static str,
    pub error: fn(String) -> Error,
}

impl Envelope {
    pub fn seal(&self, body: &impl Serialize) -> Result<Vec<u8>> {
        let header = [&self.magic[..], &self.version.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(body, header).map_err(|error| self.damaged(error))?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads a kind of file that has had only one version.
    pub fn open<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T> {
        self.parse(self.unwrap(bytes)?.1)
    }

    /// The file's version and its body.
    pub fn unwrap<'a>(&self, bytes: &'a [u8]) -> Result<(u16, &'a [u8])> {
        let Self { noun, version: known, .. } = self;
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            let length = bytes.len();
            let message = format!(
                "These {length} bytes are not an ownface {noun}. Pass one as ownface made it."
            );
            return Err((self.error)(message));
        };
        let cut_short = || self.damaged("it is cut short");
        let (&version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (body, &checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(checksum) {
            return Err(self.damaged("it is cut short or altered"));
        }
        let version = u16::from_le_bytes(version);
        if !(1..=*known).contains(&version) {
            let message = format!(
                "The {noun} has format version {version}, and this release reads up to version {known}. Upgrade ownface."
            );
            return Err((self.error)(message));
        }
        Ok((version, body))
    }

    pub fn parse<'a, T: Deserialize<'a>>(&self, body: &'a [u8]) -> Result<T> {
        postcard::from_bytes(body).map_err(|_| self.damaged("its contents make no sense"))
    }

    pub fn damaged(&self, reason: impl std::fmt::Display) -> Error {
        (self.error)(format!(
            "The {} is damaged: {reason}. Restore it from a copy, or make it again.",
            self.noun
        ))
    }
}
