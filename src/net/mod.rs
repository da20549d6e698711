//! Runs small convolutional networks. Knows nothing of faces.
//!
//! A reader turns a model file into a graph, the planner fuses its operators, packs their weights
//! and lays out one arena, and a run then only calls the kernels in order.

#![allow(unsafe_code)]

mod arena;
mod constant;
mod flatbuffer;
mod fuse;
mod graph;
mod kernels;
mod limits;
mod onnx;
mod plan;
mod sample;
mod shape;
#[cfg(test)]
mod tests;
mod tflite;

use bytes::Bytes;
use dyn_clone::DynClone;

use crate::error::{Error, Result};
use graph::{Graph, Id};
pub use kernels::{Kernels, Precision};

use plan::Plan;
pub(crate) use sample::{SAMPLE_SIDE, run_sample};
pub use shape::Shape;

/// Inference, as the rest of the pipeline sees it.
pub trait Infer: DynClone + Send {
    /// The image to fill in before a run: height x width x channels, with no padding.
    fn input(&mut self) -> &mut [f32];
    /// Runs the network, and leaves the input as it was.
    fn run(&mut self) -> Outputs<'_>;
}

dyn_clone::clone_trait_object!(Infer);

/// A network's results, in the order and the layout that its file gives them.
#[derive(Debug, Clone, Copy)]
pub struct Outputs<'a>(pub &'a [Vec<f32>]);

impl<'a> Outputs<'a> {
    /// The values of one output, or none if the network has no such output.
    pub fn get(self, index: usize) -> &'a [f32] {
        self.0.get(index).map_or(&[], Vec::as_slice)
    }
}

/// A network that is ready to run. A run allocates nothing. A clone shares its weights, and has
/// working memory of its own.
#[derive(Clone)]
pub struct Network {
    plan: Plan,
    /// For each output, the maps that make it up.
    parts: Vec<Vec<Id>>,
    scales_input: bool,
    outputs: Vec<Vec<f32>>,
}

impl Network {
    /// Loads a TensorFlow Lite file.
    pub fn from_tflite(file: &[u8], kernels: Kernels) -> Result<Self> {
        Self::load(Bytes::copy_from_slice(file), tflite::read, kernels)
    }

    /// Loads an ONNX embedder: an RGB image in, one vector out. `side` is the image's height and width
    /// if the file leaves them open. A last step that scales the vector to unit length is left out.
    pub fn from_onnx(file: Vec<u8>, side: usize, kernels: Kernels) -> Result<Self> {
        Self::load(file.into(), |file| onnx::read(file, side), kernels)
    }

    /// Loads an ONNX network whose outputs are maps, for an image of this height and width.
    pub fn from_onnx_maps(
        file: impl Into<Bytes>,
        size: [usize; 2],
        kernels: Kernels,
    ) -> Result<Self> {
        Self::load(file.into(), |file| onnx::read_maps(file, size), kernels)
    }

    /// Refuses a file of this many bytes if it is over the limit.
    pub fn check_file_length(length: usize) -> Result<()> {
        limits::count(&[length], limits::FILE, "bytes").map(drop).map_err(explained)
    }

    fn load(
        file: Bytes,
        read: impl FnOnce(&Bytes) -> Result<Graph>,
        kernels: Kernels,
    ) -> Result<Self> {
        Self::check_file_length(file.len())?;
        read(&file).and_then(|graph| Self::new(graph, kernels)).map_err(explained)
    }

    fn new(graph: Graph, kernels: Kernels) -> Result<Self> {
        let parts = graph.outputs.clone();
        let lengths: Vec<usize> =
            parts.iter().map(|ids| ids.iter().map(|&id| graph.shape(id).len()).sum()).collect();
        let total = lengths.iter().fold(0, |total: usize, &length| total.saturating_add(length));
        limits::count(&[total], limits::TENSOR, "values in its outputs")?;
        let outputs = lengths.into_iter().map(|length| vec![0.0; length]).collect();
        let scales_input = graph.scales_input();
        Ok(Self { plan: Plan::new(graph, kernels)?, parts, scales_input, outputs })
    }

    /// The size of the image that the network reads.
    pub fn input_shape(&self) -> Shape {
        self.plan.arena.get(0).shape
    }

    /// Whether the network begins by shrinking its input, as one that expects pixels of 0 to 255 does.
    pub fn scales_input(&self) -> bool {
        self.scales_input
    }

    /// The number of values in each output.
    pub fn output_lengths(&self) -> Vec<usize> {
        self.outputs.iter().map(Vec::len).collect()
    }
}

impl Infer for Network {
    fn input(&mut self) -> &mut [f32] {
        let input = self.plan.arena.split(0).1;
        &mut bytemuck::cast_slice_mut(input.data)[..input.shape.len()]
    }

    fn run(&mut self) -> Outputs<'_> {
        self.plan.run();
        for (parts, output) in self.parts.iter().zip(&mut self.outputs) {
            let mut start = 0;
            for part in parts.iter().map(|&id| self.plan.arena.get(id)) {
                part.copy_to(&mut output[start..][..part.shape.len()]);
                start += part.shape.len();
            }
        }
        Outputs(&self.outputs)
    }
}

/// Ends the cause for a file that is sound, and holds something that is not implemented.
const UNSUPPORTED: &str = " is not supported";

/// The readers and the planner give only the cause. This makes a sentence of it.
fn explained(error: Error) -> Error {
    match error {
        Error::TooLarge(cause) => {
            Error::TooLarge(format!("The model is too large: {cause}. Use a smaller one."))
        }
        Error::BadModel(cause) if cause.contains(UNSUPPORTED) => Error::BadModel(format!(
            "The model cannot be used: {cause}. Only plain convolutional networks run here: export it for inference and simplify it, as with onnx-simplifier, or choose another."
        )),
        cause => Error::BadModel(format!("The model cannot be used: {cause}.")),
    }
}

#[cold]
#[inline(never)]
fn refusal(start: &str, end: &str) -> Error {
    Error::BadModel([start, end].concat())
}

#[cold]
#[inline(never)]
fn damaged() -> Error {
    refusal("the file is damaged", " or cut short")
}
