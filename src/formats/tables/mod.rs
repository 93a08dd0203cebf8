//! Metrics in text: CSV and its relatives, JSON and JSON Lines. The content decides which, not the file name.

mod decimal;
mod delimited;
mod dialect;
mod json;
mod json_record;
mod json_split;
mod lookup;
mod number;
mod plain;
mod rows;
mod split;
mod text;

use crate::base::error::{Error, Result};
use crate::base::text::Encoding;
use crate::batch::{Output, ProblemKind};
use crate::formats::reader::{Parser, Position, Window};
use delimited::Delimited;
use json::Json;
use memchr::memchr;
use prost::Message;
use rows::Rows;
use text::Decoder;

/// The dialect, header and step column are decided from this many rows, within this much of a file.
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
}

/// What a reader knows at a line end, and so all that is needed to go on from there.
#[derive(Clone, PartialEq, Message)]
struct State {
    /// Zero for JSON.
    #[prost(uint32, tag = "1")]
    delimiter: u32,
    /// The decimal mark, or zero if no number of the sample shows it.
    #[prost(uint32, tag = "2")]
    decimal: u32,
    #[prost(string, repeated, tag = "3")]
    header: Vec<String>,
    #[prost(string, optional, tag = "4")]
    step: Option<String>,
    #[prost(uint64, tag = "5")]
    rows: u64,
    #[prost(uint64, tag = "6")]
    lines: u64,
    /// Every column so far, and what is known about each.
    #[prost(string, repeated, tag = "7")]
    fields: Vec<String>,
    #[prost(bytes = "vec", tag = "8")]
    flags: Vec<u8>,
    /// A row with too few cells has been reported.
    #[prost(bool, tag = "9")]
    ragged: bool,
    /// The first run that a wide table names.
    #[prost(bytes = "vec", tag = "10")]
    run: Vec<u8>,
}

enum Syntax {
    Delimited(Box<Delimited>),
    Json(Json),
}

pub struct Table {
    options: Options,
    decoder: Option<Decoder>,
    body: Option<(Syntax, Rows)>,
    /// Rows that start after this are left to another read, if the format allows that.
    stop: u64,
    /// Whether a row is known to start where the window does.
    aligned: bool,
    /// Filled in once the stop or the end of the file is reached.
    position: Position,
}

/// Decides how to read a table from its head. Returns how many bytes precede the rows.
fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<(Syntax, State, usize)> {
    if head.iter().take(256).filter(|&&byte| byte < 9).count() > 1 {
        return Err(Error::value("NOT_A_LOG", "not a log: it is neither an event file nor text"));
    }
    if head.trim_ascii_start().starts_with(b"<!") {
        return Err(Error::value("NOT_A_LOG", "not a log: it is a web page"));
    }
    if let Some((json, state, start)) = Json::recognise(head, whole, options)? {
        return Ok((Syntax::Json(json), state, start));
    }
    let (state, start) = dialect::recognise(head, whole, options)?;
    Ok((Syntax::Delimited(Box::new(Delimited::new(&state))), state, start))
}

/// Whether a file that starts like this would be read as a table, or why not.
pub fn check(head: &[u8], whole: bool, options: &Options) -> Result<()> {
    let mut window = Window::default();
    window.extend(head);
    let mut decoder = Decoder::detect(&mut window);
    recognise(decoder.text(&mut window).bytes(), whole, options).map(drop)
}

impl Table {
    /// `state` is empty at the start of a file, and otherwise comes from an earlier read's [`Position`].
    pub fn new(options: Options, state: &[u8]) -> Self {
        let body = State::decode(state).ok().filter(|_| !state.is_empty()).map(|state| {
            let syntax = if state.delimiter == 0 {
                Syntax::Json(Json::Lines)
            } else {
                Syntax::Delimited(Box::new(Delimited::new(&state)))
            };
            (syntax, Rows::new(state))
        });
        let decoder = body.as_ref().map(|_| Decoder::Utf8);
        Self { options, decoder, body, stop: u64::MAX, aligned: true, position: Position::default() }
    }

