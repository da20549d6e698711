//! Turns a graph into steps: picks each kernel, packs its weights and gives each map a place.

use std::ops::Range;
use std::sync::Arc;

use super::arena::{Arena, Layout, Places};
use super::fuse::{Fused, fuse};
use super::graph::{Function, Graph, Id, Node, Op};
use super::kernels::{
    Conv, Dense, Depthwise, Kernels, Map, Patches, Scratch, Source, Sources, apply, average_pool,
    enlarge, flatten, join, max_pool, multiply, resize,
};
use super::limits;
use super::shape::Window;
use crate::error::{Result, ensure};

enum Kernel {
    Conv(Box<Conv>),
    Dense(Dense),
    Depthwise(Depthwise),
    Map(Map),
    MaxPool(Window),
    AveragePool(Window),
    Join(Vec<Range<usize>>),
    Resize,
    Enlarge,
    Function(Function),
    Product,
    Flatten { channels_first: bool },
}

struct Step {
    kernel: Kernel,
    inputs: Vec<Id>,
    residual: Option<Id>,
    output: Id,
}

/// A network that is ready to run, and all the memory it needs for that. Clones share the weights.
#[derive(Clone)]
pub(super) struct Plan {
    steps: Arc<[Step]>,
    pub arena: Arena,
    scratch: Scratch,
}

impl Plan {
    pub fn new(graph: Graph, kernels: Kernels) -> Result<Self> {
        let kept: Vec<Id> = graph.outputs.iter().flatten().copied().collect();
        let mut layouts: Vec<Layout> =
            graph.nodes.iter().map(|node| Layout::padded(node.shape)).collect();
        layouts[0] = Layout::dense(layouts[0].shape);
        let mut fused = fuse(graph);
        let mut sources = take_depthwise_sources(&mut fused, &layouts);

        let mut steps = Vec::new();
        let mut scratch = Scratch::default();
        for (output, node) in fused.nodes.into_iter().enumerate().skip(1) {
            let Some(node) = node else { continue };
            let source = sources[output].take();
            let inputs = source.as_ref().unwrap_or(&node).inputs.clone();
            let from = layouts[inputs[0]];
            if matches!(node.op, Op::Map) && !from.is_whole_vectors() {
                layouts[output] = from;
            }
            // Only these kernels can read an image of three channels as the caller writes it.
            let reads_dense = match node.op {
                Op::Join(_) => node.inputs.len(),
                Op::Map | Op::Conv(..) | Op::Flatten { .. } => 1,
                _ => 0,
            };
            let readable =
                node.sources().skip(reads_dense).all(|id| layouts[id].is_whole_vectors())
                    && (node.residual.is_none() || layouts[output].is_whole_vectors());
            ensure!(readable, BadModel, "its first layer is not a convolution");

            let kernel = Kernel::new(&node, source, from, kernels, &mut scratch)?;
            steps.push(Step { kernel, inputs, residual: node.residual, output });
        }
        let arena = place(&steps, &kept, layouts)?;
        Ok(Self { steps: steps.into(), arena, scratch })
    }

    pub fn run(&mut self) {
        for step in self.steps.iter() {
            let (maps, out) = self.arena.split(step.output);
            let sources = Sources {
                input: maps.get(step.inputs[0]),
                residual: step.residual.map(|id| maps.get(id)),
            };
            match &step.kernel {
                Kernel::Conv(conv) => conv.run(sources, out, &mut self.scratch),
                Kernel::Dense(dense) => dense.run(sources, out, &mut self.scratch),
                Kernel::Depthwise(depthwise) => depthwise.run(sources.input, 0, out),
                Kernel::Map(map) => map.run(sources, out),
                Kernel::MaxPool(window) => max_pool(*window, sources.input, out),
                Kernel::AveragePool(window) => average_pool(*window, sources.input, out),
                Kernel::Join(channels) => join(
                    step.inputs.iter().map(|&id| maps.get(id)).zip(channels.iter().cloned()),
                    out,
                ),
                Kernel::Resize => resize(sources.input, out),
                Kernel::Enlarge => enlarge(sources.input, out),
                Kernel::Function(function) => apply(*function, sources.input, out),
                Kernel::Product => multiply(sources.input, maps.get(step.inputs[1]), out),
                Kernel::Flatten { channels_first } => flatten(sources.input, *channels_first, out),
            }
        }
    }
}

impl Kernel {
    fn new(
        node: &Node,
        source: Option<Node>,
        from: Layout,
        kernels: Kernels,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        Ok(match &node.op {
            Op::Conv(window, filters)
                if node.shape.pixels() == 1 && source.is_none() && covers(*window, from) =>
            {
                Self::Dense(Dense::new(node, filters, from.shape, kernels, scratch)?)
            }
            Op::Conv(window, filters) => {
                let source = match &source {
                    Some(before @ Node { op: Op::Depthwise(window, weights), .. }) => {
                        Source::Depthwise(Depthwise::new(before, *window, weights)?)
                    }
                    _ if *window == Window::POINT && from.is_whole_vectors() => Source::Pixels,
                    _ => Source::Patches(Patches::new(*window, from.shape, node.shape)?),
                };
                Self::Conv(Box::new(Conv::new(
                    node, filters, source, from.shape, kernels, scratch,
                )?))
            }
            Op::Depthwise(window, weights) => {
                Self::Depthwise(Depthwise::new(node, *window, weights)?)
            }
            Op::Map | Op::Input => Self::Map(Map::new(node)?),
            Op::MaxPool(window) => Self::MaxPool(*window),
            Op::AveragePool(window) => Self::AveragePool(*window),
            Op::Join(channels) => Self::Join(channels.clone()),
            Op::Resize => Self::Resize,
            Op::Enlarge => Self::Enlarge,
            Op::Function(function) => Self::Function(*function),
            Op::Product => Self::Product,
            &Op::Flatten { channels_first } => Self::Flatten { channels_first },
        })
    }
}

fn covers(window: Window, input: Layout) -> bool {
    window.size == input.shape.size() && window.before == [0, 0]
}

/// For each pointwise convolution, the depthwise one that feeds only it. The two run as one step,
/// and the map between them is never stored.
fn take_depthwise_sources(fused: &mut Fused, layouts: &[Layout]) -> Vec<Option<Node>> {
    let feeds = |node: &Node| {
        matches!(node.op, Op::Depthwise(..)) && layouts[node.inputs[0]].is_whole_vectors()
    };
    (0..layouts.len())
        .map(|id| match &fused.nodes[id] {
            Some(Node { op: Op::Conv(Window::POINT, _), inputs, .. }) => {
                fused.take_if(inputs[0], feeds)
            }
            _ => None,
        })
        .collect()
}

/// Lets a map reuse the place of those that nothing will read again.
fn place(steps: &[Step], kept: &[Id], layouts: Vec<Layout>) -> Result<Arena> {
    let mut last_read = vec![0; layouts.len()];
    for step in steps {
        step.inputs.iter().chain(&step.residual).for_each(|&id| last_read[id] = step.output);
    }
    kept.iter().chain(&[0]).for_each(|&id| last_read[id] = Id::MAX);

    let mut places = Places::new(layouts);
    for id in std::iter::once(0).chain(steps.iter().map(|step| step.output)) {
        places.release(|other| last_read[other] < id);
        places.claim(id);
        limits::count(&[places.bytes()], limits::WORKING_MEMORY, "bytes of feature maps")?;
    }
    Ok(places.into_arena())
}
