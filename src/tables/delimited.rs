//! Reads the rows of a delimited table.

use super::State;
use super::number::parse;
use super::rows::{Cell, Rows, find_step};
use super::text::{is_remark, to_string, trim};
use crate::error::{Error, Result};
use crate::limits::TABLE_ROW_BYTES;
use crate::reader::{Output, Window};
use csv_core::{ReadRecordResult, ReaderBuilder};
use memchr::{memchr_iter, memchr3};

/// Splits one record into cells. A line with no quote is cut in place; csv-core takes the others.
pub struct Splitter {
    delimiter: u8,
    quoted: csv_core::Reader,
    /// The cells of a record that had quotes, unescaped.
    unquoted: Vec<u8>,
    in_place: bool,
    spans: Vec<(usize, usize)>,
    ends: Vec<usize>,
    /// How many lines the record ended.
    pub lines: u64,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let quoted = ReaderBuilder::new().delimiter(delimiter).build();
        Self {
            delimiter,
            quoted,
            unquoted: vec![0; 256],
            in_place: true,
            spans: Vec::new(),
            ends: vec![0; 16],
            lines: 0,
        }
    }

    /// Splits the record at the start of `bytes` and returns its length, or `None` if it has no end yet.
    pub fn split(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut end = memchr3(b'\n', b'\r', b'"', bytes)?;
        self.lines = 1;
        if bytes[end] == b'"' {
            end = self.split_quoted(bytes)? - 1;
            self.lines += memchr_iter(b'\n', &bytes[..end]).count() as u64;
        } else {
            self.split_plain(&bytes[..end]);
        }
        match bytes[end..] {
            [b'\r', b'\n', ..] => Some(end + 2),
            // A line feed may follow.
            [b'\r'] => None,
            _ => Some(end + 1),
        }
    }

    /// Splits a record that lacks its line end. Returns false if it ends inside quotes.
    pub fn split_last(&mut self, bytes: &[u8]) -> bool {
        self.lines = 1;
        self.spans.clear();
        self.split_quoted(&[bytes, b"\n"].concat()).is_some()
    }

    fn split_plain(&mut self, line: &[u8]) {
        self.in_place = true;
        self.spans.clear();
        let mut start = 0;
        for end in memchr_iter(self.delimiter, line) {
            self.spans.push((start, end));
            start = end + 1;
        }
        self.spans.push((start, line.len()));
    }

    fn split_quoted(&mut self, bytes: &[u8]) -> Option<usize> {
        self.quoted.reset();
        let (mut read, mut written, mut count) = (0, 0, 0);
        loop {
            // To csv-core, empty input would mean the end of the file.
            let input = bytes.get(read..).filter(|input| !input.is_empty())?;
            let (result, more_read, more_written, more_ends) =
                self.quoted.read_record(input, &mut self.unquoted[written..], &mut self.ends[count..]);
            (read, written, count) = (read + more_read, written + more_written, count + more_ends);
            match result {
                ReadRecordResult::Record => break,
                ReadRecordResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => return None,
            }
        }
        self.in_place = false;
        self.spans.clear();
        let mut start = 0;
        self.spans.extend(self.ends[..count].iter().map(|&end| (std::mem::replace(&mut start, end), end)));
        Some(read)
    }

    /// The trimmed cells of the record that was just split from `bytes`.
    pub fn cells<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let source = if self.in_place { bytes } else { &self.unquoted };
        self.spans.iter().map(move |&(start, end)| trim(&source[start..end]))
    }
}

pub struct Delimited {
    splitter: Splitter,
    /// The field of each column under the header in force, up to the last that has a name.
    fields: Vec<usize>,
    step: Option<usize>,
    /// A long record is looked at again only when the window has doubled, which keeps the time linear.
    retry_at: usize,
}

impl Delimited {
    pub fn new(state: &State) -> Self {
        Self { splitter: Splitter::new(state.delimiter as u8), fields: Vec::new(), step: None, retry_at: 0 }
    }

