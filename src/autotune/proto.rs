//! The messages of tensorflow/core/framework/model.proto. Enums stay numbers, so that unknown ones survive.

use prost::Message;

/// Nodes, parameters, inputs and gap times together. Two bytes of file can ask for a 160-byte node, so they are
/// counted before any is allocated.
pub const MAX_ITEMS: usize = 1_000_000;

/// The names of `Node::node_class`, by number.
pub const NODE_CLASSES: [&str; 7] = [
    "UNKNOWN",
    "INTERLEAVE_MANY",
    "ASYNC_INTERLEAVE_MANY",
    "KNOWN_RATIO",
    "ASYNC_KNOWN_RATIO",
    "UNKNOWN_RATIO",
    "ASYNC_UNKNOWN_RATIO",
];

/// The names of `OptimizationParams::algorithm`, by number.
pub const ALGORITHMS: [&str; 5] = ["DEFAULT", "HILL_CLIMB", "GRADIENT_DESCENT", "MAX_PARALLELISM", "STAGE_BASED"];

/// None for a number from a later version of TensorFlow.
pub fn enum_name(names: &[&'static str], number: i32) -> Option<&'static str> {
    if number < 0 { None } else { names.get(number as usize).copied() }
}

#[derive(Clone, PartialEq, Message)]
pub struct ModelProto {
    /// A `map<int64, Node>`, which on the wire is this list. Of two entries with one key, the later counts.
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<NodeEntry>,
    /// The id of the node that the consumer reads from.
    #[prost(int64, tag = "2")]
    pub output: i64,
    #[prost(int64, tag = "3")]
    pub id_counter: i64,
    #[prost(message, optional, tag = "5")]
    pub optimization_params: Option<OptimizationParams>,
    /// Microseconds that the consumer spent between one element and its request for the next.
    #[prost(uint64, repeated, tag = "6")]
    pub gap_times: Vec<u64>,
    #[prost(string, tag = "7")]
    pub dataset_name: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct NodeEntry {
    #[prost(int64, tag = "1")]
    pub key: i64,
    #[prost(message, required, tag = "2")]
    pub value: Node,
}

#[derive(Clone, PartialEq, Message)]
pub struct Node {
    #[prost(int64, tag = "1")]
    pub id: i64,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(bool, tag = "3")]
    pub autotune: bool,
    #[prost(int64, tag = "4")]
    pub buffered_bytes: i64,
    #[prost(int64, tag = "5")]
    pub buffered_elements: i64,
    #[prost(int64, tag = "6")]
    pub bytes_consumed: i64,
    #[prost(int64, tag = "7")]
    pub bytes_produced: i64,
    #[prost(int64, tag = "8")]
    pub num_elements: i64,
    /// Wall time summed over threads, less the time spent waiting for inputs.
    #[prost(int64, tag = "9")]
    pub processing_time: i64,
    #[prost(bool, tag = "10")]
    pub record_metrics: bool,
    #[prost(message, repeated, tag = "11")]
    pub parameters: Vec<Parameter>,
    #[prost(double, tag = "12")]
    pub input_processing_time_sum: f64,
    #[prost(int64, tag = "13")]
    pub input_processing_time_count: i64,
    #[prost(int64, repeated, tag = "14")]
    pub inputs: Vec<i64>,
    #[prost(int32, tag = "15")]
    pub node_class: i32,
    #[prost(double, tag = "16")]
    pub ratio: f64,
    #[prost(double, tag = "17")]
    pub memory_ratio: f64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Parameter {
    #[prost(string, tag = "1")]
    pub name: String,
    /// Stale: the optimiser works on a copy, and writes back only `state_value`.
    #[prost(double, tag = "2")]
    pub value: f64,
    /// What was running, or −1 for AUTOTUNE that had not started.
    #[prost(double, tag = "3")]
    pub state_value: f64,
    #[prost(double, tag = "4")]
    pub min: f64,
    #[prost(double, tag = "5")]
    pub max: f64,
    #[prost(bool, tag = "6")]
    pub tunable: bool,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct OptimizationParams {
    #[prost(int32, tag = "1")]
    pub algorithm: i32,
    #[prost(int64, tag = "2")]
    pub cpu_budget: i64,
    #[prost(int64, tag = "3")]
    pub ram_budget: i64,
    #[prost(double, tag = "4")]
    pub model_input_time: f64,
}
