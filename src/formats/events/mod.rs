//! TensorBoard's event files: checksummed records, each an `Event` protocol buffer.

mod expected;
mod framing;
mod graphs;
pub(crate) mod proto;
mod summary;
mod template;
mod tensor;
pub mod value;

pub use summary::decode_bare_tensors;

use crate::base::error::{Error, Result};
use crate::batch::Output;
use crate::formats::file_format::{FileFormat, Head, ReadOptions, Role, Runs, Splitting};
use crate::formats::reader::{Parser, Position, Window};
use framing::Framer;
use prost::Message;
use prost::bytes::Bytes;
use summary::Summaries;

pub const FORMAT: FileFormat = FileFormat {
    name_mark: Some("tfevents"),
    runs: Runs::Folder,
    splitting: Splitting::Anywhere,
    append_only: true,
    reread: Some(value::reread),
    ..FileFormat::new("events", Role::Log(open), recognise)
};

fn open(options: &ReadOptions) -> Result<Box<dyn Parser>> {
    Ok(Box::new(Events::new(options.stop.unwrap_or(u64::MAX), options.aligned)))
}

fn recognise(head: &Head) -> Result<bool> {
    let Some(payload) = framing::first_payload(head.bytes) else { return Ok(false) };
    // From `Bytes`, as everywhere: each other type of buffer would be another copy of the decoder in the wasm.
    match proto::Event::decode(Bytes::copy_from_slice(payload)) {
        Ok(event) if !event.file_version.is_empty() || (event.wall_time != 0.0 && event.summary.is_some()) => Ok(true),
        _ => Err(Error::value("NOT_A_LOG", "not a log: its records are not events, as in a data set")),
    }
}

/// Reads records until one starts at or after `stop`, so that workers can share a file.
pub struct Events {
    framer: Framer,
    summaries: Summaries,
}

impl Events {
    /// `aligned` says that a record starts at the first byte. Otherwise the reader looks for one, and the caller checks
    /// that [`Position::first`] is where the part before ended.
    pub fn new(stop: u64, aligned: bool) -> Self {
        Self { framer: Framer::new(stop, aligned), summaries: Summaries::new(true) }
    }

    /// Decodes everything with prost: the reference that tests hold the fast path to.
    pub fn without_fast_path() -> Self {
        Self { framer: Framer::new(u64::MAX, true), summaries: Summaries::new(false) }
    }
}

impl Parser for Events {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        out.skip_long_names();
        self.framer.read(window, last, out, &mut self.summaries)
    }

    fn position(&self, window: &Window) -> Position {
        Position { next: Some(self.framer.next(window)), state: Vec::new(), first: self.framer.first() }
    }
}
