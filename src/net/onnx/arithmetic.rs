//! Operators that work on one value at a time.

use super::proto::length;
use super::value::{Map, Value, axis};
use super::{Call, unsupported};
use crate::error::Result;
use crate::net::constant::Encoding;
use crate::net::graph::Activation;

impl Call<'_> {
    pub(super) fn batch_normalization(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        if !input.has_channels_on(self.graph, 1)
            || self.operator.integer("training_mode") == Some(1)
        {
            return unsupported("batch normalisation in training mode, or of a flattened map");
        }
        let channels = self.graph.shape(input.id).channels;
        let parameter = |index| self.constant(index)?.per_channel(channels);
        let (mut scale, mut shift, mean, variance) =
            (parameter(1)?, parameter(2)?, parameter(3)?, parameter(4)?);
        let epsilon = self.operator.float("epsilon").unwrap_or(1e-5);
        for channel in 0..channels {
            scale[channel] /= (variance[channel] + epsilon).sqrt();
            shift[channel] -= mean[channel] * scale[channel];
        }
        let id = self.graph.affine(input.id, scale, shift)?;
        Ok(input.with(id))
    }

    pub(super) fn binary(&mut self) -> Result<Map> {
        let (map, constant, map_is_first) = match (self.input(0)?.clone(), self.input(1)?.clone()) {
            (Value::Map(a), Value::Map(b)) if self.is("Add") => {
                let shape = self.graph.shape(a.id);
                let same_order = a.channels_first == b.channels_first || shape.pixels() == 1;
                if a.dims != b.dims || shape != self.graph.shape(b.id) || !same_order {
                    return unsupported("a sum of maps of two shapes");
                }
                let sum = self.graph.add(a.id, b.id)?;
                return Ok(a.with(sum));
            }
            (Value::Map(map), Value::Constant(constant)) => (map, constant, true),
            (Value::Constant(constant), Value::Map(map)) if !self.is("Div") => {
                (map, constant, false)
            }
            _ => {
                return unsupported(
                    "arithmetic other than a sum of maps, or a map with a constant,",
                );
            }
        };
        let affine = |value: &f32| match self.operator.kind {
            b"Add" => (1.0, *value),
            b"Sub" if map_is_first => (1.0, -value),
            b"Sub" => (-1.0, *value),
            b"Mul" => (*value, 0.0),
            _ => (1.0 / value, 0.0),
        };
        let (scale, shift) = map.broadcast(self.graph, &constant)?.iter().map(affine).unzip();
        let id = self.graph.affine(map.id, scale, shift)?;
        Ok(map.with(id))
    }

    pub(super) fn activation(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        let channels = self.graph.shape(input.id).channels;
        let activation = match self.operator.kind {
            b"Relu" => Activation::Relu,
            b"LeakyRelu" => {
                Activation::Leaky(vec![self.operator.float("alpha").unwrap_or(0.01); channels])
            }
            b"PRelu" => Activation::Leaky(input.broadcast(self.graph, &self.constant(1)?)?),
            b"Clip" => Activation::Clamp(
                self.scalar(1)?.or(self.operator.float("min")).unwrap_or(f32::MIN),
                self.scalar(2)?.or(self.operator.float("max")).unwrap_or(f32::MAX),
            ),
            // A quantised map stays in floats. Only its range matters, as it often stands for a ReLU.
            _ => {
                let (step, zero) =
                    (self.scalar(1)?.unwrap_or(f32::NAN), self.scalar(2)?.unwrap_or(0.0));
                let signed =
                    self.constant(2).is_ok_and(|zero| zero.encoding() == Some(Encoding::I8));
                let lowest = if signed { -128.0 } else { 0.0 };
                Activation::Clamp((lowest - zero) * step, (lowest + 255.0 - zero) * step)
            }
        };
        let id = self.graph.activate(input.id, activation)?;
        Ok(input.with(id))
    }

    pub(super) fn dequantize(&mut self) -> Result<Value> {
        let Value::Constant(codes) = self.input(0)? else { return self.map(0).map(Value::Map) };
        let (scale, zero) =
            (self.constant(1)?, self.optional(2).map(|_| self.constant(2)).transpose()?);
        let block = length(self.operator.integer("block_size").unwrap_or(0))?;
        let along = match scale.len() {
            1 => None,
            _ => Some(axis(self.operator.integer("axis").unwrap_or(1), codes.dims().len())?),
        };
        codes.dequantized(scale, zero, along, block).map(Value::Constant)
    }

    /// Follows the operators with which exporters scale the output to unit length, or gives `None`
    /// if this is not one of them.
    pub(super) fn normalization(&self) -> Result<Option<Value>> {
        use Value::{Constant, Direction, Length, Squares};
        let is_vector = |map: &Map| self.graph.shape(map.id).pixels() == 1;
        let is_number =
            |wanted: fn(f32) -> bool| matches!(self.scalar(1), Ok(Some(value)) if wanted(value));
        Ok(Some(match (self.operator.kind, self.optional(0), self.optional(1)) {
            (b"Mul", Some(Value::Map(a)), Some(Value::Map(b))) if a.id == b.id && is_vector(a) => {
                Squares
            }
            (b"Pow", Some(Value::Map(map)), _)
                if is_vector(map) && is_number(|power| power == 2.0) =>
            {
                Squares
            }
            (b"ReduceSum", Some(Squares), _) if self.reduces_channels()? => Length,
            (b"ReduceL2", Some(Value::Map(map)), _)
                if is_vector(map) && self.reduces_channels()? =>
            {
                Length
            }
            (b"Sqrt" | b"Reciprocal" | b"Expand" | b"Reshape" | b"Unsqueeze", Some(Length), _) => {
                Length
            }
            (b"Max" | b"Pow" | b"Clip", Some(Length), None | Some(Constant(_))) => Length,
            (b"Add", Some(Length), _) if is_number(|epsilon| epsilon >= 0.0) => Length,
            (b"Mul" | b"Div", Some(Value::Map(map)), Some(Length))
            | (b"Mul", Some(Length), Some(Value::Map(map))) => Direction(map.clone()),
            (b"LpNormalization", Some(Value::Map(map)), _)
                if is_vector(map) && self.reduces_channels()? =>
            {
                Direction(map.clone())
            }
            (b"Mul", Some(Direction(map)), _) if is_number(|factor| factor > 0.0) => {
                Direction(map.clone())
            }
            _ => return Ok(None),
        }))
    }

    /// Whether a reduction of a vector spans anything but the batch, and so its channels.
    fn reduces_channels(&self) -> Result<bool> {
        let axes = self.list("axes", 1)?.or(self.operator.integer("axis").map(|axis| vec![axis]));
        Ok(axes.is_none_or(|axes| axes != [0]))
    }
}
