//! Metrics in text: CSV and its relatives, JSON and JSON Lines. The content decides which, not the file name.

mod chart;
mod count;
mod decimal;
mod delimited;
mod dialect;
mod fields;
mod header;
mod json;
mod json_head;
mod json_record;
mod json_shapes;
mod json_split;
mod kinds;
mod lookup;
pub mod meaning;
mod number;
mod options;
mod own_counter;
mod plain;
mod plan;
mod rows;
mod sample;
mod split;
mod state;
mod step_column;
mod steps;
mod survey;
pub(super) mod text;
mod vocabulary;

pub use options::{HEAD_BYTES, Options, SAMPLE_ROWS};
pub use state::splice;

use crate::base::error::{Error, Result};
use crate::base::text::Encoding;
use crate::batch::{Output, ProblemKind};
use crate::formats::file_format::{FileFormat, Head, ReadOptions, Role, Splitting};
use crate::formats::reader::{Parser, Position, Window};
use delimited::Delimited;
use json::Json;
use memchr::memchr;
use prost::Message;
use rows::Rows;
use state::State;
use text::Decoder;

pub const FORMAT: FileFormat = FileFormat {
    splitting: Splitting::AfterHead(splice),
    uses_step_column: true,
    often_copies: true,
    ..FileFormat::new("table", Role::Log(open), is_table)
};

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
    /// The steps were planned from the whole head, and not from its first rows.
    is_doubtful: bool,
    /// Filled in once the stop or the end of the file is reached.
    position: Position,
}

/// How a table is to be read.
struct Recognised {
    syntax: Syntax,
    state: State,
    /// How many bytes precede the rows.
    start: usize,
    is_doubtful: bool,
    /// What is wrong with the header, and its offset.
    damage: Option<(usize, String)>,
}

fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<Recognised> {
    if head.iter().take(256).filter(|&&byte| byte < 9).count() > 1 {
        return Err(Error::value("NOT_A_LOG", "not a log: it is neither an event file nor text"));
    }
    if head.trim_ascii_start().starts_with(b"<!") {
        return Err(Error::value("NOT_A_LOG", "not a log: it is a web page"));
    }
    match json_head::recognise(head, whole, options)? {
        Some(json) => Ok(json),
        None => dialect::recognise(head, whole, options),
    }
}

/// Never false: an error says why the file would not be read as a table.
fn is_table(head: &Head) -> Result<bool> {
    let mut window = Window::default();
    window.extend(head.bytes);
    let mut decoder = Decoder::detect(&mut window);
    recognise(decoder.text(&mut window).bytes(), head.whole, &Options::of(head.file))?;
    Ok(true)
}

fn open(options: &ReadOptions) -> Result<Box<dyn Parser>> {
    let table = Table::new(Options::of(&options.file), &options.state)?;
    Ok(Box::new(table.part(options.stop.unwrap_or(u64::MAX), options.aligned)))
}

impl Table {
    /// `state` is empty at the start of a file, and otherwise comes from an earlier read's [`Position`].
    pub fn new(options: Options, state: &[u8]) -> Result<Self> {
        let start = Self {
            options,
            decoder: None,
            body: None,
            stop: u64::MAX,
            aligned: true,
            is_doubtful: false,
            position: Position::default(),
        };
        if state.is_empty() {
            return Ok(start);
        }
        let state = State::from_bytes(state)?;
        let syntax = if state.delimiter == 0 {
            Syntax::Json(Json::Lines)
        } else {
            Syntax::Delimited(Box::new(Delimited::new(&state)))
        };
        Ok(Self { decoder: Some(Decoder::Utf8), body: Some((syntax, Rows::new(state))), ..start })
    }

    /// Reads one part of a file that workers share. Unless `aligned`, it starts at the next line, with a state from
    /// further up. The caller checks both guesses: by [`Position::first`], and with [`splice`].
    pub fn part(self, stop: u64, aligned: bool) -> Self {
        Self { stop: stop.max(HEAD_BYTES as u64), aligned, ..self }
    }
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
                let table = recognise(head, head.len() == text.bytes().len(), &self.options)?;
                if let Some((at, message)) = table.damage {
                    out.report(ProblemKind::Damage, text.offset() + at as u64, message);
                }
                text.consume(table.start);
                self.is_doubtful = table.is_doubtful;
                self.body.insert((table.syntax, Rows::new(table.state)))
            }
        };
        if !self.aligned {
            // Numbered rows and running counts depend on all that came before.
            let is_separable = rows.state.step.is_some() && !rows.state.steps.is_cumulative();
            let line_end = memchr(b'\n', text.bytes()).filter(|_| is_separable);
            let Some(line_end) = line_end else { return Ok(false) };
            text.consume(line_end + 1);
            self.aligned = true;
            rows.state.steps.start_guessing();
            self.position.first = Some(text.offset());
        }
        let resumable = is_utf8 && !matches!(syntax, Syntax::Json(Json::Document { .. }));
        let stop = if resumable && !last { self.stop } else { u64::MAX };
        let read = match syntax {
            Syntax::Delimited(delimited) => delimited.read(text, stop, last, rows, out),
            Syntax::Json(json) => json.read(text, stop, rows, out),
        };
        // The points before an error are kept, and need it too.
        out.builder.rest.step_name = Some(rows.step_name());
        read?;
        let stopped = text.offset() > stop;
        // Until the sample is complete, more rows could change how the first are to be read.
        let has_sample = rows.state.rows >= SAMPLE_ROWS as u64 && !self.is_doubtful;
        let settled = has_sample || text.offset() > HEAD_BYTES as u64;
        if (stopped || last) && resumable && settled {
            self.position.next = Some(text.offset());
            self.position.state = rows.snapshot().encode_to_vec();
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
    out.provisional = true;
    out.builder.rest.provisional = true;
    match syntax {
        Syntax::Delimited(delimited) => delimited.finish(text, rows, out)?,
        Syntax::Json(json) => json.finish(text, rows, out)?,
    }
    out.builder.rest.step_name = Some(rows.step_name());
    if rows.state.rows > 0 && !rows.has_points() {
        out.report(ProblemKind::Skipped, 0, "the table has no column of numbers to draw".into());
    } else if rows.state.rows == 0 && out.problems.is_empty() {
        out.report(ProblemKind::Unfinished, text.offset(), "the table has no rows yet".into());
    }
    Ok(())
}
