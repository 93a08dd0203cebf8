//! What the way a table is read depends on, besides its contents.

use super::vocabulary::has_word;
use crate::formats::file_format::FileOptions;

/// The dialect, header and step column are decided from this many rows, within this much of a file. Where
/// those rows leave the steps in doubt, all the rows within that much decide.
pub const SAMPLE_ROWS: usize = 100;
pub const HEAD_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Options {
    /// Preferred to the usual step columns, in tables that have it.
    pub step_column: Option<String>,
    /// A file that the user named may go without a step column, and its rows are then numbered.
    pub direct: bool,
    /// The name ends in .jsonl or .ndjson, so even a lone object is a row.
    pub named_lines: bool,
    /// What else the file's name suggests, where its contents leave a doubt.
    pub named_json: bool,
    pub named_log: bool,
    pub named_settings: bool,
    pub named_monitor: bool,
}

impl Options {
    pub fn of(file: &FileOptions) -> Self {
        let path = file.path.to_ascii_lowercase();
        let unpacked = path.strip_suffix(".gz").unwrap_or(&path);
        let named_lines = unpacked.ends_with(".jsonl") || unpacked.ends_with(".ndjson");
        let name = unpacked.rsplit('/').next().unwrap_or(unpacked);
        Self {
            step_column: file.step_column.clone(),
            direct: file.direct,
            named_lines,
            named_json: name.ends_with(".json"),
            named_log: has_word(name, "log logs metrics scalars progress history"),
            named_settings: has_word(name, "config cfg args params hparams settings options opt opts meta summary"),
            named_monitor: has_word(name, "monitor"),
        }
    }
}
