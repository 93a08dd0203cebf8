//! Conversions between JavaScript values and the core's types. No logic lives here.
//!
//! A feature says which files a wasm module exports. Modules share no memory and no classes.

// Each module uses only some of it.
#[allow(dead_code)]
mod convert;
mod panic;

#[cfg(feature = "logs")]
mod checksum;
#[cfg(feature = "logs")]
mod facts;
#[cfg(feature = "logs")]
mod formats;
#[cfg(feature = "logs")]
mod gzip;
#[cfg(feature = "logs")]
mod half_floats;
#[cfg(feature = "logs")]
mod pages;
#[cfg(feature = "logs")]
mod query;
#[cfg(feature = "logs")]
mod store;
#[cfg(feature = "logs")]
mod text;

#[cfg(any(feature = "logs", feature = "trackers"))]
mod reader;
#[cfg(feature = "trackers")]
mod trackers;

// `append` flattens metrics, which costs the logs module far less than a second module would.
#[cfg(any(feature = "logs", feature = "metrics"))]
mod metrics;
#[cfg(feature = "metrics")]
mod pattern;

#[cfg(feature = "tensors")]
mod boosted;
#[cfg(feature = "tensors")]
mod statistic;
#[cfg(feature = "tensors")]
mod tensor;

#[cfg(any(feature = "tensors", feature = "panels"))]
mod operand;
#[cfg(feature = "panels")]
mod panels;

#[cfg(feature = "graphs")]
mod graph;

#[cfg(feature = "projector")]
mod projector;

#[cfg(feature = "pipelines")]
mod autotune;

#[cfg(feature = "archives")]
mod archives;

#[cfg(feature = "analysis")]
mod analysis;
