//! Splits delimited text into cells, as RFC 4180 has it, and reads their numbers on the way. Nothing is copied.

use super::decimal::scan;
use super::fields::Cell;
use super::number::parse;
use crate::base::limits::TAGS;
use memchr::{memchr, memchr_iter, memchr3};

#[derive(Default)]
pub struct Splitter {
    delimiter: u8,
    decimal: u8,
    /// The latest record, without padding or outer quotes. Inner quotes are still doubled. Cut off past `TAGS` cells.
    pub cells: Vec<Cell>,
    /// How many lines it ended.
    pub lines: u64,
    /// Where a quote opens that the bytes did not close.
    pub open_quote: Option<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8, decimal: u8) -> Self {
        Self { delimiter, decimal, ..Self::default() }
    }

    /// The delimiter and the decimal mark.
    #[inline(always)]
    pub fn marks(&self) -> (u8, u8) {
        (self.delimiter, if self.decimal == b',' { b',' } else { b'.' })
    }

    /// Decimal commas between commas are in quotes, and spaces between cells are padding too.
    #[inline(always)]
    pub fn has_plain_cells(&self) -> bool {
        let (delimiter, mark) = self.marks();
        mark != delimiter && delimiter != b' '
    }

    /// Splits the record at the start of `bytes` and returns its length, or `None` if it has no end yet.
    pub fn split(&mut self, bytes: &[u8]) -> Option<usize> {
        let (delimiter, mark) = self.marks();
        let plain = if self.has_plain_cells() { bytes } else { &[] };
        self.cells.clear();
        self.lines = 1;
        self.open_quote = None;
        let mut start = 0;
        loop {
            let mut found = None;
            if let Some(ahead) = plain.get(start..).and_then(<[u8]>::first_chunk) {
                let (number, len) = scan(ahead, mark).map_or((None, 0), |(number, len)| (Some(number), len));
                let after = ahead[len];
                if after == delimiter || after == b'\n' || after == b'\r' {
                    self.add(start, start + len, number);
                    found = Some((start + len, after));
                }
            }
            let (end, after) = match found {
                Some(found) => found,
                None => self.add_any(bytes, start).map(|end| (end, bytes[end]))?,
            };
            start = end + 1;
            if after != delimiter {
                // A line feed may follow a carriage return.
                return Some(start + usize::from(after == b'\r' && *bytes.get(start)? == b'\n'));
            }
        }
    }

    /// Splits a record that lacks its line end. Returns false if it ends inside quotes.
    pub fn split_last(&mut self, bytes: &[u8]) -> bool {
        self.split(&[bytes, b"\n"].concat()).is_some()
    }

    #[inline(always)]
    fn add(&mut self, start: usize, end: usize, number: Option<f64>) {
        if self.cells.len() <= TAGS {
            self.cells.push(Cell { field: 0, start, end, number });
        }
    }

    #[inline(always)]
    fn after_padding(&self, bytes: &[u8], mut at: usize) -> Option<usize> {
        while matches!(*bytes.get(at)?, b' ' | b'\t') && bytes[at] != self.delimiter {
            at += 1;
        }
        Some(at)
    }

    /// Adds a cell in any form, and returns where the delimiter or line end after it is.
    #[inline(never)]
    fn add_any(&mut self, bytes: &[u8], mut start: usize) -> Option<usize> {
        while self.delimiter == b' ' && matches!(*bytes.get(start)?, b' ' | b'\t') {
            start += 1;
        }
        let start = self.after_padding(bytes, start)?;
        if bytes[start] == b'"' {
            self.open_quote = Some(start);
            let mut close = start + 1;
            loop {
                close += memchr(b'"', &bytes[close..])?;
                if *bytes.get(close + 1)? != b'"' {
                    break;
                }
                close += 2;
            }
            self.open_quote = None;
            let end = self.after_padding(bytes, close + 1)?;
            // Otherwise the two quotes are no pair, as when a crash cut a row short, and the first is plain text.
            if [self.delimiter, b'\n', b'\r'].contains(&bytes[end]) {
                self.lines += memchr_iter(b'\n', &bytes[start..close]).count() as u64;
                self.add(start + 1, close, parse(bytes[start + 1..close].trim_ascii(), self.decimal));
                return Some(end);
            }
        }
        let end = start + memchr3(self.delimiter, b'\n', b'\r', &bytes[start..])?;
        let text = bytes[start..end].trim_ascii_end();
        self.add(start, start + text.len(), parse(text, self.decimal));
        Some(end)
    }
}
