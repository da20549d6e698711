//! Every kernel on shapes that leave part of a vector, a panel, a tile or a strip over.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{naive, relative_error};
use crate::net::constant::{Constant, Encoding};
use crate::net::graph::{Activation, Filters, Function, Graph, Id};
use crate::net::shape::{Shape, Window};
use crate::net::{Infer, Kernels, Network, Precision};

const TOLERANCES: [(Precision, f32); 3] =
    [(Precision::F32, 1e-5), (Precision::Int16, 2e-3), (Precision::Int8, 0.08)];

/// Builds a graph with random weights.
struct Builder {
    graph: Graph,
    random: Xoshiro256PlusPlus,
    /// Multiplies the tolerances, which are those of one layer.
    layers: f32,
}

fn constant(values: &[f32]) -> Constant {
    Constant::new(&[values.len()], bytemuck::cast_slice(values).to_vec().into(), Encoding::F32)
        .unwrap()
}

fn window(size: [usize; 2], stride: usize, before: usize, after: usize) -> Window {
    let within = |padding: usize| size.map(|side| padding.min(side - 1));
    Window { size, stride: [stride; 2], before: within(before), after: within(after) }
}

impl Builder {
    fn new([height, width, channels]: [usize; 3]) -> Self {
        let graph = Graph::new(Shape { height, width, channels }).unwrap();
        Self {
            graph,
            random: Xoshiro256PlusPlus::seed_from_u64((height * 1000 + channels) as u64),
            layers: 1.0,
        }
    }

    /// A builder and a map of this shape, laid out as maps inside a network are.
    fn with_map([height, width, channels]: [usize; 3]) -> (Self, Id) {
        let mut builder = Self::new([height, width, 3]);
        let map = builder.conv(0, Window::POINT, channels);
        (builder, map)
    }

    fn values(&mut self, count: usize) -> Vec<f32> {
        (0..count).map(|_| self.random.random_range(-1.0..1.0)).collect()
    }

    fn affine(&mut self, input: Id) -> Id {
        let channels = self.graph.shape(input).channels;
        let (scale, shift) = (self.values(channels), self.values(channels));
        self.graph.affine(input, scale, shift).unwrap()
    }

    fn conv(&mut self, input: Id, window: Window, channels: usize) -> Id {
        let values =
            constant(&self.values(window.taps() * self.graph.shape(input).channels * channels));
        let filters = Filters { values, channels_first: self.random.random() };
        let sums = self.graph.conv(input, window, filters, channels).unwrap();
        self.affine(sums)
    }

    fn depthwise(&mut self, input: Id, window: Window) -> Id {
        let weights = constant(&self.values(window.taps() * self.graph.shape(input).channels));
        let sums = self.graph.depthwise(input, window, &weights).unwrap();
        self.affine(sums)
    }

    /// One of the four kinds of activation. Slopes fall on both sides of 0 and of 1.
    fn activate(&mut self, input: Id, kind: usize) -> Id {
        let slopes =
            self.values(self.graph.shape(input).channels).iter().map(|slope| 2.0 * slope).collect();
        let kinds = [
            Activation::None,
            Activation::Relu,
            Activation::Clamp(-0.5, 6.0),
            Activation::Leaky(slopes),
        ];
        self.graph.activate(input, kinds[kind % 4].clone()).unwrap()
    }

    /// Also asserts that the relaxed kernels give the same bits.
    fn run(&self, input: &[f32], precision: Precision) -> Vec<Vec<f32>> {
        let run = |kernels: Kernels| self.run_on(input, kernels.with_precision(precision));
        // Node 20, which runs the WebAssembly tests, cannot load a module that holds relaxed SIMD.
        #[cfg(not(target_arch = "wasm32"))]
        assert_eq!(run(Kernels::portable()), run(Kernels::relaxed()));
        run(Kernels::portable())
    }

    fn run_on(&self, input: &[f32], kernels: Kernels) -> Vec<Vec<f32>> {
        let mut network = Network::new(self.graph.clone(), kernels).unwrap();
        // What an earlier image leaves in the arena must not matter.
        network.input().fill(1e6);
        network.run();
        network.input().copy_from_slice(input);
        let outputs = network.run().0.to_vec();
        assert_eq!(network.input(), input);
        outputs
    }

    #[track_caller]
    fn check(&mut self, outputs: &[Id]) {
        let input = self.values(self.graph.shape(0).len());
        self.check_on(&input, outputs);
    }

    #[track_caller]
    fn check_on(&mut self, input: &[f32], outputs: &[Id]) {
        self.graph.outputs = outputs.iter().map(|&id| vec![id]).collect();
        let expected = naive::run(&self.graph, input);
        for (precision, tolerance) in TOLERANCES {
            let actual = self.run(input, precision);
            for ((actual, expected), &id) in actual.iter().zip(&expected).zip(outputs) {
                let (error, from, to) =
                    (relative_error(actual, expected), self.graph.shape(0), self.graph.shape(id));
                assert!(
                    error < tolerance * self.layers,
                    "{precision:?}, {from} to node {id} of {to}: error {error}"
                );
            }
        }
    }
}

