//! How a preset knows that a file holds its network.

use super::probe;
use crate::error::{Result, ensure};

pub(crate) enum Origin {
    /// Trained in `train/`. The file ends in its id, a space, and the CRC-32 of all that comes before
    /// those eight hexadecimal digits.
    Ours,
    /// Comes as many files, and is known by how onnxruntime's embedding of the probe's face begins,
    /// scaled to fill a byte.
    Theirs { answer: [i8; 64], file: Option<PublishedFile> },
}

/// A file that needs no probe, and in which one changed bit shows.
#[derive(Clone, Copy)]
pub(crate) struct PublishedFile {
    pub length: usize,
    /// XXH3, 128 bits.
    pub hash: u128,
}

impl Origin {
    /// Whether the file is surely the network's. Refuses one that is a damaged copy of it.
    pub(super) fn knows(&self, onnx: &[u8], hash: u128, id: &str) -> Result<bool> {
        match self {
            Self::Ours => {
                let checksum = crc32fast::hash(&onnx[..onnx.len().saturating_sub(8)]);
                ensure!(
                    onnx.ends_with(format!("{id} {checksum:08x}").as_bytes()),
                    BadModel,
                    "The model is damaged or cut short, or is not {id}."
                );
                Ok(true)
            }
            Self::Theirs { file, .. } => {
                let published = file.filter(|file| file.length == onnx.len());
                ensure!(
                    published.is_none_or(|file| file.hash == hash),
                    BadModel,
                    "The model is damaged: it has the length of the published file, but other content."
                );
                Ok(published.is_some())
            }
        }
    }

    /// Whether this is the network's embedding of the probe's face.
    pub(super) fn gives(&self, embedding: &[f32]) -> bool {
        matches!(self, Self::Theirs { answer, .. } if probe::agrees(embedding, answer))
    }
}
