//! Finds the rows in a JSON document as it streams by, without parsing them.
//!
//! Rows are the elements of a top-level array, or of the `log_history` of Hugging Face's `trainer_state.json`.
//! Any other top-level object is a record by itself.

use std::ops::Range;

#[derive(Default)]
pub struct Splitter {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The depth of the open array of rows.
    rows_depth: Option<usize>,
    /// The current top-level value had rows, and so is not a record itself.
    had_rows: bool,
    /// Where the record being collected starts.
    start: Option<usize>,
    scanned: usize,
}

pub enum Found {
    Row(Range<usize>),
    Object(Range<usize>),
    /// Nothing yet, and this many bytes are no longer needed.
    More(usize),
}

impl Splitter {
    /// The caller then drops the bytes up to the end of what was found.
    pub fn next(&mut self, bytes: &[u8]) -> Found {
        while let Some(&byte) = bytes.get(self.scanned) {
            let at = self.scanned;
            self.scanned += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' if self.in_string => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'{' | b'[' => self.open(byte, &bytes[..at]),
                b'}' | b']' if self.depth > 0 => {
                    self.depth -= 1;
                    if self.rows_depth.is_some_and(|rows| self.depth < rows) {
                        self.rows_depth = None;
                    } else if self.depth == self.rows_depth.unwrap_or(0)
                        && let Some(start) = self.start.take()
                    {
                        self.scanned = 0;
                        return if self.had_rows { Found::Row(start..at + 1) } else { Found::Object(start..at + 1) };
                    }
                }
                _ => {}
            }
        }
        let spare = self.start.unwrap_or(self.scanned);
        self.start = self.start.map(|_| 0);
        self.scanned -= spare;
        Found::More(spare)
    }

    fn open(&mut self, byte: u8, before: &[u8]) {
        let is_history = || {
            before
                .trim_ascii_end()
                .strip_suffix(b":")
                .is_some_and(|key| key.trim_ascii_end().ends_with(b"\"log_history\""))
        };
        if byte == b'[' && self.rows_depth.is_none() && (self.depth == 0 || (self.depth == 1 && is_history())) {
            self.rows_depth = Some(self.depth + 1);
            self.had_rows = true;
            self.start = None;
        } else if self.depth == self.rows_depth.unwrap_or(0) {
            self.had_rows &= self.depth > 0;
            self.start = Some(before.len());
        }
        self.depth += 1;
    }

    pub fn is_open(&self) -> bool {
        self.depth > 0
    }
}

/// Without commas before a closing bracket or at the end, which people leave and parsers refuse.
pub fn without_trailing_commas(bytes: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(bytes.len());
    let mut in_string = false;
    let mut escaped = false;
    for (i, &byte) in bytes.iter().enumerate() {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        if in_string || byte != b',' || !matches!(bytes[i + 1..].trim_ascii_start(), [] | [b'}' | b']', ..]) {
            kept.push(byte);
        }
    }
    kept
}