const SHAPES: [[usize; 3]; 10] = [
    [1, 1, 5],
    [1, 2, 1],
    [2, 1, 4],
    [3, 3, 42],
    [7, 7, 128],
    [5, 6, 12],
    [4, 9, 7],
    [13, 11, 36],
    [6, 5, 208],
    [31, 18, 16],
];

#[crate::portable_test]
fn pointwise_convolution() {
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let (mut builder, map) = Builder::with_map(shape);
        let outputs = [3, 4, 8, 13, 20, 128].map(|channels| {
            let sums = builder.conv(map, Window::POINT, channels);
            builder.activate(sums, index + channels)
        });
        builder.check(&outputs);
    }
}

#[crate::portable_test]
fn dense_convolution_of_images_and_of_maps() {
    let windows = [
        window([3, 3], 1, 1, 1),
        window([3, 3], 2, 0, 1),
        window([5, 5], 2, 1, 2),
        window([1, 7], 1, 3, 3),
        window([7, 1], 1, 3, 3),
        window([1, 1], 2, 0, 0),
        window([2, 3], 3, 0, 0),
    ];
    for shape in [[9, 8, 1], [17, 12, 3], [5, 7, 6], [4, 3, 128], [6, 6, 16]] {
        for (mut builder, map) in [(Builder::new(shape), 0), Builder::with_map(shape)] {
            let scaled = builder.affine(map);
            let outputs = windows.map(|window| builder.conv(scaled, window, 11));
            builder.check(&outputs);
        }
    }
}

#[crate::portable_test]
fn depthwise_convolution_alone_and_before_a_pointwise_one() {
    let windows = [(1, 1, 1), (2, 1, 1), (2, 0, 1), (2, 1, 0), (2, 0, 0), (1, 0, 0), (3, 2, 2)];
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let (mut builder, map) = Builder::with_map(shape);
        let mut windows =
            windows.map(|(stride, before, after)| window([3, 3], stride, before, after)).to_vec();
        windows.extend([window([5, 5], 1, 2, 2), window([shape[0], shape[1]], 1, 0, 0)]);
        windows.retain(|window| window.output(builder.graph.shape(map), 1).is_ok());
        let mut outputs = Vec::new();
        for (kind, window) in windows.into_iter().enumerate() {
            let [alone, feeding] = [0, 1].map(|turn| {
                let sums = builder.depthwise(map, window);
                builder.activate(sums, index + kind + turn)
            });
            outputs.extend([alone, builder.conv(feeding, Window::POINT, 10)]);
        }
        builder.check(&outputs);
    }
}

#[crate::portable_test]
fn residuals_on_either_side_and_with_fewer_channels() {
    for (index, shape) in SHAPES.into_iter().enumerate() {
        let (mut builder, mut map) = Builder::with_map(shape);
        for extra in [0, 6, 4, 17] {
            let spread = builder.depthwise(map, window([3, 3], 1, 1, 1));
            let mixed =
                builder.conv(spread, Window::POINT, builder.graph.shape(map).channels + extra);
            let sum = if index % 2 == 0 {
                builder.graph.add(map, mixed)
            } else {
                builder.graph.add(mixed, map)
            };
            map = builder.activate(sum.unwrap(), 3);
        }
        // None of these can be folded into a convolution.
        let (scaled, spread) =
            (builder.affine(map), builder.depthwise(map, window([3, 3], 1, 1, 1)));
        let sum = builder.graph.add(spread, scaled).unwrap();
        let rescaled = builder.affine(sum);
        let twice = builder.graph.add(rescaled, rescaled).unwrap();
        builder.check(&[map, twice]);
    }
}

#[crate::portable_test]
fn fully_connected_layers() {
    for shape in SHAPES {
        let (mut builder, map) = Builder::with_map(shape);
        let whole = window([shape[0], shape[1]], 1, 0, 0);
        let (first, second) = (builder.conv(map, whole, 9), builder.conv(map, whole, 14));
        let sum = builder.graph.add(first, second).unwrap();
        let activated = builder.activate(sum, 3);
        builder.check(&[activated]);
    }
}

