//! Canonical JSON: 64-bit integers as strings, enums by name, and defaults left out.

use crate::autotune::proto::{
    ALGORITHMS, ModelProto, NODE_CLASSES, Node, NodeEntry, OptimizationParams, Parameter, enum_name,
};
use serde::ser::{Serialize, SerializeStruct, Serializer};

pub fn to_json(model: &ModelProto) -> impl Serialize {
    Json::Model(model)
}

/// A value with its protobuf type, which decides how it is spelled.
enum Json<'a> {
    Bool(bool),
    Int64(i64),
    Uint64(u64),
    Double(f64),
    Text(&'a str),
    Enum(i32, &'static [&'static str]),
    List(Vec<Json<'a>>),
    Nodes(&'a [NodeEntry]),
    Model(&'a ModelProto),
    Node(&'a Node),
    Parameter(&'a Parameter),
    /// Unlike a number or a list, a message is written even when it is empty.
    Params(Option<&'a OptimizationParams>),
}

impl Json<'_> {
    fn is_default(&self) -> bool {
        match self {
            Self::Bool(false) | Self::Int64(0) | Self::Uint64(0) | Self::Double(0.0) | Self::Enum(0, _) => true,
            Self::Text("") | Self::Nodes([]) | Self::Params(None) => true,
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int64(value) => serializer.collect_str(&value),
            Self::Uint64(value) => serializer.collect_str(&value),
            Self::Double(f64::INFINITY) => serializer.serialize_str("Infinity"),
            Self::Double(f64::NEG_INFINITY) => serializer.serialize_str("-Infinity"),
            Self::Double(value) if value.is_nan() => serializer.serialize_str("NaN"),
            Self::Double(value) => serializer.serialize_f64(value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Enum(number, names) => match enum_name(names, number) {
                Some(name) => serializer.serialize_str(name),
                None => serializer.serialize_i32(number),
            },
            Self::List(ref items) => serializer.collect_seq(items),
            Self::Nodes(entries) => {
                serializer.collect_map(entries.iter().map(|entry| (Self::Int64(entry.key), Self::Node(&entry.value))))
            }
            Self::Model(model) => message(serializer, &model_fields(model)),
            Self::Node(node) => message(serializer, &node_fields(node)),
            Self::Parameter(parameter) => message(serializer, &parameter_fields(parameter)),
            Self::Params(Some(params)) => message(serializer, &params_fields(params)),
            Self::Params(None) => serializer.serialize_none(),
        }
    }
}

type Field<'a> = (&'static str, Json<'a>);

fn message<S: Serializer>(serializer: S, fields: &[Field]) -> Result<S::Ok, S::Error> {
    let written = || fields.iter().filter(|(_, value)| !value.is_default());
    let mut object = serializer.serialize_struct("Message", written().count())?;
    for (name, value) in written() {
        object.serialize_field(name, value)?;
    }
    object.end()
}

fn model_fields(model: &ModelProto) -> [Field<'_>; 6] {
    [
        ("nodes", Json::Nodes(&model.nodes)),
        ("output", Json::Int64(model.output)),
        ("idCounter", Json::Int64(model.id_counter)),
        ("optimizationParams", Json::Params(model.optimization_params.as_ref())),
        ("gapTimes", Json::List(model.gap_times.iter().copied().map(Json::Uint64).collect())),
        ("datasetName", Json::Text(&model.dataset_name)),
    ]
}

fn node_fields(node: &Node) -> [Field<'_>; 17] {
    [
        ("id", Json::Int64(node.id)),
        ("name", Json::Text(&node.name)),
        ("autotune", Json::Bool(node.autotune)),
        ("bufferedBytes", Json::Int64(node.buffered_bytes)),
        ("bufferedElements", Json::Int64(node.buffered_elements)),
        ("bytesConsumed", Json::Int64(node.bytes_consumed)),
        ("bytesProduced", Json::Int64(node.bytes_produced)),
        ("numElements", Json::Int64(node.num_elements)),
        ("processingTime", Json::Int64(node.processing_time)),
        ("recordMetrics", Json::Bool(node.record_metrics)),
        ("parameters", Json::List(node.parameters.iter().map(Json::Parameter).collect())),
        ("inputProcessingTimeSum", Json::Double(node.input_processing_time_sum)),
        ("inputProcessingTimeCount", Json::Int64(node.input_processing_time_count)),
        ("inputs", Json::List(node.inputs.iter().copied().map(Json::Int64).collect())),
        ("nodeClass", Json::Enum(node.node_class, &NODE_CLASSES)),
        ("ratio", Json::Double(node.ratio)),
        ("memoryRatio", Json::Double(node.memory_ratio)),
    ]
}

fn parameter_fields(parameter: &Parameter) -> [Field<'_>; 6] {
    [
        ("name", Json::Text(&parameter.name)),
        ("value", Json::Double(parameter.value)),
        ("stateValue", Json::Double(parameter.state_value)),
        ("min", Json::Double(parameter.min)),
        ("max", Json::Double(parameter.max)),
        ("tunable", Json::Bool(parameter.tunable)),
    ]
}

fn params_fields(params: &OptimizationParams) -> [Field<'_>; 4] {
    [
        ("algorithm", Json::Enum(params.algorithm, &ALGORITHMS)),
        ("cpuBudget", Json::Int64(params.cpu_budget)),
        ("ramBudget", Json::Int64(params.ram_budget)),
        ("modelInputTime", Json::Double(params.model_input_time)),
    ]
}
