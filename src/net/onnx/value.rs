//! What an ONNX tensor stands for in the graph.

use super::unsupported;
use crate::error::Result;
use crate::net::constant::Constant;
use crate::net::graph::{Graph, Id};
use crate::net::shape::{Shape, Window};

#[derive(Clone)]
pub(super) enum Value {
    Constant(Constant),
    Map(Map),
    /// The squares of a vector's values, on their way to becoming its length, with its dimensions.
    Squares(Vec<usize>),
    /// One positive number that depends on the image, such as a vector's length.
    Length,
    /// A vector times such a number. The caller normalises the output, so the number is not computed.
    Direction(Map),
}

/// A node of the graph, as the file sees it. Reshaping and transposing change only this view.
#[derive(Clone)]
pub(super) struct Map {
    pub id: Id,
    pub dims: Vec<usize>,
    /// Whether the file's row-major order is channel, row, column rather than row, column, channel.
    pub channels_first: bool,
    /// If this is another map with a border of zeros: that map, and the border as a window's padding.
    pub unpadded: Option<(Id, Window)>,
}

impl Map {
    /// NCHW or NHWC.
    #[inline(never)]
    pub fn image(graph: &Graph, id: Id, channels_first: bool) -> Self {
        Self {
            id,
            dims: image_dims(graph.shape(id), channels_first).into(),
            channels_first,
            unpadded: None,
        }
    }

    /// The same view of another node of the same shape.
    #[inline(never)]
    pub fn with(self, id: Id) -> Self {
        Self { id, unpadded: None, ..self }
    }

    /// If the file sees all the pixels as one list: the same view of a node that holds them so.
    #[inline(never)]
    pub fn flattened(self, graph: &mut Graph) -> Result<Self> {
        let shape = graph.shape(self.id);
        let is_image = self.is_image(graph, true) || self.is_image(graph, false);
        if is_image || shape.pixels() == 1 || !self.dims.contains(&shape.len()) {
            return Ok(self);
        }
        let id = graph.flatten(self.id, self.channels_first)?;
        Ok(self.with(id))
    }

    /// Whether the file sees this as NCHW, or else as NHWC.
    #[inline(never)]
    pub fn is_image(&self, graph: &Graph, channels_first: bool) -> bool {
        let shape = graph.shape(self.id);
        let either_order = shape.pixels() == 1 || shape.channels == 1;
        self.dims == image_dims(shape, channels_first)
            && (self.channels_first == channels_first || either_order)
    }

    /// The shape of a map that the file sees as NCHW.
    pub fn nchw(&self, graph: &Graph) -> Result<Shape> {
        if self.is_image(graph, true) {
            Ok(graph.shape(self.id))
        } else {
            unsupported("an input that is not NCHW")
        }
    }

    /// Whether the channels, and nothing else, lie along this axis.
    #[inline(never)]
    pub fn has_channels_on(&self, graph: &Graph, axis: usize) -> bool {
        let shape = graph.shape(self.id);
        let is_vector = shape.pixels() == 1 && self.dims.get(axis) == Some(&shape.channels);
        is_vector
            || (axis == 1 && self.is_image(graph, true))
            || (axis == 3 && self.is_image(graph, false))
    }

    /// What a constant that is broadcast over this map gives each channel.
    pub fn broadcast(&self, graph: &Graph, constant: &Constant) -> Result<Vec<f32>> {
        // Broadcasting lines up the last axes.
        let mut long = constant.dims().iter().rev().enumerate().filter(|&(_, &length)| length != 1);
        let along_channels = match (long.next(), long.next()) {
            (None, _) => true,
            (Some((from_end, _)), None) => self
                .dims
                .len()
                .checked_sub(from_end + 1)
                .is_some_and(|axis| self.has_channels_on(graph, axis)),
            _ => false,
        };
        if !along_channels || constant.dims().len() > self.dims.len() {
            return unsupported("a constant that differs from pixel to pixel");
        }
        constant.per_channel(graph.shape(self.id).channels)
    }
}

fn image_dims(Shape { height, width, channels }: Shape, channels_first: bool) -> [usize; 4] {
    if channels_first { [1, channels, height, width] } else { [1, height, width, channels] }
}

/// An axis that may count from the end.
#[inline(never)]
pub(super) fn axis(index: i64, rank: usize) -> Result<usize> {
    let index = if index < 0 { index + rank as i64 } else { index };
    if (0..rank as i64).contains(&index) { Ok(index as usize) } else { Err(crate::net::damaged()) }
}