    /// Reads one part of a file that workers share. Unless `aligned`, it starts at the next line, with a state from
    /// further up. The caller checks both guesses: by [`Position::first`], and with [`splice`].
    pub fn part(self, stop: u64, aligned: bool) -> Self {
        Self { stop: stop.max(HEAD_BYTES as u64), aligned, ..self }
    }
}

/// A part was read as if the state before it were `assumed`, and ended in `after`. Returns the true state at its end,
/// or `None` if the `actual` state before it differs by more than its counts.
pub fn splice(assumed: &[u8], actual: &[u8], after: &[u8]) -> Option<Vec<u8>> {
    let decode = |state: &[u8]| State::decode(state).ok();
    let (mut assumed, now, mut after) = (decode(assumed)?, decode(actual)?, decode(after)?);
    after.rows += now.rows.checked_sub(std::mem::replace(&mut assumed.rows, now.rows))?;
    after.lines += now.lines.checked_sub(std::mem::replace(&mut assumed.lines, now.lines))?;
    (assumed.encode_to_vec() == actual).then(|| after.encode_to_vec())
}

impl Parser for Table {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        if self.decoder.is_none() && !last && window.bytes().len() < Encoding::HEAD_BYTES {
            return Ok(true);
        }
        let decoder = self.decoder.get_or_insert_with(|| Decoder::detect(window));
        let is_utf8 = matches!(decoder, Decoder::Utf8);
        let text = decoder.text(window);
        let (syntax, rows) = match &mut self.body {
            Some(body) => body,
            None if !last && text.bytes().len() <= HEAD_BYTES => return Ok(true),
            None => {
                let head = &text.bytes()[..text.bytes().len().min(HEAD_BYTES)];
                let (syntax, state, start) = recognise(head, head.len() == text.bytes().len(), &self.options)?;
                text.consume(start);
                self.body.insert((syntax, Rows::new(state)))
            }
        };
        if !self.aligned {
            // Numbered rows depend on all that came before.
            let line_end = memchr(b'\n', text.bytes()).filter(|_| rows.state.step.is_some());
            let Some(line_end) = line_end else { return Ok(false) };
            text.consume(line_end + 1);
            (self.aligned, self.position.first) = (true, Some(text.offset()));
        }
        let resumable = is_utf8 && !matches!(syntax, Syntax::Json(Json::Document(..)));
        let stop = if resumable && !last { self.stop } else { u64::MAX };
        match syntax {
            Syntax::Delimited(delimited) => delimited.read(text, stop, last, rows, out)?,
            Syntax::Json(json) => json.read(text, stop, rows, out)?,
        }
        let stopped = text.offset() > stop;
        // Until the sample is complete, more rows could change how the first are to be read.
        let settled = rows.state.rows >= SAMPLE_ROWS as u64 || text.offset() > HEAD_BYTES as u64;
        if (stopped || last) && resumable && settled {
            (self.position.next, self.position.state) = (Some(text.offset()), rows.snapshot().encode_to_vec());
        }
        if last {
            finish(syntax, text, rows, out)?;
        }
        Ok(!stopped)
    }

    fn position(&self, _: &Window) -> Position {
        self.position.clone()
    }
}

/// What is left has no line end, so it may still be growing.
fn finish(syntax: &mut Syntax, text: &mut Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
    out.batches.push(out.builder.take());
    (out.provisional, out.builder.rest.provisional) = (true, true);
    match syntax {
        Syntax::Delimited(delimited) => delimited.finish(text, rows, out)?,
        Syntax::Json(json) => json.finish(text, rows, out)?,
    }
    if rows.state.rows > 0 && !rows.has_points() {
        out.report(ProblemKind::Skipped, 0, "the table has no column of numbers to draw".into());
    } else if rows.state.rows == 0 && out.problems.is_empty() {
        out.report(ProblemKind::Unfinished, text.offset(), "the table has no rows yet".into());
    }
    Ok(())
}
