//! Metrics in text: CSV and its relatives, JSON and JSON Lines. The content decides which, not the file name.

mod delimited;
mod dialect;
mod json;
mod json_split;
pub mod number;
mod rows;
mod text;

use crate::error::{Error, Result};
use crate::reader::{Format, Output, Position, Window};
use delimited::Delimited;
use json::Json;
use prost::Message;
use rows::Rows;
use text::Decoder;

/// The dialect, header and step column are decided from this much of a file.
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
    /// The decimal mark, or zero until a number has shown it.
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
    /// Columns already reported for holding text among their numbers.
    #[prost(string, repeated, tag = "7")]
    reported: Vec<String>,
}

enum Syntax {
    Delimited(Box<Delimited>),
    Json(Json),
}

pub struct Table {
    options: Options,
    decoder: Option<Decoder>,
    body: Option<(Syntax, Rows)>,
    /// The offset and state at the last line end, once the end of the file is reached.
    resume: Option<(u64, State)>,
}

/// Decides how to read a table from its head. Returns how many bytes precede the rows.
fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<(Syntax, State, usize)> {
    if head.iter().take(4096).any(|&byte| byte < 9) {
        return Err(Error::value("NOT_A_LOG", "not a log: it is neither an event file nor text"));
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
            (syntax, Rows::new(state, options.step_column.clone()))
        });
        Self { options, decoder: body.as_ref().map(|_| Decoder::Utf8), body, resume: None }
    }
}

impl Format for Table {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        if self.decoder.is_none() && !last && window.bytes().len() < 4 {
            return Ok(true);
        }
        let decoder = self.decoder.get_or_insert_with(|| Decoder::detect(window));
        let resumable = matches!(decoder, Decoder::Utf8);
        let text = decoder.text(window);
        let (syntax, rows) = match &mut self.body {
            Some(body) => body,
            None if !last && text.bytes().len() <= HEAD_BYTES => return Ok(true),
            None => {
                let head = &text.bytes()[..text.bytes().len().min(HEAD_BYTES)];
                let (syntax, state, start) = recognise(head, head.len() == text.bytes().len(), &self.options)?;
                text.consume(start);
                self.body.insert((syntax, Rows::new(state, self.options.step_column.clone())))
            }
        };
        match syntax {
            Syntax::Delimited(delimited) => delimited.read(text, last, rows, out)?,
            Syntax::Json(json) => json.read(text, rows, out)?,
        }
        if last {
            if resumable && rows.state.rows > 0 && !matches!(syntax, Syntax::Json(Json::Document(_))) {
                self.resume = Some((text.offset(), rows.state.clone()));
            }
            rows.report_text(out);
            // What is left has no line end, so it may still be growing.
            out.batches.push(out.builder.take());
            (out.provisional, out.builder.rest.provisional) = (true, true);
            match syntax {
                Syntax::Delimited(delimited) => delimited.finish(text, rows, out)?,
                Syntax::Json(json) => json.finish(text, rows, out)?,
            }
            rows.report_text(out);
            if rows.points == 0 && rows.state.rows > 0 && rows.from_start {
                out.report("skipped", 0, "the table has no column of numbers to draw".into());
            }
        }
        Ok(true)
    }

    fn position(&self, _: &Window) -> Position {
        let position =
            |(next, state): &(u64, State)| Position { next: Some(*next), state: state.encode_to_vec(), first: None };
        self.resume.as_ref().map(position).unwrap_or_default()
    }
}