#[crate::portable_test]
fn pooling_resizing_flattening_and_pointwise_steps() {
    for shape in SHAPES {
        let (mut builder, map) = Builder::with_map(shape);
        let graph = &mut builder.graph;
        let mean = graph.average_pool(map, window([shape[0], shape[1]], 1, 0, 0)).unwrap();
        let mut outputs = vec![
            graph.resize(map, 2 * shape[0], 2 * shape[1]).unwrap(),
            graph.resize(map, 3, 5).unwrap(),
            graph.enlarge(map, [2, 3]).unwrap(),
            graph.apply(map, Function::Sigmoid).unwrap(),
            graph.multiply(map, map).unwrap(),
            graph.multiply(map, mean).unwrap(),
            graph.flatten(map, true).unwrap(),
            graph.flatten(map, false).unwrap(),
        ];
        for window in [window([2, 2], 2, 0, 1), window([3, 3], 2, 1, 1), window([3, 2], 1, 2, 1)] {
            outputs.extend([
                graph.max_pool(map, window).unwrap(),
                graph.average_pool(map, window).unwrap(),
            ]);
        }
        builder.check(&outputs);
    }
}

#[crate::portable_test]
fn integer_sums_do_not_overflow_when_every_product_is_as_large_as_it_can_be() {
    for shape @ [_, _, channels] in
        [[2, 3, 4], [2, 3, 64], [3, 3, 1024], [1, 1, 4608], [1, 2, 4608]]
    {
        for (sign, level) in
            [(1.0, 1.99999), (-1.0, 1.99999), (1.0, -1.99999), (1.0, 1e-12), (-1.0, 1e9)]
        {
            let mut builder = Builder::new(shape);
            let filters = Filters {
                values: constant(&vec![sign * 1.999; 8 * channels]),
                channels_first: false,
            };
            let sums = builder.graph.conv(0, Window::POINT, filters, 8).unwrap();
            builder.graph.outputs = vec![vec![sums]];
            let input = vec![level; builder.graph.shape(0).len()];
            for (precision, tolerance) in TOLERANCES {
                let actual = &builder.run(&input, precision)[0];
                let expected = vec![sign * 1.999 * level * channels as f32; actual.len()];
                assert!(
                    relative_error(actual, &expected) < tolerance.max(0.02),
                    "{precision:?}, {channels} channels"
                );
            }
        }
    }
}

#[crate::portable_test]
fn joining_and_slicing_channels() {
    for shape @ [_, _, channels] in SHAPES {
        let (mut builder, map) = Builder::with_map(shape);
        let other = builder.conv(map, Window::POINT, 5);
        let joined = builder
            .graph
            .join(&[(other, 0..5), (map, channels / 3..channels), (other, 2..3)])
            .unwrap();
        // A sum with a wider map reads the lanes that pad the joined one.
        let wider = builder.conv(joined, Window::POINT, channels + 16);
        let sum = builder.graph.add(joined, wider).unwrap();
        builder.check(&[joined, sum]);
    }
}

#[crate::portable_test]
fn byte_sums_do_not_overflow_on_pixels_that_point_along_a_filter() {
    // Cauchy-Schwarz is tight for these, whether the weights are even or a few stand out.
    for (channels, power) in [(64, 0), (128, 1), (208, 3), (512, 9)] {
        let mut builder = Builder::new([3, 3, channels]);
        let weights: Vec<f32> =
            builder.values(9 * channels).iter().map(|x| x.abs().powi(power)).collect();
        let signed: Vec<f32> =
            weights.iter().copied().chain(weights.iter().map(|weight| -weight)).collect();
        let filters = Filters { values: constant(&signed), channels_first: false };
        let sums = builder.graph.conv(0, Window::POINT, filters, 18).unwrap();
        builder.check_on(&weights, &[sums]);
    }
}

#[crate::portable_test]
fn random_chains_of_layers() {
    for seed in 0..150 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pick = |end: usize| random.random_range(0..end);
        let channels = [1, 5, 8, 30, 64, 128];
        let (mut builder, mut map) =
            Builder::with_map([1 + pick(12), 1 + pick(12), channels[pick(6)]]);
        let mut outputs = Vec::new();
        for _ in 0..3 {
            let size = [[3, 3], [1, 1], [1 + pick(4), 1 + pick(4)]][pick(3)];
            let [before, after] = [0; 2].map(|_| size.map(&mut pick));
            let window = Window { size, stride: [1 + pick(2), 1 + pick(2)], before, after };
            if window.output(builder.graph.shape(map), 1).is_err() {
                continue;
            }
            let sums = match pick(4) {
                0 => builder.conv(map, window, channels[1 + pick(5)]),
                1 => builder.conv(map, Window::POINT, channels[1 + pick(5)]),
                2 => builder.depthwise(map, window),
                _ => builder.graph.average_pool(map, window).unwrap(),
            };
            let sum = builder.graph.add(sums, map).unwrap_or(sums);
            map = builder.activate(sum, [0, 3][pick(2)]);
            outputs.extend((pick(3) == 0).then_some(map));
        }
        outputs.push(map);
        builder.layers = 3.0;
        builder.check(&outputs);
    }
}
