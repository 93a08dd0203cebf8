//! Nested metrics and their flat names.

mod natural;
mod pattern;
mod rewrap;

pub use natural::{group_tags, natural_order};
pub use pattern::Pattern;
pub use rewrap::{MODEL_METRICS, Nested, flatten, rewrap};
