//! What a training script printed, such as `iter 10: loss 3.2, time 120ms`. All other lines are passed over.

mod counter;
mod line;
mod tokens;

use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::text::Encoding;
use crate::batch::{ColumnId, Output, ProblemKind};
use crate::formats::file_format::{FileFormat, Head, ReadOptions, Role};
use crate::formats::reader::{Parser, Position, Reader, Window};
use crate::formats::tables::text::Decoder;
use counter::Counter;
use line::{Pair, Reading};
use memchr::memchr2;
use prost::Message;
use prost::bytes::Bytes;
use std::borrow::Cow;
use tokens::Number;

pub const FORMAT: FileFormat =
    FileFormat { append_only: true, ..FileFormat::new("console", Role::Log(open), recognise) };

/// A longer line is not data.
const LINE_BYTES: usize = 16 << 10;

/// Instructions have numbered steps too, but no name with a fraction at two of them. One line does for a file that the
/// user named.
fn recognise(head: &Head) -> Result<bool> {
    let mut reader = Reader::new(Box::new(Console::default()), 0);
    reader.feed(head.bytes);
    reader.advance(head.whole);
    let columns = reader.take_batches().into_iter().flat_map(|batch| batch.columns);
    let mut tags = Names::default();
    let mut first_steps = Vec::new();
    for column in columns {
        let tag = tags.intern(&[column.tag.as_bytes()]);
        let points: Vec<_> = column.chunks.iter().flat_map(|chunk| chunk.points()).collect();
        if tag == first_steps.len() {
            first_steps.push(points.first().map(|[step, ..]| *step));
        }
        let has_two_steps = points.iter().any(|[step, ..]| Some(*step) != first_steps[tag]);
        if (has_two_steps || head.file.direct) && points.iter().any(|[.., value]| value.fract() != 0.0) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn open(options: &ReadOptions) -> Result<Box<dyn Parser>> {
    let state = State::decode(Bytes::copy_from_slice(&options.state));
    let state = state.map_err(|_| Error::value("INTERNAL", "a reader's state does not decode"))?;
    let mut names = Names::default();
    for tag in &state.tags {
        names.intern(&[tag.as_bytes()]);
    }
    let decoder = (options.start > 0).then_some(Decoder::Utf8);
    Ok(Box::new(Console { decoder, lines: Lines { state, names, ..Lines::default() } }))
}

#[derive(Clone, PartialEq, Message)]
struct State {
    #[prost(message, required, tag = "1")]
    counter: Counter,
    /// Each with the unit that it first had.
    #[prost(string, repeated, tag = "2")]
    tags: Vec<String>,
    #[prost(string, repeated, tag = "3")]
    units: Vec<String>,
    /// The read is in the middle of a line that is too long.
    #[prost(bool, tag = "4")]
    is_skipping: bool,
}

#[derive(Default)]
struct Lines {
    state: State,
    /// Of the state's tags.
    names: Names,
    /// The kinds of pairs that this read has met, and the column of each.
    pairs: Names,
    columns: Vec<Option<ColumnId>>,
}

impl Lines {
    /// Nothing for a pair that is left out.
    fn column_of(&mut self, pair: &Pair, is_repeated: bool, out: &mut Output) -> Result<Option<ColumnId>> {
        let Pair { name, number, split } = pair;
        let flags = [u8::from(is_repeated), u8::from(number.value.is_finite())];
        let id =
            self.pairs.intern(&[name.as_bytes(), split.unwrap_or_default().as_bytes(), number.unit.as_bytes(), &flags]);
        if id == self.columns.len() {
            let tag = pair.tag().map(|tag| self.with_unit(tag, *number));
            let tag = tag.map(|tag| if is_repeated { format!("{tag} (2)") } else { tag });
            self.columns.push(tag.map(|tag| out.builder.scalar_column(None, &tag)).transpose()?);
        }
        Ok(self.columns[id])
    }

    /// A duration that goes from 900ms to 1.1s, or a count from 900K to 1.1M, must not seem to fall.
    fn with_unit(&mut self, tag: String, number: Number) -> String {
        if !number.value.is_finite() {
            return tag;
        }
        let id = self.names.intern(&[tag.as_bytes()]);
        if id == self.state.units.len() {
            self.state.tags.push(tag.clone());
            self.state.units.push(number.unit.into());
        }
        match number.unit {
            unit if self.state.units.get(id).is_some_and(|first| first == unit) => tag,
            "" => format!("{tag} (no unit)"),
            unit => format!("{tag} ({unit})"),
        }
    }

    /// Whether the line has points.
    fn add(&mut self, line: &[u8], out: &mut Output) -> Result<bool> {
        if line.len() > LINE_BYTES {
            return Ok(false);
        }
        let spaced =
            tokens::spaced(&str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed));
        let Some(reading) = Reading::of(&tokens::tokens(&spaced)) else { return Ok(false) };
        if reading.pairs.is_empty() {
            return Ok(false);
        }
        let x = self.state.counter.place(&reading);
        let step_name = self.state.counter.name();
        if out.builder.rest.step_name.as_deref() != Some(step_name) {
            out.builder.rest.step_name = Some(step_name.into());
        }
        let mut columns = Vec::new();
        for pair in &reading.pairs {
            let mut column = self.column_of(pair, false, out)?;
            if column.is_some_and(|column| columns.contains(&column)) {
                column = self.column_of(pair, true, out)?;
            }
            let Some(column) = column else { continue };
            columns.push(column);
            out.builder.push(column, [x, f64::NAN, pair.number.value]);
        }
        Ok(true)
    }

    /// Its point counts for now, since a file may simply have been saved without a last line end.
    fn add_unfinished(&mut self, line: &[u8], offset: u64, out: &mut Output) -> Result<()> {
        out.batches.push(out.builder.take());
        out.builder.rest.provisional = true;
        let state = self.state.clone();
        let has_points = self.add(line, out)?;
        self.state = state;
        if has_points {
            out.provisional = true;
            out.report(ProblemKind::Unfinished, offset, "the last line has no end, so its numbers may be cut".into());
        }
        Ok(())
    }
}

#[derive(Default)]
struct Console {
    decoder: Option<Decoder>,
    lines: Lines,
}

impl Parser for Console {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        out.skip_long_names();
        if self.decoder.is_none() && (last || window.bytes().len() >= Encoding::HEAD_BYTES) {
            self.decoder = Some(Decoder::detect(window));
        }
        let Some(decoder) = &mut self.decoder else { return Ok(true) };
        let text = decoder.text(window);
        let lines = &mut self.lines;
        while let Some(end) = memchr2(b'\n', b'\r', text.bytes()) {
            if !std::mem::take(&mut lines.state.is_skipping) {
                lines.add(&text.bytes()[..end], out)?;
                out.end_record(text.offset());
            }
            text.consume(end + 1);
        }
        if lines.state.is_skipping || text.bytes().len() > LINE_BYTES {
            lines.state.is_skipping = true;
            text.consume(text.bytes().len());
        }
        if last {
            lines.add_unfinished(text.bytes(), text.offset(), out)?;
        }
        Ok(true)
    }

    fn position(&self, window: &Window) -> Position {
        // Offsets into converted text say nothing of the file's.
        let next = matches!(self.decoder, Some(Decoder::Utf8)).then(|| window.offset());
        Position { next, state: self.lines.state.encode_to_vec(), first: None }
    }
}
