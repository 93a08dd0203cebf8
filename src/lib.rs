//! The core of tensorpane: log readers, a columnar store, its queries, and five numeric systems.
//!
//! Logs move one way: a [`reader`] turns bytes into a [`batch`], the [`store`] keeps batches, and a [`query`] reads
//! the store. Only the `wasm` module knows that JavaScript exists.

pub mod autotune;
pub mod batch;
pub mod boosted;
pub mod error;
pub mod events;
pub mod limits;
pub mod metrics;
pub mod names;
pub mod order;
pub mod pack;
pub mod query;
pub mod reader;
pub mod simd;
pub mod sniff;
pub mod statistic;
pub mod store;
pub mod tables;
pub mod tensor;

#[cfg(feature = "bindings")]
mod wasm;
