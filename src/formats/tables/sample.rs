//! The first lines of a delimited table, as one delimiter splits them.

use super::fields::Cell;
use super::number::looks_numeric;
use super::options::SAMPLE_ROWS;
use super::split::Splitter;
use super::text::{column_name, is_remark};
use std::ops::Range;

pub struct Row {
    pub cells: Vec<String>,
    /// Its bytes, with the line end.
    pub span: Range<usize>,
    /// The lines before it, and those up to its end.
    pub lines: Range<u64>,
    pub is_remark: bool,
    pub starts_quoted: bool,
    pub has_bare_number: bool,
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| looks_numeric(cell.as_bytes())).count()
    }
}

/// Calls `visit` with the cells, the bytes and the number of lines of each record, until it returns false.
pub fn each_record(mut text: &[u8], mut splitter: Splitter, visit: &mut impl FnMut(&mut [Cell], &[u8], u64) -> bool) {
    while !text.is_empty() {
        let len = splitter.split(text).unwrap_or_else(|| {
            splitter.split_last(text);
            text.len()
        });
        if !visit(&mut splitter.cells, &text[..len], splitter.lines) {
            return;
        }
        text = &text[len..];
    }
}

/// Such as the first line of a monitor file, whose commas separate no cells.
fn is_json_remark(line: &[u8]) -> bool {
    line.strip_prefix(b"#").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"))
}

pub fn sample(head: &[u8], delimiter: u8) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut start = 0;
    let mut lines = 0;
    each_record(head, Splitter::new(delimiter, b'.'), &mut |cells, bytes, line_count| {
        let mut row = Row {
            cells: cells.iter().map(|cell| column_name(cell.text(bytes), cell.start)).collect(),
            span: start..start + bytes.len(),
            lines: lines..lines + line_count,
            is_remark: is_remark(bytes),
            starts_quoted: bytes.starts_with(b"\""),
            has_bare_number: cells.iter().any(|cell| cell.number.is_some() && !bytes[..cell.start].ends_with(b"\"")),
        };
        if delimiter == b' ' {
            row.cells.pop_if(|last| last.is_empty());
        }
        start = row.span.end;
        lines = row.lines.end;
        if row.filled() > 0 && !(row.is_remark && row.filled() == 1) && !is_json_remark(bytes) {
            rows.push(row);
        }
        rows.len() < SAMPLE_ROWS
    });
    rows
}
