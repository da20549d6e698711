//! The one form that every model file is read into: single images, channels last. Each method
//! checks what it is given, so the planner and the kernels can rely on every shape.

use std::ops::Range;

use super::constant::Constant;
use super::limits;
use super::shape::{Shape, Window};
use crate::error::{Result, ensure};

/// A node's position in the graph, which also names its output. The input is 0.
pub(super) type Id = usize;

/// Every activation maps 0 to 0, which keeps the channels that pad a pixel at 0.
#[derive(Clone, PartialEq)]
pub(super) enum Activation {
    None,
    Relu,
    Clamp(f32, f32),
    /// A slope below zero for each channel.
    Leaky(Vec<f32>),
}

/// A function of each value that no other step takes in.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Sigmoid,
    /// To the nearest whole number, and a half to the even one. Only for values under 2^22.
    Round,
}

/// Where a convolution finds its weights.
#[derive(Clone)]
pub(super) struct Filters {
    /// One filter after another.
    pub values: Constant,
    /// Whether a filter is ordered channel, row, column rather than row, column, channel.
    pub channels_first: bool,
}

#[derive(Clone)]
pub(super) enum Op {
    Input,
    /// Passes its input on, so that only what follows an operator in a `Node` has an effect.
    Map,
    Conv(Window, Filters),
    /// The weights are ordered row, column, channel.
    Depthwise(Window, Vec<f32>),
    MaxPool(Window),
    AveragePool(Window),
    /// These channels of each input, one after another.
    Join(Vec<Range<usize>>),
    /// Bilinear, with pixel centres at halves.
    Resize,
    /// Each pixel becomes a block of them.
    Enlarge,
    Function(Function),
    /// Of two maps with the same channels. The second may have one pixel for all.
    Product,
    /// The whole map as one pixel, ordered channel, row, column or else row, column, channel.
    Flatten {
        channels_first: bool,
    },
}

/// `activation(op(inputs) * scale + shift + residual)`, with a scale and a shift for each channel.
#[derive(Clone)]
pub(super) struct Node {
    pub op: Op,
    pub inputs: Vec<Id>,
    pub shape: Shape,
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
    /// May have fewer channels than the node. The missing ones count as 0.
    pub residual: Option<Id>,
    pub activation: Activation,
}

impl Node {
    /// Every node that this one reads.
    pub fn sources(&self) -> impl Iterator<Item = Id> {
        self.inputs.iter().copied().chain(self.residual)
    }
}

/// Nodes in the order they run.
#[derive(Clone)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// Each output is the values of these nodes, one after another.
    pub outputs: Vec<Vec<Id>>,
    weights: usize,
    work: u64,
}

impl Graph {
    pub fn new(input: Shape) -> Result<Self> {
        let mut graph = Self { nodes: Vec::new(), outputs: Vec::new(), weights: 0, work: 0 };
        graph.push(Op::Input, &[], input, 0)?;
        Ok(graph)
    }

    pub fn shape(&self, id: Id) -> Shape {
        self.nodes[id].shape
    }

    pub fn conv(
        &mut self,
        input: Id,
        window: Window,
        filters: Filters,
        channels: usize,
    ) -> Result<Id> {
        let from = self.shape(input);
        let shape = window.output(from, channels)?;
        let depth = limits::count(
            &[window.taps(), from.channels],
            limits::FILTER,
            "values under one filter",
        )?;
        let fits = depth.checked_mul(channels) == Some(filters.values.len());
        ensure!(fits, BadModel, "a convolution's weights do not fit its input");
        // Packing pads the filters, which must not multiply the memory of very small ones unseen.
        let padded = if shape.pixels() == 1 { depth.next_multiple_of(64) } else { depth };
        self.reserve_weights(padded.saturating_mul(channels.saturating_add(3)))?;
        self.push(Op::Conv(window, filters), &[input], shape, depth)
    }

    pub fn depthwise(&mut self, input: Id, window: Window, weights: &Constant) -> Result<Id> {
        let from = self.shape(input);
        let shape = window.output(from, from.channels)?;
        let count = limits::count(
            &[window.taps(), from.channels],
            limits::FILTER,
            "values under one filter",
        )?;
        ensure!(
            count == weights.len(),
            BadModel,
            "a depthwise convolution's weights do not fit its input"
        );
        self.reserve_weights(window.taps() * 4 * from.vectors())?;
        self.push(Op::Depthwise(window, weights.to_vec()), &[input], shape, window.taps())
    }

    pub fn max_pool(&mut self, input: Id, window: Window) -> Result<Id> {
        let from = self.shape(input);
        self.push(Op::MaxPool(window), &[input], window.output(from, from.channels)?, window.taps())
    }

    pub fn average_pool(&mut self, input: Id, window: Window) -> Result<Id> {
        let from = self.shape(input);
        self.push(
            Op::AveragePool(window),
            &[input],
            window.output(from, from.channels)?,
            window.taps(),
        )
    }

    /// `parts` has one or more maps of one size, and channels that they have.
    pub fn join(&mut self, parts: &[(Id, Range<usize>)]) -> Result<Id> {
        let (inputs, channels): (Vec<_>, Vec<_>) = parts.iter().cloned().unzip();
        let shape =
            Shape { channels: channels.iter().map(Range::len).sum(), ..self.shape(inputs[0]) };
        let fits = inputs.iter().all(|&id| self.shape(id).size() == shape.size());
        ensure!(fits, BadModel, "it joins maps of different sizes");
        self.push(Op::Join(channels), &inputs, shape, 1)
    }

