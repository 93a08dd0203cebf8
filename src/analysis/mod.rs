//! Arithmetic that answers questions about logged series: expressions, joined jobs, spikes and importance.

pub mod expression;
mod importance;
mod join;
mod series;
mod spikes;

pub use importance::{Factor, Importance, Ranked, importance};
pub use join::join;
pub use series::Series;
pub use spikes::{Spike, spacing, spike_near};
