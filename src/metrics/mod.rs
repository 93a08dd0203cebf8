//! Nested metrics and their flat names.

mod groups;
mod pattern;
mod rewrap;

pub use groups::group_tags;
pub use pattern::Pattern;
pub use rewrap::{MODEL_METRICS, Nested, flatten, rewrap};
