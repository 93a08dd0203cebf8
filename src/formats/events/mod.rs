//! TensorBoard's event files: checksummed records, each an `Event` protocol buffer.

pub mod crc;
mod expected;
mod framing;
mod proto;
mod summary;
mod template;
mod tensor;
pub mod value;

pub use summary::decode_bare_tensors;

use crate::base::error::Result;
use crate::batch::Output;
use crate::formats::reader::{Parser, Position, Window};
use framing::Framer;
use prost::Message;
use summary::Summaries;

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
        self.framer.read(window, last, out, &mut self.summaries)
    }

    fn position(&self, window: &Window) -> Position {
        Position { next: Some(self.framer.next(window)), state: Vec::new(), first: self.framer.first() }
    }
}

/// Whether a file starts with an intact record, and if so whether that is an event. Data sets have records too.
pub fn starts_with_event(head: &[u8]) -> Option<bool> {
    let event = proto::Event::decode(framing::first_payload(head)?);
    Some(event.is_ok_and(|event| !event.file_version.is_empty() || (event.wall_time != 0.0 && event.summary.is_some())))
}
