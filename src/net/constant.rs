//! A model file's constants. They stay as the file stores them and are decoded a stretch at a time,
//! so that loading never holds a large network in f32.

use std::rc::Rc;

use bytes::Bytes;
use half::f16;

use super::{UNSUPPORTED, limits, refusal};
use crate::error::{Result, ensure};

/// How a file stores one value, always little-endian.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    F32,
    F16,
    I8,
    U8,
    I32,
    I64,
}

impl Encoding {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::F16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::I64 => 8,
        }
    }
}

/// A row-major array of numbers. Clones share the data.
#[derive(Clone)]
pub(super) struct Constant {
    dims: Rc<[usize]>,
    data: Rc<Data>,
}

enum Data {
    Stored(Bytes, Encoding),
    Computed(Vec<f32>),
    Quantized(Quantized),
}

/// `(codes - zero) * scale`, where the scale and the zero may change along one axis.
struct Quantized {
    codes: Constant,
    scale: Constant,
    zero: Option<Constant>,
    /// The length of that axis, and the number of values that follow one position on it.
    length: usize,
    inner: usize,
    /// Positions on the axis that share a scale, which then also changes along every other axis.
    /// With 0, there is one scale for each position.
    block: usize,
}

impl Constant {
    pub fn new(dims: &[usize], bytes: Bytes, encoding: Encoding) -> Result<Self> {
        let count = limits::count(dims, limits::WEIGHTS, "values in one constant")?;
        ensure!(
            count * encoding.size() == bytes.len(),
            BadModel,
            "a constant has the wrong length"
        );
        Ok(Self { dims: dims.into(), data: Rc::new(Data::Stored(bytes, encoding)) })
    }

    #[inline(never)]
    pub fn from_values(values: Vec<f32>) -> Self {
        Self { dims: [values.len()].into(), data: Rc::new(Data::Computed(values)) }
    }

    pub fn dims(&self) -> &[usize] {
        &self.dims
    }

    #[inline(never)]
    pub fn len(&self) -> usize {
        match &*self.data {
            Data::Stored(bytes, encoding) => bytes.len() / encoding.size(),
            Data::Computed(values) => values.len(),
            Data::Quantized(quantized) => quantized.codes.len(),
        }
    }

    /// `None` unless the values are straight from the file.
    pub fn encoding(&self) -> Option<Encoding> {
        if let Data::Stored(_, encoding) = *self.data { Some(encoding) } else { None }
    }

    pub fn reshaped(&self, dims: &[usize]) -> Result<Self> {
        let count = limits::count(dims, limits::WEIGHTS, "values in one constant")?;
        ensure!(count == self.len(), BadModel, "a constant has the wrong length");
        Ok(Self { dims: dims.into(), data: self.data.clone() })
    }

    /// The transpose of these values as a matrix with this many rows, which must divide them.
    pub fn transposed(&self, rows: usize) -> Self {
        let columns = self.len() / rows.max(1);
        let mut values = vec![0.0; self.len()];
        transpose(&self.to_vec(), rows, &mut values);
        Self { dims: [columns, rows].into(), ..Self::from_values(values) }
    }

    /// ONNX's `DequantizeLinear`. With no axis there is one scale for all.
    pub fn dequantized(
        &self,
        scale: Self,
        zero: Option<Self>,
        axis: Option<usize>,
        block: usize,
    ) -> Result<Self> {
        let stored = [self, &scale]
            .into_iter()
            .chain(&zero)
            .all(|part| part.encoding().is_some() && part.len() > 0);
        ensure!(stored, BadModel, "quantised weights are empty, or are not straight from the file");
        let (length, inner, block) = match axis {
            Some(axis) => (self.dims[axis], self.dims[axis + 1..].iter().product(), block),
            None => (1, self.len(), 0),
        };
        let scales = if block == 0 { length } else { self.len() / length * length.div_ceil(block) };
        let fits = scale.len() == scales && zero.as_ref().is_none_or(|zero| zero.len() == scales);
        ensure!(fits, BadModel, "quantised weights have the wrong number of scales");
        let quantized = Quantized { codes: self.clone(), scale, zero, length, inner, block };
        Ok(Self { dims: self.dims.clone(), data: Rc::new(Data::Quantized(quantized)) })
    }

