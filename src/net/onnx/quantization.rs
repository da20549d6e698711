//! Operators that change the type of numbers. A map of integers is held in floats all the same.

use super::proto::length;
use super::value::{Map, Value, axis};
use super::{Call, unsupported};
use crate::error::Result;
use crate::net::constant::Encoding;
use crate::net::graph::{Activation, Function};

// ONNX's numbers for its types.
const FLOATS: [i64; 3] = [1, 10, 11];
const WIDE_INTEGERS: [i64; 2] = [6, 7];
const UINT8: i64 = 2;
const INT8: i64 = 3;

impl Call<'_> {
    pub(super) fn quantize(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        let (step, zero) = (self.scalar(1)?.unwrap_or(f32::NAN), self.scalar(2)?.unwrap_or(0.0));
        let of_zero =
            self.optional(2).map(|_| self.constant(2)).transpose()?.map(|zero| zero.encoding());
        let lowest = match (of_zero, self.operator.integer("output_dtype").unwrap_or(0)) {
            (Some(Some(Encoding::U8)) | None, 0 | UINT8) => 0.0,
            (Some(Some(Encoding::I8)), 0 | INT8) | (None, INT8) => -128.0,
            _ => return unsupported("quantising to anything but 8-bit integers"),
        };
        let steps = self.graph.rescale(input.id, 1.0 / step, 0.0)?;
        let within =
            self.graph.activate(steps, Activation::Clamp(lowest - zero, lowest + 255.0 - zero))?;
        let whole = self.graph.apply(within, Function::Round)?;
        let id = self.graph.rescale(whole, 1.0, zero)?;
        Ok(input.with(id))
    }

    pub(super) fn dequantize(&mut self) -> Result<Value> {
        let Value::Constant(codes) = self.input(0)? else {
            let (input, step) = (self.map(0)?, self.scalar(1)?.unwrap_or(f32::NAN));
            let id = self.graph.rescale(input.id, step, -step * self.scalar(2)?.unwrap_or(0.0))?;
            return Ok(Value::Map(input.with(id)));
        };
        let (scale, zero) =
            (self.constant(1)?, self.optional(2).map(|_| self.constant(2)).transpose()?);
        let block = length(self.operator.integer("block_size").unwrap_or(0))?;
        let along = match scale.len() {
            1 => None,
            _ => Some(axis(self.operator.integer("axis").unwrap_or(1), codes.dims().len())?),
        };
        codes.dequantized(scale, zero, along, block).map(Value::Constant)
    }

    /// Only those that change no value, beyond a float's rounding.
    pub(super) fn cast(&self) -> Result<Value> {
        let (input, to) = (self.input(0)?, self.operator.integer("to").unwrap_or(0));
        let is_shape = || matches!(input, Value::Constant(list) if list.integers().is_ok());
        if FLOATS.contains(&to) || (WIDE_INTEGERS.contains(&to) && is_shape()) {
            return Ok(input.clone());
        }
        unsupported("a cast to integers or truth values")
    }
}
