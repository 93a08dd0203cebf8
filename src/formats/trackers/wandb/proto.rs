//! The fields of `wandb_internal.proto` that are read. Console output, code and the environment are never decoded.

use prost::Message;
use prost::bytes::Bytes;

#[derive(Clone, PartialEq, Message)]
pub struct Record {
    #[prost(message, optional, tag = "2")]
    pub history: Option<History>,
    #[prost(message, optional, tag = "5")]
    pub config: Option<Config>,
    #[prost(message, optional, tag = "7")]
    pub stats: Option<Stats>,
    #[prost(message, optional, tag = "11")]
    pub telemetry: Option<Telemetry>,
    #[prost(message, optional, boxed, tag = "12")]
    pub metric: Option<Box<Metric>>,
    #[prost(message, optional, boxed, tag = "17")]
    pub run: Option<Box<Run>>,
}

/// Of history, of the configuration or of system metrics. It has either a key or a path of them.
#[derive(Clone, PartialEq, Message)]
pub struct Item {
    #[prost(bytes = "bytes", tag = "1")]
    pub key: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub nested_key: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "16")]
    pub value_json: Bytes,
}

impl Item {
    pub fn path(&self) -> &[Bytes] {
        if self.nested_key.is_empty() { std::slice::from_ref(&self.key) } else { &self.nested_key }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct History {
    #[prost(message, repeated, tag = "1")]
    pub items: Vec<Item>,
    #[prost(message, optional, tag = "2")]
    pub step: Option<Step>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Step {
    #[prost(int64, tag = "1")]
    pub number: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Config {
    #[prost(message, repeated, tag = "1")]
    pub update: Vec<Item>,
    #[prost(message, repeated, tag = "2")]
    pub remove: Vec<Item>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Stats {
    #[prost(message, optional, tag = "2")]
    pub timestamp: Option<Timestamp>,
    #[prost(message, repeated, tag = "3")]
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Timestamp {
    #[prost(int64, tag = "1")]
    pub seconds: i64,
    #[prost(int32, tag = "2")]
    pub nanos: i32,
}

impl Timestamp {
    pub fn in_seconds(self) -> f64 {
        self.seconds as f64 + f64::from(self.nanos) / 1e9
    }
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Telemetry {
    #[prost(message, optional, tag = "3")]
    pub features: Option<Features>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Features {
    /// `log` has been called with a step.
    #[prost(bool, tag = "61")]
    pub set_step_log: bool,
}

/// From `define_metric`.
#[derive(Clone, PartialEq, Message)]
pub struct Metric {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub glob_name: String,
    #[prost(string, tag = "4")]
    pub step_metric: String,
    /// The client wrote it for a tag that a pattern matched.
    #[prost(bool, tag = "10")]
    pub expanded_from_glob: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Run {
    #[prost(string, tag = "3")]
    pub project: String,
    #[prost(message, optional, tag = "4")]
    pub config: Option<Config>,
    #[prost(string, tag = "6")]
    pub group: String,
    #[prost(string, tag = "7")]
    pub job_type: String,
    #[prost(string, tag = "8")]
    pub display_name: String,
    #[prost(string, tag = "9")]
    pub notes: String,
    #[prost(string, repeated, tag = "10")]
    pub tags: Vec<String>,
    #[prost(message, optional, tag = "17")]
    pub start_time: Option<Timestamp>,
    #[prost(bool, tag = "24")]
    pub resume: bool,
    /// Clients that write this also write `resume`.
    #[prost(string, tag = "25")]
    pub segment_id: String,
}
