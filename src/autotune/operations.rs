//! Groups the nodes that come from one call in the user's program. Each reader of an interleave has its own copy of
//! every node in the reader function, and a setting there applies to all the copies.

use super::pipeline::{Class, Pipeline, ROOT};

pub struct Operations {
    /// For each node, the first of its copies, which stands for the operation.
    pub first: Vec<usize>,
    /// For each node, the next of its copies, in no particular order. The root ends each list.
    next: Vec<usize>,
}

impl Operations {
    pub fn new(pipeline: &Pipeline) -> Self {
        let nodes = &pipeline.nodes;
        let (mut first, mut next) = (vec![ROOT; nodes.len()], vec![ROOT; nodes.len()]);
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let (parent, model) = (&nodes[node.parent], &nodes[first[node.parent]]);
            let position = index - parent.inputs.start;
            let twin = model.inputs.start + if parent.class == Class::Interleave { position.min(1) } else { position };
            first[index] = index;
            if twin < index.min(model.inputs.end) && nodes[twin].name == node.name && nodes[twin].class == node.class {
                first[index] = first[twin];
                next[index] = std::mem::replace(&mut next[first[twin]], index);
            }
        }
        Self { first, next }
    }

    /// The node and its copies.
    pub fn copies(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.first[node]), |&copy| Some(self.next[copy]).filter(|&next| next != ROOT))
    }
}