    pub fn resize(&mut self, input: Id, height: usize, width: usize) -> Result<Id> {
        self.push(Op::Resize, &[input], Shape { height, width, ..self.shape(input) }, 4)
    }

    /// Repeats each pixel so many times down and across.
    pub fn enlarge(&mut self, input: Id, [down, across]: [usize; 2]) -> Result<Id> {
        let Shape { height, width, channels } = self.shape(input);
        let (height, width) = (height.saturating_mul(down), width.saturating_mul(across));
        self.push(Op::Enlarge, &[input], Shape { height, width, channels }, 1)
    }

    pub fn apply(&mut self, input: Id, function: Function) -> Result<Id> {
        self.push(Op::Function(function), &[input], self.shape(input), 16)
    }

    pub fn multiply(&mut self, input: Id, gate: Id) -> Result<Id> {
        let (shape, other) = (self.shape(input), self.shape(gate));
        let fits = shape == other || (other.pixels() == 1 && other.channels == shape.channels);
        ensure!(fits, BadModel, "it multiplies a map of {shape} by one of {other}");
        self.push(Op::Product, &[input, gate], shape, 1)
    }

    pub fn flatten(&mut self, input: Id, channels_first: bool) -> Result<Id> {
        let shape = Shape { height: 1, width: 1, channels: self.shape(input).len() };
        self.push(Op::Flatten { channels_first }, &[input], shape, 1)
    }

    /// `input * scale + shift`, the same for all channels.
    pub fn rescale(&mut self, input: Id, scale: f32, shift: f32) -> Result<Id> {
        let channels = self.shape(input).channels;
        self.affine(input, vec![scale; channels], vec![shift; channels])
    }

    /// `input * scale + shift`, with one of each for every channel.
    #[inline(never)]
    pub fn affine(&mut self, input: Id, scale: Vec<f32>, shift: Vec<f32>) -> Result<Id> {
        let channels = self.shape(input).channels;
        let fits = scale.len() == channels && shift.len() == channels;
        ensure!(fits, BadModel, "a scale or a bias does not fit its {channels} channels");
        self.map(input, |node| (node.scale, node.shift) = (scale, shift))
    }

    /// The sum of two maps of one size. If one has fewer channels, the missing ones count as 0.
    pub fn add(&mut self, a: Id, b: Id) -> Result<Id> {
        let (left, right) = (self.shape(a), self.shape(b));
        ensure!(left.size() == right.size(), BadModel, "it adds a map of {left} to one of {right}");
        let (wide, narrow) = if left.channels >= right.channels { (a, b) } else { (b, a) };
        self.map(wide, |node| node.residual = Some(narrow))
    }

    #[inline(never)]
    pub fn activate(&mut self, input: Id, activation: Activation) -> Result<Id> {
        let valid = match &activation {
            Activation::None => return Ok(input),
            Activation::Relu => true,
            Activation::Clamp(low, high) => *low <= 0.0 && *high >= 0.0,
            Activation::Leaky(slopes) => slopes.len() == self.shape(input).channels,
        };
        ensure!(
            valid,
            BadModel,
            "an activation has the wrong number of slopes, or a range without 0"
        );
        self.map(input, |node| node.activation = activation)
    }

    fn map(&mut self, input: Id, configure: impl FnOnce(&mut Node)) -> Result<Id> {
        let id = self.push(Op::Map, &[input], self.shape(input), 1)?;
        configure(&mut self.nodes[id]);
        Ok(id)
    }

    /// Counts weights against the limit, before memory is taken for them. Operators may share them
    /// in a file, but not once they are rearranged or packed.
    #[inline(never)]
    pub fn reserve_weights(&mut self, count: usize) -> Result<()> {
        self.weights =
            limits::count(&[self.weights.saturating_add(count)], limits::WEIGHTS, "weights")?;
        Ok(())
    }

    /// Whether the maps before the first layer shrink the input at least tenfold.
    pub fn scales_input(&self) -> bool {
        let leading = self.nodes[1..].iter().take_while(|node| matches!(node.op, Op::Map));
        leading.map(|node| node.scale[0].abs()).product::<f32>() < 0.1
    }

    /// `depth` is the number of multiply-adds for each value of the output.
    fn push(&mut self, op: Op, inputs: &[Id], shape: Shape, depth: usize) -> Result<Id> {
        shape.check()?;
        self.reserve_weights(3 * shape.channels)?;
        self.work += (shape.pixels() * shape.stride()) as u64 * depth as u64;
        limits::count(&[(self.work / 1_000_000) as usize], limits::WORK, "million multiply-adds")?;
        limits::count(&[self.nodes.len()], limits::OPERATORS, "operators")?;
        self.nodes.push(Node {
            op,
            inputs: inputs.to_vec(),
            shape,
            scale: vec![1.0; shape.channels],
            shift: vec![0.0; shape.channels],
            residual: None,
            activation: Activation::None,
        });
        Ok(self.nodes.len() - 1)
    }
}
