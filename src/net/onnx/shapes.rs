//! Operators that rearrange values, and those that exporters use to work out a shape.

use std::ops::Range;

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
            Value::Direction(map) => Value::Direction(Map { dims, ..map }),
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
            let list = |index| match self.constant(index)? {
                list if list.dims().len() == 1 => list.integers(),
                _ => unsupported("joining constants other than shapes"),
            };
            let lists = all.map(list).collect::<Result<Vec<_>>>()?;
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

    pub(super) fn slice_channels(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        let axes = self.list("axes", 3)?;
        let (mut along, mut kept) = (None, 0..0);
        for place in 0..self.list("starts", 1)?.ok_or_else(damaged)?.len() {
            let named = axes.as_ref().map_or(Some(place as i64), |axes| axes.get(place).copied());
            let at = axis(named.ok_or_else(damaged)?, input.dims.len())?;
            match self.span(place, input.dims[at])? {
                span if span.len() == input.dims[at] => {}
                span if input.has_channels_on(self.graph, at) && along.is_none() => {
                    (along, kept) = (Some(at), span)
                }
                _ => return unsupported("a slice of anything but channels"),
            }
        }
        let Some(along) = along else { return Ok(input) };
        let id = self.graph.join(&[(input.id, kept.clone())])?;
        let mut part = input.with(id);
        part.dims[along] = kept.len();
        Ok(part)
    }

    /// What a `Slice`'s entry number `place`, or a `Shape`, keeps of `count` values.
    fn span(&self, place: usize, count: usize) -> Result<Range<usize>> {
        let entry =
            |name, index| Ok(self.list(name, index)?.and_then(|list| list.get(place).copied()));
        if entry("steps", 4)?.is_some_and(|step| step != 1) {
            return unsupported("a slice with steps");
        }
        let count = count as i64;
        let bound = |name, index, of_shape, default| -> Result<usize> {
            let at = entry(name, index)?.or(self.operator.integer(of_shape)).unwrap_or(default);
            Ok(if at < 0 { at + count } else { at }.clamp(0, count) as usize)
        };
        let start = bound("starts", 1, "start", 0)?;
        Ok(start..bound("ends", 2, "end", count)?.max(start))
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
        Ok(from_integers(&list[self.span(0, list.len())?]))
    }
}
