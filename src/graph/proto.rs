//! The parts of TensorFlow's graph messages that we read. PyTorch and tensorboardX write the same.
//!
//! What can be repeated without bound stays encoded, so that [`decode`] can count it before it takes any memory.

use super::node::{damaged, oversized};
use crate::base::error::Result;
use crate::base::limits::GRAPH_NODES;
use crate::formats::events::proto::{Dim, Tensor};
use prost::Message;
use prost::bytes::Bytes;
use prost::encoding::{DecodeContext, decode_key, skip_field};

pub fn decode<Decoded: Message + Default>(bytes: &Bytes) -> Result<Decoded> {
    let mut rest = bytes.clone();
    let mut fields = 0;
    while !rest.is_empty() {
        let (tag, wire_type) = decode_key(&mut rest).map_err(damaged)?;
        skip_field(wire_type, tag, &mut rest, DecodeContext::default()).map_err(damaged)?;
        fields += 1;
        // A few fields are no nodes.
        if fields > GRAPH_NODES + 16 {
            return Err(oversized("it has over 250,000 nodes, or that many parts of one"));
        }
    }
    Decoded::decode(bytes.clone()).map_err(damaged)
}

#[derive(Message)]
pub struct MetaGraphDef {
    #[prost(bytes = "bytes", tag = "2")]
    pub graph_def: Bytes,
}

#[derive(Message)]
pub struct RunMetadata {
    #[prost(bytes = "bytes", repeated, tag = "4")]
    pub function_graphs: Vec<Bytes>,
}

#[derive(Message)]
pub struct FunctionGraphs {
    #[prost(bytes = "bytes", tag = "2")]
    pub before_optimization: Bytes,
}

#[derive(Message)]
pub struct GraphDef {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub nodes: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "2")]
    pub library: Bytes,
}

#[derive(Message)]
pub struct Library {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub functions: Vec<Bytes>,
}

#[derive(Message)]
pub struct FunctionDef {
    #[prost(bytes = "bytes", tag = "1")]
    pub signature: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    pub nodes: Vec<Bytes>,
    /// From the name of a result to the output that it is.
    #[prost(message, repeated, tag = "4")]
    pub results: Vec<Entry>,
}

#[derive(Message)]
pub struct Signature {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub arguments: Vec<Named>,
    #[prost(message, repeated, tag = "3")]
    pub results: Vec<Named>,
}

/// `ArgDef` and `NameAttrList`.
#[derive(Clone, PartialEq, Message)]
pub struct Named {
    #[prost(string, tag = "1")]
    pub name: String,
}

/// Of a map whose keys are text.
#[derive(Clone, PartialEq, Message)]
pub struct Entry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}

#[derive(Message)]
pub struct NodeDef {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub op: String,
    #[prost(string, repeated, tag = "3")]
    pub inputs: Vec<String>,
    #[prost(string, tag = "4")]
    pub device: String,
    /// Each value is an [`AttrValue`].
    #[prost(message, repeated, tag = "5")]
    pub attributes: Vec<Entry>,
}

#[derive(Message)]
pub struct AttrValue {
    #[prost(message, optional, tag = "1")]
    pub list: Option<List>,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub text: Option<Bytes>,
    #[prost(int64, optional, tag = "3")]
    pub integer: Option<i64>,
    #[prost(float, optional, tag = "4")]
    pub float: Option<f32>,
    #[prost(bool, optional, tag = "5")]
    pub flag: Option<bool>,
    #[prost(int32, optional, tag = "6")]
    pub dtype: Option<i32>,
    #[prost(message, optional, tag = "7")]
    pub shape: Option<Shape>,
    #[prost(message, optional, tag = "8")]
    pub tensor: Option<Tensor>,
    #[prost(message, optional, tag = "10")]
    pub function: Option<Named>,
}

#[derive(Clone, PartialEq, Message)]
pub struct List {
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub texts: Vec<Bytes>,
    #[prost(int64, repeated, tag = "3")]
    pub integers: Vec<i64>,
    #[prost(float, repeated, tag = "4")]
    pub floats: Vec<f32>,
    #[prost(bool, repeated, tag = "5")]
    pub flags: Vec<bool>,
    #[prost(int32, repeated, tag = "6")]
    pub dtypes: Vec<i32>,
    #[prost(message, repeated, tag = "7")]
    pub shapes: Vec<Shape>,
    #[prost(message, repeated, tag = "9")]
    pub functions: Vec<Named>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Shape {
    #[prost(message, repeated, tag = "2")]
    pub dims: Vec<Dim>,
    #[prost(bool, tag = "3")]
    pub unknown_rank: bool,
}
