//! The SIMD kernels. Each is built once from a node, and allocates nothing when it runs.

mod activation;
mod bytes;
mod conv;
mod dense;
mod depthwise;
mod join;
mod map;
mod pack;
mod patches;
mod pointwise;
mod pool;
mod product;
mod quantize;
mod relaxed;
mod resize;
mod weights;

use wide::f32x4;

pub(super) use conv::{Conv, Source};
pub(super) use dense::Dense;
pub(super) use depthwise::Depthwise;
pub(super) use join::{flatten, join};
pub(super) use map::Map;
pub(super) use patches::Patches;
pub(super) use pointwise::{apply, multiply};
pub(super) use pool::{average_pool, max_pool};
pub(super) use resize::{enlarge, resize};

use super::shape::Shape;

/// The arithmetic inside convolutions. Feature maps are always f32.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub enum Precision {
    /// 32-bit floats.
    F32,
    /// 16-bit integers: about four decimal digits, at half the cost.
    Int16,
    /// 8-bit integers in the wide layers: about two digits, and with relaxed SIMD half the cost again.
    Int8,
}

/// Chooses the kernels that a network runs on.
#[derive(Debug, Clone, Copy)]
pub struct Kernels {
    precision: Precision,
    relaxed: Option<product::Multiply>,
}

impl Kernels {
    /// Kernels that need no more than SIMD128, at 16 bits.
    pub fn portable() -> Self {
        Self { precision: Precision::Int16, relaxed: None }
    }

    /// Kernels that also use relaxed SIMD, with the same results bit for bit. A binary that calls
    /// this does not load where relaxed SIMD is missing.
    #[inline]
    pub fn relaxed() -> Self {
        Self { relaxed: Some(relaxed::multiply), ..Self::portable() }
    }

    /// The same kernels at another precision.
    pub fn with_precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }
}

/// A feature map to read. `stride` is the distance between pixels, in values.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub data: &'a [f32x4],
    pub shape: Shape,
    pub stride: usize,
}

/// A feature map to write.
pub(super) struct ViewMut<'a> {
    pub data: &'a mut [f32x4],
    pub shape: Shape,
    pub stride: usize,
}

impl<'a> View<'a> {
    /// The vectors of one pixel, of a map whose stride is whole vectors.
    #[inline]
    fn pixel(self, index: usize) -> &'a [f32x4] {
        &self.data[index * (self.stride / 4)..][..self.shape.vectors()]
    }

    /// The channels of each pixel.
    pub fn pixels(self) -> impl Iterator<Item = &'a [f32]> {
        let values: &[f32] = bytemuck::cast_slice(self.data);
        values
            .chunks(self.stride)
            .take(self.shape.pixels())
            .map(move |pixel| &pixel[..self.shape.channels])
    }

    /// Writes the values to `out` with no padding between pixels.
    pub fn copy_to(self, out: &mut [f32]) {
        if self.stride == self.shape.channels {
            out.copy_from_slice(&bytemuck::cast_slice(self.data)[..out.len()]);
            return;
        }
        for channel in 0..self.shape.channels {
            out[channel..]
                .iter_mut()
                .step_by(self.shape.channels)
                .zip(self.pixels())
                .for_each(|(to, from)| *to = from[channel]);
        }
    }
}

impl ViewMut<'_> {
    #[inline]
    fn pixel(&mut self, index: usize) -> &mut [f32x4] {
        &mut self.data[index * (self.stride / 4)..][..self.shape.vectors()]
    }
}

/// What a step reads.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub input: View<'a>,
    pub residual: Option<View<'a>>,
}

/// Working memory that the steps share. Each grows it to its needs when it is built.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    floats: Vec<f32x4>,
    /// A padded copy of a whole map.
    frame: Vec<f32x4>,
    integers: Vec<wide::i16x8>,
    /// One for each pixel of a strip.
    scales: Vec<f32>,
}

impl Scratch {
    /// Makes room for this many vectors of floats, and for their integer form.
    fn reserve(&mut self, vectors: usize) {
        let vectors = self.floats.len().max(vectors + 2 * patches::PIECE / 16);
        self.floats.resize(vectors, f32x4::ZERO);
        self.integers.resize(vectors / 2, wide::i16x8::ZERO);
    }
}
