//! A model on a tape, field by field in the order of www/lib/pipeline/schema.ts.

use super::tape::{Reader, Writer};
use crate::autotune::proto::{ModelProto, Node, NodeEntry, OptimizationParams, Parameter};

/// Grows the wasm memory once for work on `size` bytes of input. Growing it a page at a time, as the allocator does
/// for small objects, sets off JavaScript's garbage collector again and again.
pub fn make_room(size: usize, factor: usize) {
    let mut room = Vec::<u8>::new();
    let _ = room.try_reserve_exact(size.saturating_mul(factor).min(256 << 20));
    std::hint::black_box(room);
}

pub fn read_model(tape: &[u8]) -> ModelProto {
    make_room(tape.len(), 8);
    let tape = &mut Reader(tape);
    ModelProto {
        nodes: tape.list(|tape| NodeEntry { key: tape.integer(), value: read_node(tape) }),
        output: tape.integer(),
        id_counter: tape.integer(),
        optimization_params: tape.flag().then(|| OptimizationParams {
            algorithm: tape.number() as i32,
            cpu_budget: tape.integer(),
            ram_budget: tape.integer(),
            model_input_time: tape.number(),
        }),
        gap_times: tape.list(|tape| tape.integer() as u64),
        dataset_name: tape.text(),
    }
}

fn read_node(tape: &mut Reader) -> Node {
    Node {
        id: tape.integer(),
        name: tape.text(),
        autotune: tape.flag(),
        buffered_bytes: tape.integer(),
        buffered_elements: tape.integer(),
        bytes_consumed: tape.integer(),
        bytes_produced: tape.integer(),
        num_elements: tape.integer(),
        processing_time: tape.integer(),
        record_metrics: tape.flag(),
        parameters: tape.list(|tape| Parameter {
            name: tape.text(),
            value: tape.number(),
            state_value: tape.number(),
            min: tape.number(),
            max: tape.number(),
            tunable: tape.flag(),
        }),
        input_processing_time_sum: tape.number(),
        input_processing_time_count: tape.integer(),
        inputs: tape.list(Reader::integer),
        node_class: tape.number() as i32,
        ratio: tape.number(),
        memory_ratio: tape.number(),
    }
}

pub fn write_model(model: &ModelProto) -> Vec<u8> {
    let mut tape = Writer(Vec::with_capacity(256 * model.nodes.len()));
    tape.list(&model.nodes, |tape, entry| write_node(tape.integer(entry.key), &entry.value))
        .integer(model.output)
        .integer(model.id_counter)
        .list(model.optimization_params.as_slice(), |tape, params| {
            tape.number(params.algorithm.into())
                .integer(params.cpu_budget)
                .integer(params.ram_budget)
                .number(params.model_input_time)
        })
        .list(&model.gap_times, |tape, &gap| tape.integer(gap as i64))
        .text(&model.dataset_name);
    tape.0
}

fn write_node<'w>(tape: &'w mut Writer, node: &Node) -> &'w mut Writer {
    tape.integer(node.id)
        .text(&node.name)
        .flag(node.autotune)
        .integer(node.buffered_bytes)
        .integer(node.buffered_elements)
        .integer(node.bytes_consumed)
        .integer(node.bytes_produced)
        .integer(node.num_elements)
        .integer(node.processing_time)
        .flag(node.record_metrics)
        .list(&node.parameters, |tape, parameter| {
            tape.text(&parameter.name)
                .numbers(&[parameter.value, parameter.state_value, parameter.min, parameter.max])
                .flag(parameter.tunable)
        })
        .number(node.input_processing_time_sum)
        .integer(node.input_processing_time_count)
        .integers(&node.inputs)
        .numbers(&[node.node_class.into(), node.ratio, node.memory_ratio])
}
