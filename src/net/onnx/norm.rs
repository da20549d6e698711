//! Follows the operators with which exporters scale the output to unit length.

use super::Call;
use super::value::Value::{Direction, Length, Squares};
use super::value::{Map, Value, axis};
use crate::error::Result;

impl Call<'_> {
    /// `None` if this is not one of them.
    pub(super) fn normalization(&self) -> Result<Option<Value>> {
        let is_vector = |map: &Map| self.graph.shape(map.id).pixels() == 1;
        let is_number = |index, wanted: fn(f32) -> bool| {
            self.scalar(index).is_ok_and(|value| value.is_some_and(wanted))
        };
        let is_positive = |value: f32| value > 0.0;
        Ok(Some(match (self.operator.kind, self.optional(0), self.optional(1)) {
            (b"Mul", Some(Value::Map(a)), Some(Value::Map(b)))
                if a.id == b.id && a.dims == b.dims && is_vector(a) =>
            {
                Squares(a.dims.clone())
            }
            (b"Pow", Some(Value::Map(map)), _)
                if is_vector(map) && is_number(1, |power| power == 2.0) =>
            {
                Squares(map.dims.clone())
            }
            (b"ReduceSum", Some(Squares(dims)), _) if self.reduces_all(dims)? => Length,
            (b"ReduceL2", Some(Value::Map(map)), _) if self.reduces_all(&map.dims)? => Length,
            (b"Sqrt" | b"Reciprocal" | b"Expand" | b"Reshape" | b"Unsqueeze", Some(Length), _) => {
                Length
            }
            (b"Max" | b"Pow", Some(Length), _) if is_number(1, f32::is_finite) => Length,
            (b"Clip", Some(Length), _)
                if self.scalar(1).is_ok()
                    && self.scalar(2)?.or(self.operator.float("max")).is_none_or(is_positive) =>
            {
                Length
            }
            (b"Add", Some(Length), _) if is_number(1, |epsilon| epsilon >= 0.0) => Length,
            (b"Mul" | b"Div", Some(Value::Map(map)), Some(Length))
            | (b"Mul", Some(Length), Some(Value::Map(map))) => Direction(map.clone()),
            (b"LpNormalization", Some(Value::Map(map)), _) if self.reduces_all(&map.dims)? => {
                Direction(map.clone())
            }
            (b"Mul", Some(Direction(map)), _) if is_number(1, is_positive) => {
                Direction(map.clone())
            }
            _ => return Ok(None),
        }))
    }

    /// Whether a reduction makes one number of a tensor.
    fn reduces_all(&self, dims: &[usize]) -> Result<bool> {
        let named = match self.is("LpNormalization") {
            true => vec![self.operator.integer("axis").unwrap_or(-1)],
            false => self.list("axes", 1)?.unwrap_or_default(),
        };
        if named.is_empty() {
            return Ok(self.operator.integer("noop_with_empty_axes") != Some(1));
        }
        let named =
            named.iter().map(|&index| axis(index, dims.len())).collect::<Result<Vec<_>>>()?;
        Ok((0..dims.len()).all(|at| dims[at] == 1 || named.contains(&at)))
    }
}
