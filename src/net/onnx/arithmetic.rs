//! Operators that work on one value at a time.

use super::value::{Map, Value};
use super::{Call, unsupported};
use crate::error::Result;
use crate::net::graph::{Activation, Function};

impl Call<'_> {
    pub(super) fn batch_normalization(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        if !input.has_channels_on(self.graph, 1)
            || self.operator.integer("training_mode") == Some(1)
            || self.operator.integer("is_test") == Some(0)
        {
            return unsupported(
                "batch normalisation in training mode, or of anything but channels",
            );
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

    pub(super) fn sum(&mut self) -> Result<Map> {
        (1..self.inputs.len())
            .try_fold(self.map(0)?, |sum, next| self.binary(Value::Map(sum), next))
    }

    /// This operator on `first` and its input number `second`.
    pub(super) fn binary(&mut self, first: Value, second: usize) -> Result<Map> {
        let (map, constant, map_is_first) = match (first, self.input(second)?.clone()) {
            (Value::Map(a), Value::Map(b)) if !self.is("Div") => return self.of_maps(a, b),
            (Value::Map(map), Value::Constant(constant)) => (map, constant, true),
            (Value::Constant(constant), Value::Map(map)) if !self.is("Div") => {
                (map, constant, false)
            }
            _ => return unsupported("dividing by a map, or arithmetic on constants,"),
        };
        let affine = |value: &f32| match self.operator.kind {
            b"Add" | b"Sum" => (1.0, *value),
            b"Sub" if map_is_first => (1.0, -value),
            b"Sub" => (-1.0, *value),
            b"Mul" => (*value, 0.0),
            _ => (1.0 / value, 0.0),
        };
        let (scale, shift) = map.broadcast(self.graph, &constant)?.iter().map(affine).unzip();
        let id = self.graph.affine(map.id, scale, shift)?;
        Ok(map.with(id))
    }

    fn of_maps(&mut self, a: Map, b: Map) -> Result<Map> {
        let graph = &mut *self.graph;
        let is_vector = |map: &Map| graph.shape(map.id).pixels() == 1;
        let are_images =
            [true, false].iter().any(|&order| a.is_image(graph, order) && b.is_image(graph, order));
        let are_alike = a.dims == b.dims
            && graph.shape(a.id) == graph.shape(b.id)
            && (are_images || is_vector(&a) || a.channels_first == b.channels_first);
        let (id, view) = match self.operator.kind {
            // Squeeze and excite: one factor for each channel.
            b"Mul" if are_images && is_vector(&a) => (graph.multiply(b.id, a.id), b),
            b"Mul" if are_images || are_alike => (graph.multiply(a.id, b.id), a),
            _ if !are_alike => return unsupported("arithmetic on maps of two shapes"),
            b"Sub" => {
                (graph.rescale(b.id, -1.0, 0.0).and_then(|negative| graph.add(a.id, negative)), a)
            }
            _ => (graph.add(a.id, b.id), a),
        };
        Ok(view.with(id?))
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
            _ => Activation::Leaky(vec![-1.0; channels]),
        };
        let id = self.graph.activate(input.id, activation)?;
        Ok(input.with(id))
    }

    pub(super) fn function(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        let (graph, operator) = (&mut *self.graph, self.operator);
        let mut ramp = |slope, middle| {
            let line = graph.rescale(input.id, slope, middle)?;
            graph.activate(line, Activation::Clamp(0.0, 1.0))
        };
        let id = match operator.kind {
            b"HardSigmoid" => {
                ramp(operator.float("alpha").unwrap_or(0.2), operator.float("beta").unwrap_or(0.5))
            }
            b"HardSwish" => ramp(1.0 / 6.0, 0.5).and_then(|gate| graph.multiply(input.id, gate)),
            b"Neg" => graph.rescale(input.id, -1.0, 0.0),
            _ => graph.apply(input.id, Function::Sigmoid),
        };
        Ok(input.with(id?))
    }
}
