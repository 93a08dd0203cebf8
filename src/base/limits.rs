//! Limits on logs, each far above real use. `docs/limits.md` lists them for users.

pub const EVENT_RECORD_BYTES: usize = 256 << 20;
pub const TABLE_ROW_BYTES: usize = 32 << 20;
pub const NESTING_DEPTH: usize = 64;
/// Distinct tags, in one file and in one store.
pub const TAGS: usize = 100_000;
/// Pairs of run and tag that one read of a file can start.
pub const SERIES_PER_READ: usize = 1_000_000;
pub const NAME_BYTES: usize = 4096;
/// A longer description of a tag is cut.
pub const DESCRIPTION_BYTES: usize = 64 << 10;
pub const PROJECTOR_BYTES: usize = 16 << 20;
pub const EMBEDDING_POINTS: usize = 1_000_000;
pub const EMBEDDING_DIMENSIONS: usize = 32_768;
/// Points times dimensions.
pub const EMBEDDING_VALUES: usize = 1 << 27;
pub const METADATA_COLUMNS: usize = 200;
pub const GRAPH_BYTES: usize = 64 << 20;
/// With a copy of each function for each call.
pub const GRAPH_NODES: usize = 250_000;
/// Graphs that one read of a file lists.
pub const GRAPHS_PER_READ: usize = 1000;
/// Elements of one histogram, text or precision-recall tensor.
pub const SUMMARY_ELEMENTS: usize = 1 << 22;
/// Problems listed one by one for each read of a file; the rest are counted.
pub const PROBLEMS_PER_READ: usize = 50;
/// Compiled size of a user's regular expression. Matching takes time in proportion to it.
pub const PATTERN_BYTES: usize = 16 << 10;
