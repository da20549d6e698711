//! Runs a graph one value at a time, with no fusing, packing or SIMD.

use crate::net::graph::{Activation, Function, Graph, Node, Op};
use crate::net::shape::{Shape, Window};

struct Tensor {
    shape: Shape,
    values: Vec<f32>,
}

impl Tensor {
    fn at(&self, y: usize, x: usize, channel: usize) -> f32 {
        self.values[(y * self.shape.width + x) * self.shape.channels + channel]
    }

    /// `(tap, y, x)` for each tap of the window that falls inside.
    fn under(
        &self,
        window: Window,
        y: usize,
        x: usize,
    ) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..window.taps()).filter_map(move |tap| {
            let y = (y * window.stride[0] + tap / window.size[1]).checked_sub(window.before[0])?;
            let x = (x * window.stride[1] + tap % window.size[1]).checked_sub(window.before[1])?;
            (y < self.shape.height && x < self.shape.width).then_some((tap, y, x))
        })
    }
}

pub fn run(graph: &Graph, input: &[f32]) -> Vec<Vec<f32>> {
    let mut maps = vec![Tensor { shape: graph.shape(0), values: input.to_vec() }];
    for node in &graph.nodes[1..] {
        let Shape { width, channels, .. } = node.shape;
        let weights =
            if let Op::Conv(_, filters) = &node.op { filters.values.to_vec() } else { Vec::new() };
        let values = (0..node.shape.len()).map(|index| {
            let (y, x, channel) =
                (index / channels / width, index / channels % width, index % channels);
            let residual =
                node.residual.map(|id| &maps[id]).filter(|map| channel < map.shape.channels);
            let value = operate(node, &weights, &maps, (y, x, channel)) * node.scale[channel]
                + node.shift[channel]
                + residual.map_or(0.0, |map| map.at(y, x, channel));
            match &node.activation {
                Activation::Relu => value.max(0.0),
                Activation::Clamp(low, high) => value.clamp(*low, *high),
                Activation::Leaky(slopes) if value < 0.0 => value * slopes[channel],
                _ => value,
            }
        });
        let values = values.collect();
        maps.push(Tensor { shape: node.shape, values });
    }
    graph
        .outputs
        .iter()
        .map(|parts| parts.iter().flat_map(|&id| maps[id].values.clone()).collect())
        .collect()
}

fn operate(
    node: &Node,
    weights: &[f32],
    maps: &[Tensor],
    (y, x, channel): (usize, usize, usize),
) -> f32 {
    let input = &maps[node.inputs[0]];
    let channels = input.shape.channels;
    match &node.op {
        Op::Input | Op::Map => input.at(y, x, channel),
        Op::Conv(window, filters) => {
            let filter = &weights[channel * window.taps() * channels..];
            let index = |tap, c| {
                if filters.channels_first { c * window.taps() + tap } else { tap * channels + c }
            };
            let tap_sum = |(tap, y, x)| {
                (0..channels).map(|c| input.at(y, x, c) * filter[index(tap, c)]).sum::<f32>()
            };
            input.under(*window, y, x).map(tap_sum).sum()
        }
        Op::Depthwise(window, weights) => input
            .under(*window, y, x)
            .map(|(tap, y, x)| input.at(y, x, channel) * weights[tap * channels + channel])
            .sum(),
        Op::MaxPool(window) => input
            .under(*window, y, x)
            .map(|(_, y, x)| input.at(y, x, channel))
            .fold(f32::MIN, f32::max),
        Op::AveragePool(window) => {
            let under = || input.under(*window, y, x);
            under().map(|(_, y, x)| input.at(y, x, channel)).sum::<f32>() / under().count() as f32
        }
        Op::Join(parts) => {
            let mut all = node
                .inputs
                .iter()
                .zip(parts)
                .flat_map(|(&id, part)| part.clone().map(move |c| (id, c)));
            all.nth(channel).map(|(id, channel)| maps[id].at(y, x, channel)).unwrap()
        }
        Op::Function(Function::Sigmoid) => 1.0 / (1.0 + (-input.at(y, x, channel)).exp()),
        Op::Function(Function::Round) => input.at(y, x, channel).round_ties_even(),
        Op::Product => {
            let gate = &maps[node.inputs[1]];
            input.at(y, x, channel) * gate.at(y % gate.shape.height, x % gate.shape.width, channel)
        }
        Op::Flatten { channels_first: false } => input.values[channel],
        Op::Flatten { channels_first: true } => {
            input.values[channel % input.shape.pixels() * channels + channel / input.shape.pixels()]
        }
        Op::Enlarge => input.at(
            y * input.shape.height / node.shape.height,
            x * input.shape.width / node.shape.width,
            channel,
        ),
        Op::Resize => {
            // A triangle of weights around the source position, which stays between the outer centres.
            let weight = |at: usize, to: usize, source: usize, from: usize| {
                let centre = ((at as f32 + 0.5) * from as f32 / to as f32 - 0.5)
                    .clamp(0.0, from as f32 - 1.0);
                (1.0 - (centre - source as f32).abs()).max(0.0)
            };
            let Shape { height, width, .. } = input.shape;
            let share = |row, column| {
                weight(y, node.shape.height, row, height)
                    * weight(x, node.shape.width, column, width)
            };
            (0..height * width)
                .map(|at| share(at / width, at % width) * input.at(at / width, at % width, channel))
                .sum()
        }
    }
}
