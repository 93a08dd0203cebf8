//! A file with one metric, and a point on each line.

use crate::base::error::{Error, Result};
use crate::batch::{Output, Point, ProblemKind};
use crate::formats::file_format::ReadOptions;
use crate::formats::reader::{Parser, Position, Window};
use memchr::memchr_iter;

/// DVCLive's values may be text, but never this long.
const LINE_BYTES: usize = 1 << 20;

pub enum Line {
    Point(Point),
    /// A header, or a value that is text.
    NoPoint,
    Damaged,
}

pub struct MetricLines {
    tag: String,
    /// Takes a line without its end, which is not blank.
    parse: fn(&[u8]) -> Line,
}

impl MetricLines {
    /// The caller gives the metric's name as the file's path.
    pub fn open(options: &ReadOptions, parse: fn(&[u8]) -> Line) -> Result<Box<dyn Parser>> {
        Ok(Box::new(Self { tag: options.file.path.clone(), parse }))
    }
}

impl Parser for MetricLines {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        let mut column = None;
        let mut start = 0;
        let bytes = window.bytes();
        for end in memchr_iter(b'\n', bytes) {
            let offset = window.offset() + start as u64;
            let line = bytes[start..end].trim_ascii_end();
            start = end + 1;
            match if line.is_empty() { Line::NoPoint } else { (self.parse)(line) } {
                Line::Point(point) if point[0].is_finite() => {
                    let id = column.map_or_else(|| out.builder.scalar_column(None, &self.tag), Ok)?;
                    column = Some(id);
                    out.builder.push(id, point);
                    out.end_record(offset);
                }
                Line::NoPoint => {}
                _ => out.report_gap(offset, "a line is damaged; skipped it".into()),
            }
        }
        window.consume(start);
        if window.bytes().len() > LINE_BYTES {
            return Err(Error::value("LIMIT", "a line is over the limit of 1 MiB"));
        }
        // Its writers end every line, so this one's number may lack digits.
        if last && !window.bytes().is_empty() {
            out.provisional = true;
            out.report(ProblemKind::Unfinished, window.offset(), "the last line is unfinished".into());
        }
        Ok(true)
    }

    fn position(&self, window: &Window) -> Position {
        Position { next: Some(window.offset()), ..Position::default() }
    }
}
