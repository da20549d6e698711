//! The wrapping of everything that is saved: magic number, format version, body, checksum.

use crate::error::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};

/// One kind of saved file: 8 magic bytes, a little-endian `u16` version, a postcard body, and a
/// little-endian CRC-32 of all that comes before it.
pub struct Envelope {
    pub magic: &'static [u8; 8],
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

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let Self { noun, version: known, .. } = self;
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            let length = bytes.len();
            let message = format!(
                "These {length} bytes are not an ownface {noun}. Pass the bytes that `save` returned."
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
        if version != *known {
            let message = format!(
                "The {noun} has format version {version}, and this release reads version {known}. Upgrade ownface."
            );
            return Err((self.error)(message));
        }
        postcard::from_bytes(body).map_err(|_| self.damaged("its contents make no sense"))
    }

    pub fn damaged(&self, reason: impl std::fmt::Display) -> Error {
        (self.error)(format!(
            "The {} is damaged: {reason}. Restore it from a copy, or make it again.",
            self.noun
        ))
    }
}
