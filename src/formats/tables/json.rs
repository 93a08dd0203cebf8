//! Reads JSON and JSON Lines.

use super::json_record::{Fault, Record};
use super::json_split::{Found, Splitter};
use super::options::{Options, SAMPLE_ROWS};
use super::rows::{Rows, find_step, require_step};
use super::state::State;
use super::text::{is_remark, without_mark};
use crate::base::error::{Error, Result};
use crate::base::limits::TABLE_ROW_BYTES;
use crate::batch::{Output, ProblemKind};
use crate::formats::reader::Window;
use memchr::{memchr_iter, memchr2};

pub enum Json {
    Lines,
    Document {
        splitter: Splitter,
        /// It is a single object, whose lists may be columns.
        lone: bool,
    },
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || is_remark(line)
}

fn is_one_a_line(body: &[u8], options: &Options) -> bool {
    let mut filled = lines(body).filter(|line| !is_blank(line));
    let first = filled.next().unwrap_or_default().trim_ascii();
    let is_record = |line: &[u8]| line.starts_with(b"{") && Record::parse(line, false).fault.is_none();
    match filled.next() {
        None => options.named_lines,
        // The first line may be damaged, or may open a list of records.
        Some(second) => is_record(first) || (is_record(second) && !first.contains(&b'[')),
    }
}

impl Json {
    /// `None` if the text is not JSON at all. Otherwise also the state, and the offset of the first record.
    pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<Option<(Self, State, usize)>> {
        let start: usize = lines(head).take_while(|line| is_blank(line)).map(<[u8]>::len).sum();
        let body = &head[start..];
        let Some((&opening @ (b'{' | b'['), rest)) = body.trim_ascii_start().split_first() else { return Ok(None) };
        if opening == b'[' && !matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']', ..]) {
            return Ok(None);
        }
        let mut records = Vec::new();
        let mut lone = false;
        let one_a_line = opening == b'{' && is_one_a_line(body, options);
        if one_a_line {
            for line in lines(body).filter(|line| !is_blank(line)).take(SAMPLE_ROWS) {
                records.push(Record::parse(line, false));
            }
        } else {
            let mut splitter = Splitter::default();
            let mut rest = body;
            while records.len() < SAMPLE_ROWS {
                let found = splitter.next(rest);
                lone = match found {
                    Found::Object(_) => records.is_empty(),
                    Found::Row(_) => false,
                    Found::More(_) => lone,
                };
                let (Found::Row(range) | Found::Object(range)) = found else { break };
                records.push(Record::parse(&rest[range.clone()], false));
                rest = &rest[range.end..];
            }
            if lone || (records.is_empty() && opening == b'{' && !whole) {
                lone = true;
                records = vec![Record::parse(body, true)];
            }
        }
        let mut names = Vec::new();
        for record in &records {
            record.list_numbers(&mut names);
        }
        let step = find_step(&names, options.step_column.as_deref()).map(|i| names[i].clone());
        let is_triples = names.first().is_some_and(|name| name == "Wall time") && opening == b'[';
        if !options.direct && (lone && !records[0].has_columns() || is_triples && !records[0].starts_with_a_date()) {
            return Err(Error::value("NOT_A_LOG", "it is JSON, but not a series of metrics"));
        }
        if names.is_empty() {
            return Err(Error::value(
                "NOT_A_LOG",
                "not a log: it looks like JSON, but has no complete record with a number",
            ));
        }
        require_step(step.as_ref(), options)?;
        let lines = memchr_iter(b'\n', &head[..start]).count() as u64;
        let json = if one_a_line { Self::Lines } else { Self::Document { splitter: Splitter::default(), lone } };
        Ok(Some((json, State { decimal: b'.'.into(), step, lines, ..State::default() }, start)))
    }

    pub fn read(&mut self, text: &mut Window, stop: u64, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let consume = |text: &mut Window, len: usize, rows: &mut Rows| {
            rows.state.lines += memchr_iter(b'\n', &text.bytes()[..len]).count() as u64;
            text.consume(len);
        };
        match self {
            Self::Lines => {
                while text.offset() <= stop
                    && let Some(end) = memchr2(b'\n', b'\r', text.bytes())
                {
                    record(text, end, false, rows, out)?;
                    let len = end + 1 + usize::from(text.bytes()[end..].starts_with(b"\r\n"));
                    consume(text, len, rows);
                }
            }
            Self::Document { splitter, lone } => loop {
                match splitter.next(text.bytes()) {
                    Found::More(spare) => break consume(text, spare, rows),
                    Found::Row(range) | Found::Object(range) => {
                        consume(text, range.start, rows);
                        record(text, range.len(), *lone, rows, out)?;
                        consume(text, range.len(), rows);
                    }
                }
            },
        }
        if text.bytes().len() > TABLE_ROW_BYTES && text.offset() <= stop {
            return Err(rows.past_limit("a record is over the limit of 32 MiB"));
        }
        Ok(())
    }

    pub fn finish(&mut self, text: &Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let unfinished = match self {
            Self::Lines => !is_blank(text.bytes()) && Record::parse(text.bytes(), false).fault.is_some(),
            Self::Document { splitter, .. } => splitter.is_open(),
        };
        if unfinished {
            rows.report(
                ProblemKind::Unfinished,
                text.offset(),
                "the JSON is unfinished, as is normal while it is written",
                out,
            );
            return Ok(());
        }
        record(text, text.bytes().len(), false, rows, out)
    }
}

/// Reads the first `len` bytes of the window as one record.
fn record(text: &Window, len: usize, columns: bool, rows: &mut Rows, out: &mut Output) -> Result<()> {
    let bytes = without_mark(&text.bytes()[..len]);
    if is_blank(bytes) {
        return Ok(());
    }
    let record = Record::parse(bytes, columns);
    let message = match record.fault {
        None => return record.push(text.offset(), rows, out),
        Some(Fault::Syntax) => "skipped a record that is not valid JSON",
        Some(Fault::Limit) => "skipped a record past the limit of 64 levels, 4 million values or 4,096 bytes in a name",
    };
    rows.report(ProblemKind::Damage, text.offset(), message, out);
    Ok(())
}
