//! PyTorch writes an operation once for each of its outputs, and does not say which output that is.

use super::node::{Input, Node};
use crate::base::limits::NAME_BYTES;
use std::collections::HashMap;

const SEVERAL_OUTPUTS: [&str; 10] =
    ["lstm", "lstm_cell", "gru", "rnn_tanh", "rnn_relu", "_native_multi_head_attention", "max", "min", "sort", "topk"];

/// Makes one node of those in a scope that have such an operation and the same inputs, or one LSTM would look like three.
pub fn join_outputs(nodes: &mut Vec<Node>) {
    // By scope, operation and inputs: the place of the first such node, and how many there have been.
    let mut firsts: HashMap<(String, String, Vec<String>), (usize, usize)> = HashMap::new();
    // By the name of a node that is gone: the place of the one that stays, and which output it is there.
    let mut joined: HashMap<String, (usize, usize)> = HashMap::new();
    let mut kept: Vec<Node> = Vec::new();
    for node in nodes.drain(..) {
        if node.name.len() <= NAME_BYTES
            && node.op.strip_prefix("aten::").is_some_and(|op| SEVERAL_OUTPUTS.contains(&op))
        {
            let scope = node.name.rsplit_once('/').map_or("", |(scope, _)| scope);
            let inputs = node.inputs.iter().map(|input| input.node.clone()).collect();
            let (place, outputs) = firsts.entry((scope.into(), node.op.clone(), inputs)).or_insert((kept.len(), 0));
            *outputs += 1;
            if let Some(first) = kept.get_mut(*place) {
                first.shapes.resize(*outputs - 1, None);
                first.shapes.push(node.shapes.into_iter().next().flatten());
                joined.insert(node.name, (*place, *outputs - 1));
                continue;
            }
        }
        kept.push(node);
    }
    let names: HashMap<usize, String> = joined.values().map(|&(place, _)| (place, kept[place].name.clone())).collect();
    for input in kept.iter_mut().flat_map(|node| &mut node.inputs) {
        if let Some((place, port)) = joined.get(&input.node) {
            (input.node, input.port) = (names[place].clone(), *port);
        }
    }
    *nodes = kept;
}

/// A module's results are packed into a tuple, and unpacked in order. Each then takes only its own item, and not all.
pub fn match_tuples(nodes: &mut [Node]) {
    let mut unpackers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, node) in nodes.iter().enumerate() {
        if let ("prim::TupleUnpack", [tuple]) = (node.op.as_str(), &node.inputs[..]) {
            unpackers.entry(&tuple.node).or_default().push(place);
        }
    }
    let mut items: Vec<(usize, Input)> = Vec::new();
    for tuple in nodes.iter().filter(|node| node.op == "prim::TupleConstruct") {
        let places = unpackers.remove(tuple.name.as_str()).filter(|places| places.len() == tuple.inputs.len());
        items.extend(places.into_iter().flatten().zip(tuple.inputs.iter().cloned()));
    }
    for (place, item) in items {
        nodes[place].inputs = vec![item];
    }
}
