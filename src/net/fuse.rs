//! Folds scales, biases, residuals and activations into the operator that they follow.

use super::graph::{Activation, Graph, Id, Node, Op};

/// The nodes that still have to run, at their old positions, and how often each is read.
pub(super) struct Fused {
    pub nodes: Vec<Option<Node>>,
    pub readers: Vec<usize>,
}

pub(super) fn fuse(graph: Graph) -> Fused {
    let mut readers = vec![0; graph.nodes.len()];
    graph.outputs.iter().flatten().for_each(|&id| readers[id] += 1);
    // The caller counts as a reader of the input, so that a run leaves it as it was.
    readers[0] += 1;
    for (id, node) in graph.nodes.iter().enumerate().rev() {
        if readers[id] > 0 {
            node.sources().for_each(|source| readers[source] += 1);
        }
    }
    let nodes = graph
        .nodes
        .into_iter()
        .zip(&readers)
        .map(|(node, &count)| (count > 0).then_some(node))
        .collect();
    let mut fused = Fused { nodes, readers };
    (0..fused.nodes.len()).for_each(|id| fused.fold(id));
    fused
}

impl Fused {
    /// Takes the node out of the graph if nothing else reads it and `wanted` accepts it.
    pub fn take_if(&mut self, id: Id, wanted: impl FnOnce(&Node) -> bool) -> Option<Node> {
        self.nodes[id].take_if(|node| self.readers[id] == 1 && wanted(node))
    }

    /// Replaces a map with the node before it, which thereby moves past the map's residual.
    fn fold(&mut self, id: Id) {
        let Some(mut map) = self.nodes[id].take_if(|node| matches!(node.op, Op::Map)) else {
            return;
        };
        let only_activates = map.residual.is_none() && is_identity(&map);
        let absorbs = |node: &Node| {
            let linear =
                node.activation == Activation::None && (node.residual.is_none() || only_activates);
            let able = match node.op {
                Op::Map | Op::Conv(..) => true,
                Op::Depthwise(..) => map.residual.is_none(),
                _ => false,
            };
            linear && able && node.shape == map.shape
        };
        let mut before = self.take_if(map.inputs[0], absorbs);
        if before.is_none()
            && let Some(other) = map.residual
        {
            // A fresh sum has no scale, so its sides can change places.
            before = self.take_if(other, absorbs);
            if before.is_some() {
                map.residual = Some(map.inputs[0]);
            }
        }
        self.nodes[id] = Some(match before {
            Some(before) => chain(before, map),
            None => map,
        });
    }
}

fn is_identity(node: &Node) -> bool {
    node.scale.iter().all(|&scale| scale == 1.0) && node.shift.iter().all(|&shift| shift == 0.0)
}

fn chain(mut first: Node, then: Node) -> Node {
    for channel in 0..first.scale.len() {
        first.scale[channel] *= then.scale[channel];
        first.shift[channel] = first.shift[channel] * then.scale[channel] + then.shift[channel];
    }
    Node { residual: first.residual.or(then.residual), activation: then.activation, ..first }
}
