//! Operators that rearrange values, and those that exporters use to work out a shape.

use super::proto::length;
use super::value::{Map, Value, axis};
use super::{Call, unsupported};
use crate::error::{Result, ensure};
use crate::net::constant::Constant;
use crate::net::{damaged, limits};

fn from_integers(values: &[i64]) -> Constant {
    Constant::from_values(values.iter().map(|&value| value as f32).collect())
}

impl Call<'_> {
    pub(super) fn literal(&self) -> Result<Constant> {
        let operator = self.operator;
        let scalar = operator
            .float("value_float")
            .or(operator.integer("value_int").map(|value| value as f32));
        match (operator.tensor("value")?, operator.integers("value_ints")?, scalar) {
            (Some(tensor), ..) => Ok(tensor),
            (_, Some(values), _) => Ok(from_integers(&values)),
            (.., Some(value)) => Constant::from_values(vec![value]).reshaped(&[]),
            _ => unsupported("this kind of constant"),
        }
    }

    fn dims(&self) -> Result<&[usize]> {
        match self.input(0)? {
            Value::Constant(constant) => Ok(constant.dims()),
            Value::Map(map) | Value::Direction(map) => Ok(&map.dims),
            _ => unsupported("this use of a vector's length"),
        }
    }

    pub(super) fn reshape(&self) -> Result<Value> {
        let old = self.dims()?;
        let size = |dims: &[usize]| limits::count(dims, limits::WEIGHTS, "values in one tensor");
        let mut dims: Vec<usize>;
        if self.is("Reshape") {
            // 0 keeps a length, and -1 takes what is left.
            let wanted = self.list("shape", 1)?.ok_or_else(damaged)?;
            let known = wanted.iter().enumerate().map(|(axis, &wanted)| match wanted {
                0 => old.get(axis).copied().ok_or_else(damaged),
                -1 => Ok(1),
                _ => length(wanted),
            });
            dims = known.collect::<Result<_>>()?;
            if let Some(open) = wanted.iter().position(|&wanted| wanted == -1) {
                dims[open] = size(old)? / size(&dims)?.max(1);
            }
        } else if self.is("Flatten") {
            let (outer, inner) =
                old.split_at(axis(self.operator.integer("axis").unwrap_or(1), old.len())?);
            dims = vec![size(outer)?, size(inner)?];
        } else {
            let named = self.list("axes", 1)?.unwrap_or_default();
            let rank = if self.is("Squeeze") { old.len() } else { old.len() + named.len() };
            let named = named.iter().map(|&index| axis(index, rank)).collect::<Result<Vec<_>>>()?;
            if self.is("Squeeze") {
                let kept = |&at: &usize| {
                    if named.is_empty() { old[at] != 1 } else { !named.contains(&at) }
                };
                dims = (0..rank).filter(kept).map(|at| old[at]).collect();
            } else {
                let mut rest = old.iter().copied();
                dims = (0..rank)
                    .map(|at| if named.contains(&at) { 1 } else { rest.next().unwrap_or(0) })
                    .collect();
            }
        }
        limits::count(&[dims.len()], limits::AXES, "axes in one tensor")?;
        ensure!(size(&dims)? == size(old)?, BadModel, "a new shape has another number of values");
        Ok(match self.input(0)?.clone() {
            Value::Constant(constant) => Value::Constant(constant.reshaped(&dims)?),
            Value::Map(map) => Value::Map(Map { dims, ..map }),
            other => other,
        })
    }

    pub(super) fn transpose(&mut self) -> Result<Value> {
        let order = self.operator.integers("perm")?.unwrap_or(vec![1, 0]);
        match (self.input(0)?.clone(), &order[..]) {
            (Value::Map(map), [0, 3, 1, 2] | [0, 2, 3, 1])
                if map.is_image(self.graph, order[1] == 2) =>
            {
                Ok(Value::Map(Map {
                    unpadded: map.unpadded,
                    ..Map::image(self.graph, map.id, order[1] == 3)
                }))
            }
            (Value::Constant(matrix), [1, 0]) if matrix.dims().len() == 2 => {
                self.graph.reserve_weights(matrix.len())?;
                Ok(Value::Constant(matrix.transposed(matrix.dims()[0])))
            }
            _ => unsupported("a transposition other than between NCHW and NHWC"),
        }
    }

    pub(super) fn concat(&mut self) -> Result<Value> {
        let all = 0..self.inputs.len();
        let Value::Map(first) = self.input(0)?.clone() else {
            let lists =
                all.map(|index| self.constant(index)?.integers()).collect::<Result<Vec<_>>>()?;
            return Ok(Value::Constant(from_integers(&lists.concat())));
        };
        let along = axis(self.operator.integer("axis").ok_or_else(damaged)?, first.dims.len())?;
        let parts = all.map(|index| match self.map(index)? {
            map if map.has_channels_on(self.graph, along) => {
                Ok((map.id, 0..self.graph.shape(map.id).channels))
            }
            _ => unsupported("joining maps along anything but their channels"),
        });
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let mut joined = Map { channels_first: along == 1, ..first.with(self.graph.join(&parts)?) };
        joined.dims[along] = self.graph.shape(joined.id).channels;
        Ok(Value::Map(joined))
    }

    /// `Shape`, and `Gather` or `Slice` of what it gives.
    pub(super) fn part_of_shape(&self) -> Result<Constant> {
        let list = match self.input(0)? {
            _ if self.is("Shape") => self.dims()?.iter().map(|&length| length as i64).collect(),
            Value::Constant(list) if list.dims().len() == 1 => list.integers()?,
            _ => return unsupported("picking from anything but a shape"),
        };
        if self.is("Gather") {
            let indices = self.constant(1)?;
            let picked =
                indices.integers()?.into_iter().map(|index| Ok(list[axis(index, list.len())?]));
            return from_integers(&picked.collect::<Result<Vec<_>>>()?).reshaped(indices.dims());
        }
        if self.scalar(4)?.is_some_and(|step| step != 1.0) {
            return unsupported("a slice with steps");
        }
        let count = list.len() as i64;
        let bound = |old: &str, index: usize, of_shape: &str, default: i64| -> Result<usize> {
            let given = self.list(old, index)?.and_then(|list| list.first().copied());
            let at = given.or(self.operator.integer(of_shape)).unwrap_or(default);
            Ok(if at < 0 { at + count } else { at }.clamp(0, count) as usize)
        };
        Ok(from_integers(
            list.get(bound("starts", 1, "start", 0)?..bound("ends", 2, "end", count)?)
                .unwrap_or(&[]),
        ))
    }
}
