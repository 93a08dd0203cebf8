//! Two boosted-tree kernels of TensorFlow 2.8, bit for bit: sparse aggregation, and the best split from its summary.

mod aggregate;
mod cells;
mod explain;
mod input;
mod nodes;
mod slots;
mod split;
mod summary;
mod sums;

pub use aggregate::{Batch, MAX_ADDITIONS, aggregate};
pub use cells::SummaryView;
pub use explain::{Bars, bucket_bars, rank_features, split_nodes};
pub use nodes::Nodes;
pub use split::{Regularisation, Scope, Split, best_splits};
pub use summary::{MAX_SUMMARY_VALUES, Summary};
