//! The parts of TensorBoard's messages that we read.
//!
//! Large fields are `Bytes`, which share the record's buffer, and names are bytes so that bad UTF-8 loses no data.

use crate::batch::HparamSet;
use prost::Message;
use prost::bytes::Bytes;

#[derive(Clone, PartialEq, Message)]
pub struct Event {
    #[prost(double, tag = "1")]
    pub wall_time: f64,
    #[prost(int64, tag = "2")]
    pub step: i64,
    #[prost(bytes = "bytes", tag = "3")]
    pub file_version: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    pub graph_def: Bytes,
    #[prost(message, optional, tag = "5")]
    pub summary: Option<Summary>,
    #[prost(message, optional, tag = "7")]
    pub session_log: Option<SessionLog>,
    #[prost(message, optional, tag = "8")]
    pub tagged_run_metadata: Option<Named>,
    #[prost(bytes = "bytes", tag = "9")]
    pub meta_graph_def: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct SessionLog {
    #[prost(int32, tag = "1")]
    pub status: i32,
}

pub const SESSION_START: i32 = 1;

#[derive(Clone, PartialEq, Message)]
pub struct Summary {
    /// Encoded [`Value`]s. They are decoded one by one, so that a bad one does not take the others with it.
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub values: Vec<Bytes>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Value {
    #[prost(bytes = "bytes", tag = "1")]
    pub tag: Bytes,
    #[prost(float, optional, tag = "2")]
    pub simple_value: Option<f32>,
    #[prost(message, optional, tag = "4")]
    pub image: Option<Image>,
    #[prost(message, optional, tag = "5")]
    pub histogram: Option<Histogram>,
    #[prost(message, optional, tag = "6")]
    pub audio: Option<Audio>,
    #[prost(bytes = "bytes", tag = "7")]
    pub node_name: Bytes,
    #[prost(message, optional, tag = "8")]
    pub tensor: Option<Tensor>,
    #[prost(message, optional, tag = "9")]
    pub metadata: Option<Metadata>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Metadata {
    #[prost(message, optional, tag = "1")]
    pub plugin: Option<Named>,
    #[prost(bytes = "bytes", tag = "2")]
    pub display_name: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    pub description: Bytes,
}

/// `PluginData` and `TaggedRunMetadata`, which have the same fields.
#[derive(Clone, PartialEq, Message)]
pub struct Named {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub content: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct Image {
    #[prost(uint32, tag = "1")]
    pub height: u32,
    #[prost(uint32, tag = "2")]
    pub width: u32,
    #[prost(bytes = "bytes", tag = "4")]
    pub encoded: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct Audio {
    #[prost(bytes = "bytes", tag = "4")]
    pub encoded: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct Histogram {
    #[prost(double, tag = "1")]
    pub min: f64,
    #[prost(double, tag = "2")]
    pub max: f64,
    #[prost(double, repeated, tag = "6")]
    pub right_edges: Vec<f64>,
    #[prost(double, repeated, tag = "7")]
    pub counts: Vec<f64>,
}

/// Every varint list is read as `uint64`, and narrowed by the dtype afterwards.
#[derive(Clone, PartialEq, Message)]
pub struct Tensor {
    #[prost(int32, tag = "1")]
    pub dtype: i32,
    #[prost(message, optional, tag = "2")]
    pub shape: Option<Shape>,
    #[prost(bytes = "bytes", tag = "4")]
    pub content: Bytes,
    #[prost(float, repeated, tag = "5")]
    pub floats: Vec<f32>,
    #[prost(double, repeated, tag = "6")]
    pub doubles: Vec<f64>,
    #[prost(uint64, repeated, tag = "7")]
    pub ints: Vec<u64>,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    pub strings: Vec<Bytes>,
    #[prost(uint64, repeated, tag = "10")]
    pub int64s: Vec<u64>,
    #[prost(uint64, repeated, tag = "11")]
    pub bools: Vec<u64>,
    #[prost(uint64, repeated, tag = "13")]
    pub halves: Vec<u64>,
    #[prost(uint64, repeated, tag = "16")]
    pub uint32s: Vec<u64>,
    #[prost(uint64, repeated, tag = "17")]
    pub uint64s: Vec<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Shape {
    #[prost(message, repeated, tag = "2")]
    pub dims: Vec<Dim>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Dim {
    #[prost(int64, tag = "1")]
    pub size: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct HparamsPluginData {
    #[prost(message, optional, tag = "3")]
    pub session_start: Option<HparamSet>,
}