    /// Decodes `out.len()` values, beginning with the one at `start`.
    pub fn read(&self, start: usize, out: &mut [f32]) {
        match &*self.data {
            Data::Stored(bytes, encoding) => {
                decode(&bytes[start * encoding.size()..], *encoding, out)
            }
            Data::Computed(values) => out.copy_from_slice(&values[start..][..out.len()]),
            Data::Quantized(quantized) => quantized.read(start, out),
        }
    }

    fn at(&self, index: usize) -> f32 {
        let mut value = [0.0];
        self.read(index, &mut value);
        value[0]
    }

    #[inline(never)]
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

    /// A short list of whole numbers, such as a shape.
    pub fn integers(&self) -> Result<Vec<i64>> {
        let values = (self.len() <= limits::AXES).then(|| self.to_vec());
        let whole = values.filter(|values| values.iter().all(|value| value.fract() == 0.0));
        let whole =
            whole.ok_or_else(|| refusal("a list that is no shape, in this place,", UNSUPPORTED))?;
        Ok(whole.into_iter().map(|value| value as i64).collect())
    }
}

impl Quantized {
    fn read(&self, mut start: usize, mut out: &mut [f32]) {
        self.codes.read(start, out);
        while !out.is_empty() {
            let (line, within) = (start / self.inner, start % self.inner);
            let (outer, position) = (line / self.length, line % self.length);
            // Which scale applies here, and to how many values from here on.
            let (index, run) = match self.block {
                0 => (position, self.inner - within),
                block => {
                    let index = (outer * self.length.div_ceil(block) + position / block)
                        * self.inner
                        + within;
                    (
                        index,
                        if self.inner == 1 {
                            (block - position % block).min(self.length - position)
                        } else {
                            1
                        },
                    )
                }
            };
            let (scale, zero) =
                (self.scale.at(index), self.zero.as_ref().map_or(0.0, |zero| zero.at(index)));
            let (values, rest) = out.split_at_mut(run.min(out.len()));
            values.iter_mut().for_each(|value| *value = (*value - zero) * scale);
            (start, out) = (start + run, rest);
        }
    }
}

#[inline(never)]
fn decode(bytes: &[u8], encoding: Encoding, out: &mut [f32]) {
    fn each<const N: usize>(bytes: &[u8], out: &mut [f32], value: impl Fn([u8; N]) -> f32) {
        out.iter_mut().zip(bytes.as_chunks().0).for_each(|(out, &bytes)| *out = value(bytes));
    }
    match encoding {
        Encoding::F32 => each(bytes, out, f32::from_le_bytes),
        Encoding::F16 => each(bytes, out, |bytes| f16::from_le_bytes(bytes).to_f32()),
        Encoding::I8 => each(bytes, out, |[byte]| (byte as i8).into()),
        Encoding::U8 => each(bytes, out, |[byte]| byte.into()),
        Encoding::I32 => each(bytes, out, |bytes| i32::from_le_bytes(bytes) as f32),
        Encoding::I64 => each(bytes, out, |bytes| i64::from_le_bytes(bytes) as f32),
    }
}

/// Writes the transpose of a matrix with this many rows.
#[inline(never)]
pub(super) fn transpose(values: &[f32], rows: usize, out: &mut [f32]) {
    if values.is_empty() {
        return;
    }
    for (row, values) in values.chunks_exact(values.len() / rows).enumerate() {
        out[row..].iter_mut().step_by(rows).zip(values).for_each(|(out, &value)| *out = value);
    }
}
