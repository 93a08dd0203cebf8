//! What TensorFlow charges against its CPU and RAM budgets.

use super::pipeline::{Class, Node, Pipeline, ROOT};

/// An input with fewer elements than this is blended with its siblings, once this many of those have more.
const ENOUGH: f64 = 30.0;

/// For each live node, the work per element in its subtree, whatever the parallelism.
pub fn processing_times(pipeline: &Pipeline) -> Vec<f64> {
    let nodes = &pipeline.nodes;
    let mut times = vec![0.0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.live) {
        let (mut total, mut count, mut history, mut history_count) = (0.0, 0.0, 0.0, 0.0);
        for input in node.inputs.clone().filter(|&input| nodes[input].on) {
            let (mut time, elements) = (times[input], nodes[input].elements);
            if elements >= ENOUGH {
                history += time;
                history_count += 1.0;
            } else if history_count >= ENOUGH {
                let weight = 1.0 / f64::from(2u32 << elements as u32);
                time = (1.0 - weight) * time + weight * history / history_count;
            }
            total += time;
            count += 1.0;
        }
        times[index] = match node.class {
            Class::Unknown => total,
            Class::Ratio => node.self_time + node.ratio * total,
            Class::Interleave if count < 2.0 => node.self_time,
            Class::Interleave => node.self_time + (total - times[node.inputs.start]) / (count - 1.0),
        };
    }
    times
}

/// What the node's buffer holds when full. Shuffle buffers and caches count for nothing.
pub fn maximum_buffered_bytes(pipeline: &Pipeline, node: &Node) -> f64 {
    if !node.is_async {
        return 0.0;
    }
    let capacity = if node.class == Class::Interleave { node.max_buffered_elements } else { node.buffer_size };
    pipeline.value(capacity.or(node.parallelism)).unwrap_or(0.0) * node.element_bytes / node.memory_ratio
}

pub fn total_maximum_buffered_bytes(pipeline: &Pipeline) -> f64 {
    total(pipeline, |node| maximum_buffered_bytes(pipeline, node))
}

pub fn total_buffered_bytes(pipeline: &Pipeline) -> f64 {
    total(pipeline, |node| if node.buffer_size.or(node.parallelism).is_some() { node.buffered_bytes } else { 0.0 })
}

fn total(pipeline: &Pipeline, bytes: impl Fn(&Node) -> f64) -> f64 {
    if !pipeline.nodes[ROOT].on {
        return 0.0;
    }
    pipeline.nodes.iter().filter(|node| node.live).fold(0.0, |total, node| total + bytes(node))
}
