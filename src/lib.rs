//! The core of tensorpane: log readers, a columnar store, its queries, and five numeric systems.
//!
//! Logs move one way: one of the [`formats`] turns bytes into a [`batch`], the [`store`] keeps batches, and a [`query`] reads
//! the store. Only the `wasm` module knows that JavaScript exists.

pub mod analysis;
pub mod autotune;
pub mod base;
pub mod batch;
pub mod boosted;
pub mod formats;
pub mod graph;
pub mod metrics;
pub mod projector;
pub mod query;
pub mod statistic;
pub mod store;
pub mod tensor;

#[cfg(feature = "bindings")]
mod wasm;
