//! A tiny network that uses each of the main kernels, for checking an engine.

use super::constant::Constant;
use super::graph::{Activation, Filters, Graph};
use super::shape::{Shape, Window};
use super::{Infer, Kernels, Network, Precision};
use crate::error::Result;

pub(crate) const SAMPLE_SIDE: usize = 10;

/// `noise` gives so many values from 0 to 1, from which the weights are made.
pub(crate) fn run_sample(
    image: &[f32],
    noise: &dyn Fn(usize) -> Vec<f32>,
    kernels: Kernels,
) -> Result<Vec<f32>> {
    let weights =
        |count| Constant::from_values(noise(count).iter().map(|value| value - 0.5).collect());
    let filters = |count| Filters { values: weights(count), channels_first: false };
    let three = Window::new([3, 3], [1, 1])?;
    let mut graph = Graph::new(Shape { height: SAMPLE_SIDE, width: SAMPLE_SIDE, channels: 3 })?;
    // The first layer is too narrow for 8 bits, and the later ones are not.
    let wide = graph.conv(0, three, filters(27 * 64), 64)?;
    let wide = graph.activate(wide, Activation::Relu)?;
    let mixed = graph.depthwise(wide, three, &weights(9 * 64))?;
    let narrow = graph.conv(mixed, Window::POINT, filters(64 * 16), 16)?;
    let narrow = graph.activate(narrow, Activation::Leaky(noise(16)))?;
    let pooled = graph.max_pool(narrow, Window::new([2, 2], [2, 2])?)?;
    let vector = graph.conv(pooled, three, filters(9 * 16 * 8), 8)?;
    graph.outputs = vec![vec![narrow, vector]];
    let mut network = Network::new(graph, kernels.with_precision(Precision::Int8))?;
    network.input().copy_from_slice(image);
    Ok(network.run().get(0).to_vec())
}