    fn adopt_header(&mut self, rows: &mut Rows) -> Result<()> {
        let header = rows.state.header.clone();
        self.step = rows.state.step.as_ref().and_then(|_| find_step(&header, rows.chosen_step.as_deref()));
        rows.set_step(self.step.map(|i| header[i].clone()));
        let mut uses: Vec<u32> = Vec::new();
        self.fields.clear();
        for name in &header {
            let mut field = rows.field(name.as_bytes())?;
            uses.resize(uses.len().max(field + 1), 0);
            uses[field] += 1;
            if uses[field] > 1 && !name.is_empty() {
                field = rows.field(format!("{name} ({})", uses[field]).as_bytes())?;
            }
            self.fields.push(field);
        }
        Ok(())
    }

    pub fn read(&mut self, text: &mut Window, last: bool, rows: &mut Rows, out: &mut Output) -> Result<()> {
        if self.fields.is_empty() && !rows.state.header.is_empty() {
            self.adopt_header(rows)?;
        }
        if last || text.bytes().len() >= self.retry_at {
            while let Some(len) = self.splitter.split(text.bytes()) {
                self.row(text, rows, out)?;
                rows.state.lines += self.splitter.lines;
                text.consume(len);
            }
            self.retry_at = (2 * text.bytes().len()).min(TABLE_ROW_BYTES);
        }
        if text.bytes().len() > TABLE_ROW_BYTES {
            let message =
                format!("line {}: a row is over the limit of 32 MiB; is a quote left open?", rows.state.lines + 1);
            return Err(Error::value("LIMIT", message));
        }
        Ok(())
    }

    /// Reads the last line, which has no line end.
    pub fn finish(&mut self, text: &Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let (bytes, line) = (text.bytes(), rows.state.lines + 1);
        if bytes.trim_ascii().is_empty() || is_remark(bytes) {
            return Ok(());
        }
        let closed = self.splitter.split_last(bytes);
        if closed && self.splitter.spans.len() >= self.fields.len() {
            return self.row(text, rows, out);
        }
        if !closed && bytes.contains(&b'\n') {
            out.report(
                "damage",
                text.offset(),
                format!("line {line}: a quote is never closed; skipped the last {} bytes", bytes.len()),
            );
        } else {
            out.report(
                "unfinished",
                text.offset(),
                format!("line {line} is unfinished, as is normal while training runs"),
            );
        }
        Ok(())
    }

    fn row(&mut self, text: &Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let decimal = rows.state.decimal as u8;
        let is_number = |cell: &[u8]| parse(cell, decimal).is_some();
        let mut cells: Vec<Cell> = Vec::with_capacity(self.splitter.spans.len());
        for (i, cell) in self.splitter.cells(text.bytes()).enumerate() {
            cells.push((self.fields.get(i).copied().unwrap_or(0), cell));
        }
        let is_data = match self.step {
            Some(step) => cells.get(step).is_some_and(|(_, cell)| is_number(cell)),
            None => !self.fields.is_empty() && cells.iter().any(|(_, cell)| is_number(cell)),
        };
        let filled = cells.iter().rposition(|(_, cell)| !cell.is_empty()).map_or(0, |last| last + 1);
        if !is_data {
            let names: Vec<String> = cells[..filled].iter().map(|(_, cell)| to_string(cell)).collect();
            let is_header = match &rows.state.step {
                _ if self.fields.is_empty() => filled > 0,
                Some(_) => filled > 1 && find_step(&names, rows.chosen_step.as_deref()).is_some(),
                None => names.first().is_some_and(|name| !name.is_empty() && rows.state.header.contains(name)),
            };
            if is_header {
                rows.state.header = names;
                return self.adopt_header(rows);
            }
            if is_remark(text.bytes()) || !cells.iter().any(|(_, cell)| is_number(cell)) {
                return Ok(());
            }
        }
        let width = self.fields.len();
        if cells.len() < width || filled > width {
            // Its cells may be under the wrong names.
            let message = format!(
                "line {}: skipped a row of {} cells under a header of {width}",
                rows.state.lines + 1,
                cells.len()
            );
            out.report("damage", text.offset(), message);
            return Ok(());
        }
        rows.push(&cells[..width], text.offset(), out)
    }
}
