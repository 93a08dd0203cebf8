//! Which nodes can take more threads, how many, and what the pipeline then looks like.

use super::operations::Operations;
use super::pipeline::{Class, Node, PARALLELISM, Parameter, Pipeline, Role};
use super::pool::MOST_THREADS;

/// Whether the node has a parallelism, or TensorFlow has a parallel form of it.
pub fn is_adjustable(node: &Node) -> bool {
    match node.class {
        _ if node.parallelism.is_some() => node.is_async,
        Class::Interleave => node.name == "Interleave",
        _ => matches!(node.name, "Map" | "Filter" | "BatchV2"),
    }
}

/// Gives an operation `threads`, turning it into its parallel form if it is sequential.
pub fn set_parallelism(pipeline: &mut Pipeline, operations: &Operations, node: usize, threads: f64) {
    for index in operations.copies(node) {
        let node = &mut pipeline.nodes[index];
        if let Some(parameter) = node.parallelism {
            pipeline.parameters[parameter].value = threads;
            pipeline.parameters[parameter].tunable = false;
            continue;
        }
        node.is_async = true;
        node.parallelism = Some(pipeline.parameters.len());
        if node.class == Class::Interleave {
            node.role = Role::ParallelExpander;
            node.deterministic = false;
        }
        pipeline.parameters.push(Parameter {
            node: index,
            name: PARALLELISM,
            value: threads,
            min: 1.0,
            max: f64::INFINITY,
            tunable: false,
        });
    }
}

/// The most parallelism that an adjustable node can use.
pub fn thread_limit(pipeline: &Pipeline, node: &Node, pool: f64) -> f64 {
    let limit = match node.class {
        Class::Interleave => pipeline.divisor(node.cycle_length).unwrap_or(node.readers().len() as f64),
        _ => pool,
    };
    limit.min(MOST_THREADS).floor()
}
