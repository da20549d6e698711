//! A model file's constants. They stay as the file stores them and are decoded a stretch at a time,
//! so that loading never holds a large network in f32.

use std::rc::Rc;

use bytes::Bytes;
use half::f16;

use super::limits;
use crate::error::{Result, ensure};

/// How a file stores one value, always little-endian.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    F32,
    F16,
    I32,
}

impl Encoding {
    fn size(self) -> usize {
        match self {
            Self::F16 => 2,
            Self::F32 | Self::I32 => 4,
        }
    }
}

/// A row-major array of numbers. Clones share the data.
#[derive(Clone)]
pub(super) struct Constant {
    dims: Rc<[usize]>,
    bytes: Bytes,
    encoding: Encoding,
}

impl Constant {
    pub fn new(dims: &[usize], bytes: Bytes, encoding: Encoding) -> Result<Self> {
        let count = limits::count(dims, limits::WEIGHTS, "values in one constant")?;
        ensure!(
            count * encoding.size() == bytes.len(),
            BadModel,
            "a constant has the wrong length"
        );
        Ok(Self { dims: dims.into(), bytes, encoding })
    }

    pub fn dims(&self) -> &[usize] {
        &self.dims
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.encoding.size()
    }

    /// Decodes `out.len()` values, beginning with the one at `start`.
    pub fn read(&self, start: usize, out: &mut [f32]) {
        fn decode<const N: usize>(bytes: &[u8], out: &mut [f32], value: impl Fn([u8; N]) -> f32) {
            out.iter_mut().zip(bytes.as_chunks().0).for_each(|(out, &bytes)| *out = value(bytes));
        }
        let bytes = &self.bytes[start * self.encoding.size()..];
        match self.encoding {
            Encoding::F32 => decode(bytes, out, f32::from_le_bytes),
            Encoding::F16 => decode(bytes, out, |bytes| f16::from_le_bytes(bytes).to_f32()),
            Encoding::I32 => decode(bytes, out, |bytes| i32::from_le_bytes(bytes) as f32),
        }
    }

    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.len()];
        self.read(0, &mut values);
        values
    }

    /// One value for each channel, from a constant that holds that many or a single one.
    pub fn per_channel(&self, channels: usize) -> Result<Vec<f32>> {
        let count = self.len();
        ensure!(
            count == channels || count == 1,
            BadModel,
            "{count} values are given for {channels} channels"
        );
        Ok(self.to_vec().repeat(channels / count))
    }
}

/// Writes the transpose of a matrix with this many rows.
pub(super) fn transpose(values: &[f32], rows: usize, out: &mut [f32]) {
    let columns = values.len() / rows;
    for (row, values) in values.chunks_exact(columns).enumerate() {
        out[row..].iter_mut().step_by(rows).zip(values).for_each(|(out, &value)| *out = value);
    }
}
