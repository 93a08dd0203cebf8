//! Reads JSON and JSON Lines.

use super::json_record::{Fault, Record};
use super::json_shapes::{harmless_settings, is_settings, parse_lone};
use super::json_split::{Found, Splitter};
use super::rows::Rows;
use super::text::{is_remark, without_mark};
use crate::base::error::Result;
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

pub fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || is_remark(line)
}

impl Json {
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
    let record = if columns { parse_lone(bytes) } else { Record::parse(bytes, false) };
    let message = match record.fault {
        None => return push(&record, text.offset(), rows, out),
        Some(Fault::Syntax) => "skipped a record that is not valid JSON",
        Some(Fault::Limit) => "skipped a record past the limit of 64 levels or 4 million values",
    };
    rows.report(ProblemKind::Damage, text.offset(), message, out);
    Ok(())
}

fn push(record: &Record, offset: u64, rows: &mut Rows, out: &mut Output) -> Result<()> {
    let is_first = rows.state.rows == 0;
    let is_mmcv = rows.state.steps.is_mmcv;
    let is_preamble = is_first && is_mmcv && record.find("mode").or(record.find("iter")).is_none();
    if is_preamble || ((is_first || is_mmcv) && is_settings(record)) {
        if is_first {
            out.builder.rest.hparams.extend(harmless_settings(record));
        }
        return Ok(());
    }
    // Only lists of objects ask which key is the step.
    let step = rows.state.step.as_ref().filter(|_| record.objects > 0).cloned();
    let is_step = |key: &[u8]| step.as_ref().is_some_and(|step| step.as_bytes() == key);
    let table = record.rows(step.is_some().then_some(&is_step), &mut |name| rows.field(name, offset, out))?;
    table.into_iter().try_for_each(|mut cells| {
        rows.drop_namesakes(&mut cells, offset, out);
        rows.push(&cells, &record.bytes, offset, out)
    })
}
