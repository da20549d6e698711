//! Convolution, fully connected layers, pooling, resizing and padding.

use super::proto::length;
use super::value::{Map, axis};
use super::{Call, unsupported};
use crate::error::{Result, ensure};
use crate::net::constant::Constant;
use crate::net::damaged;
use crate::net::graph::{Filters, Id};
use crate::net::shape::{Shape, Window};

/// Groups are run together until they read this many channels, so that the tiles are filled.
const GROUP_BUNDLE: usize = 8;

impl Call<'_> {
    pub(super) fn conv(&mut self) -> Result<Map> {
        let (input, weights) = (self.map(0)?, self.constant(1)?);
        let from = input.nchw(self.graph)?;
        let [filters, per_group, height, width] = *weights.dims() else {
            return unsupported("this number of axes");
        };
        let groups = length(self.operator.integer("group").unwrap_or(1))?;
        let fits = per_group.checked_mul(groups) == Some(from.channels)
            && filters > 0
            && filters % groups == 0;
        ensure!(fits, BadModel, "a convolution's weights do not fit its input");

        let (mut source, mut window) = (input.id, self.window([height, width], from)?);
        if let Some((inner, border)) = input.unpadded {
            let merged = window.padded(border.before, border.after);
            if merged.output(self.graph.shape(inner), filters).is_ok() {
                (source, window) = (inner, merged);
            }
        }
        let sums = if groups == 1 {
            self.graph.conv(
                source,
                window,
                Filters { values: weights, channels_first: true },
                filters,
            )?
        } else if groups == from.channels && filters == groups {
            self.graph.reserve_weights(weights.len())?;
            self.graph.depthwise(source, window, &weights.transposed(filters))?
        } else {
            self.grouped_conv(source, window, &weights, groups)?
        };
        let bias = self.optional(2).map(|_| self.constant(2)?.per_channel(filters)).transpose()?;
        let biased =
            self.graph.affine(sums, vec![1.0; filters], bias.unwrap_or(vec![0.0; filters]))?;
        Ok(Map::image(self.graph, biased, true))
    }

    /// An ordinary convolution for each bundle of groups, with zeros where a group has no weights.
    fn grouped_conv(
        &mut self,
        source: Id,
        window: Window,
        weights: &Constant,
        groups: usize,
    ) -> Result<Id> {
        let (filters, channels) = (weights.dims()[0] / groups, weights.dims()[1]);
        let (bundle, depth) = (GROUP_BUNDLE.div_ceil(channels), channels * window.taps());
        self.graph.reserve_weights(weights.len() * bundle)?;
        let mut parts = Vec::new();
        for first in (0..groups).step_by(bundle) {
            let count = bundle.min(groups - first);
            let mut values = vec![0.0; count * filters * count * depth];
            for (filter, row) in values.chunks_exact_mut(count * depth).enumerate() {
                weights.read(
                    (first * filters + filter) * depth,
                    &mut row[filter / filters * depth..][..depth],
                );
            }
            let slice =
                self.graph.join(&[(source, first * channels..(first + count) * channels)])?;
            let values = Constant::from_values(values);
            let part = self.graph.conv(
                slice,
                window,
                Filters { values, channels_first: true },
                count * filters,
            )?;
            parts.push((part, 0..count * filters));
        }
        self.graph.join(&parts)
    }

    /// A convolution whose window is the whole map.
    pub(super) fn fully_connected(&mut self) -> Result<Map> {
        let (input, weights) = (self.map(0)?, self.constant(1)?);
        let from = self.graph.shape(input.id);
        let (&[rows, columns], None | Some(0)) = (weights.dims(), self.operator.integer("transA"))
        else {
            return unsupported("this kind of matrix product");
        };
        let (count, depth, values) = match self.operator.integer("transB") {
            Some(1) => (rows, columns, weights),
            _ => {
                self.graph.reserve_weights(weights.len())?;
                (columns, rows, weights.transposed(rows))
            }
        };
        ensure!(
            input.dims.last() == Some(&depth) && depth == from.len(),
            BadModel,
            "a matrix does not fit its input"
        );
        let filters = Filters { values, channels_first: input.channels_first };
        let sums = self.graph.conv(input.id, Window::new(from.size(), [1, 1])?, filters, count)?;

        let [alpha, beta] = ["alpha", "beta"].map(|name| self.operator.float(name).unwrap_or(1.0));
        let mut bias = vec![0.0; count];
        if self.optional(2).is_some() {
            bias = self.constant(2)?.per_channel(count)?.iter().map(|bias| bias * beta).collect();
        }
        let dims = [&input.dims[..input.dims.len() - 1], &[count]].concat();
        Ok(Map { dims, ..input.with(self.graph.affine(sums, vec![alpha; count], bias)?) })
    }

    pub(super) fn pool(&mut self, largest: bool) -> Result<Map> {
        let input = self.map(0)?;
        let from = input.nchw(self.graph)?;
        let declared = self.window(self.lengths("kernel_shape", 0)?, from)?;
        let window = if self.operator.integer("ceil_mode") == Some(1) {
            declared.rounding_up(from)
        } else {
            declared
        };
        let counts_padding = self.operator.integer("count_include_pad") == Some(1)
            && (declared.before, declared.after) != ([0, 0], [0, 0]);
        let id = if largest {
            self.graph.max_pool(input.id, window)?
        } else if !counts_padding {
            self.graph.average_pool(input.id, window)?
        } else if window == declared {
            self.same_filter_for_each_channel(input.id, window, |_| 1.0 / window.taps() as f32)?
        } else {
            return unsupported("`ceil_mode` together with `count_include_pad`");
        };
        Ok(Map::image(self.graph, id, true))
    }

    pub(super) fn global_average(&mut self, has_axes: bool) -> Result<Map> {
        let input = self.map(0)?;
        let axes = if has_axes { self.list("axes", 1)?.unwrap_or_default() } else { vec![2, 3] };
        let axes = axes.iter().map(|&index| axis(index, 4)).collect::<Result<Vec<_>>>()?;
        let channels_first = match axes[..] {
            [2, 3] | [3, 2] if input.is_image(self.graph, true) => true,
            [1, 2] | [2, 1] if input.is_image(self.graph, false) => false,
            _ => return unsupported("a mean over anything but all the pixels"),
        };
        let from = self.graph.shape(input.id);
        let id = self.graph.average_pool(input.id, Window::new(from.size(), [1, 1])?)?;
        let mean = Map::image(self.graph, id, channels_first);
        Ok(if self.operator.integer("keepdims") == Some(0) {
            Map { dims: vec![1, from.channels], ..mean }
        } else {
            mean
        })
    }

    /// Nearest-neighbour by whole factors, as PyTorch exports it.
    pub(super) fn enlarge(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        input.nchw(self.graph)?;
        let ways = ["mode", "coordinate_transformation_mode", "nearest_mode"]
            .map(|name| self.operator.text(name));
        let is_plain = matches!(ways, [b"" | b"nearest", b"asymmetric", b"floor"])
            && self.optional(3).is_none();
        let is_whole = |scale: f32| scale >= 1.0 && scale.fract() == 0.0;
        match is_plain.then(|| self.constant(2)?.per_channel(4)).transpose()?.as_deref() {
            Some(&[1.0, 1.0, down, across]) if is_whole(down) && is_whole(across) => {
                let id = self.graph.enlarge(input.id, [down as usize, across as usize])?;
                Ok(Map::image(self.graph, id, true))
            }
            _ => unsupported("resizing other than by repeating pixels"),
        }
    }

    /// A convolution that follows takes the border as its own padding, and this node is then dropped.
    pub(super) fn pad(&mut self) -> Result<Map> {
        let input = self.map(0)?;
        let (given, rank) = (self.list("pads", 1)?.unwrap_or_default(), input.dims.len());
        let axes = self.list("axes", 3)?.unwrap_or_else(|| (0..rank as i64).collect());
        ensure!(given.len() == 2 * axes.len(), BadModel, "its padding does not fit its axes");
        // Before each axis, and then after each.
        let mut pads = vec![0; 2 * rank];
        for (place, &index) in axes.iter().enumerate() {
            let at = axis(index, rank)?;
            (pads[at], pads[rank + at]) =
                (length(given[place])?, length(given[axes.len() + place])?);
        }
        let fill = self.scalar(2)?.or(self.operator.float("value")).unwrap_or(0.0);
        let zeros = fill == 0.0 && matches!(self.operator.text("mode"), b"" | b"constant");
        let (before, after, channels_first) = match pads[..] {
            _ if pads.iter().all(|&pad| pad == 0) => return Ok(input),
            [0, 0, top, left, 0, 0, bottom, right] if zeros && input.is_image(self.graph, true) => {
                ([top, left], [bottom, right], true)
            }
            [0, top, left, 0, 0, bottom, right, 0]
                if zeros && input.is_image(self.graph, false) =>
            {
                ([top, left], [bottom, right], false)
            }
            _ => return unsupported("padding other than a border of zeros"),
        };
        // A filter with one tap of 1 copies the map, and its padding makes room for the border.
        let border = [0, 1].map(|axis| before[axis] + after[axis]);
        let window = Window::new(border.map(|border| border + 1), [1, 1])?.padded(border, border);
        let copying = after[0] * window.size[1] + after[1];
        let id =
            self.same_filter_for_each_channel(input.id, window, |tap| f32::from(tap == copying))?;
        let unpadded = Some((input.id, Window::POINT.padded(before, after)));
        Ok(Map { unpadded, ..Map::image(self.graph, id, channels_first) })
    }

    fn same_filter_for_each_channel(
        &mut self,
        input: Id,
        window: Window,
        weight: impl Fn(usize) -> f32,
    ) -> Result<Id> {
        let channels = self.graph.shape(input).channels;
        self.graph.reserve_weights(window.taps().saturating_mul(channels))?;
        let weights = (0..window.taps() * channels).map(|index| weight(index / channels)).collect();
        self.graph.depthwise(input, window, &Constant::from_values(weights))
    }

    fn window(&self, size: [usize; 2], input: Shape) -> Result<Window> {
        if self.lengths("dilations", 1)? != [1, 1] {
            return unsupported("dilation");
        }
        let window = Window::new(size, self.lengths("strides", 1)?)?;
        let same = window.same(input);
        let [top, left, bottom, right] = self.lengths("pads", 0)?;
        Ok(match self.operator.text("auto_pad") {
            b"" | b"NOTSET" => window.padded([top, left], [bottom, right]),
            b"VALID" => window,
            b"SAME_UPPER" => same,
            b"SAME_LOWER" => window.padded(same.after, same.before),
            _ => return Err(damaged()),
        })
    }

    fn lengths<const N: usize>(&self, attribute: &str, default: usize) -> Result<[usize; N]> {
        let Some(values) = self.operator.integers(attribute)? else { return Ok([default; N]) };
        values
            .into_iter()
            .map(length)
            .collect::<Result<Vec<_>>>()?
            .try_into()
            .map_err(|_| damaged())
    }
}
