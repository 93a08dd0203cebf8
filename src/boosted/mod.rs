//! Two boosted-tree kernels of TensorFlow 2.8, bit for bit: sparse aggregation, and the best split from its summary.

mod aggregate;
mod input;
mod slots;
mod split;
mod sums;

pub use aggregate::{Batch, MAX_ADDITIONS, MAX_SUMMARY_VALUES, Summary, aggregate};
pub use split::{Regularisation, Scope, Split, SummaryView, best_splits};
