//! Protobuf's JSON mapping for a snapshot: <https://protobuf.dev/programming-guides/json/>.
//!
//! A model of the JavaScript API is the same tree with bigints for its integers, so one reader checks both.

mod document;
mod read;
mod write;

pub use document::Document;
pub use read::{read_model, read_parallelism};
pub use write::to_json;
