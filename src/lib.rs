//! The core of tensorpane: log readers, a columnar store, its queries, and five numeric systems.
//!
//! Only the `wasm` module knows that JavaScript exists.

pub mod autotune;
pub mod boosted;
pub mod error;
pub mod order;
pub mod statistic;
pub mod tensor;

#[cfg(feature = "bindings")]
mod wasm;
