//! Splits bytes into records, verifies both checksums, and finds the next record after damage.
//!
//! A record is its length (u64), the checksum of that (u32), the payload and the checksum of that (u32).

use crate::base::crc32c::{CRC, Crc};
use crate::base::error::Result;
use crate::base::limits::EVENT_RECORD_BYTES;
use crate::batch::{Output, ProblemKind};
use crate::formats::reader::Window;

pub const HEADER: usize = 12;
pub const FRAME: usize = HEADER + 4;

pub struct Record<'a> {
    pub payload: &'a [u8],
    /// Of the payload, in the file.
    pub payload_offset: u64,
    pub checksum: u32,
}

impl Record<'_> {
    pub fn offset(&self) -> u64 {
        self.payload_offset - HEADER as u64
    }
}

pub trait RecordReader {
    /// May verify and read some whole records at the start of `bytes`, none starting at or after `stop`. Returns their
    /// length.
    fn read_expected(&mut self, bytes: &[u8], stop: usize, out: &mut Output) -> usize;

    fn read(&mut self, record: Record, out: &mut Output) -> Result<()>;
}

enum Frame<'a> {
    Whole(&'a [u8], u32),
    Incomplete,
    BadHeader,
    TooLarge,
    /// With the length that the intact header gives.
    BadPayload(usize),
}

/// The length in a header whose checksum holds.
#[inline(always)]
fn length(crc: &Crc, header: &[u8; HEADER]) -> Option<u64> {
    let length = u64::from_le_bytes(*header.first_chunk()?);
    let checksum = u32::from_le_bytes(*header.last_chunk()?);
    // The first test only saves time in noise.
    (length >> 40 == 0 && crc.of_length(length) == checksum).then_some(length)
}

#[inline(always)]
fn frame<'a>(crc: &Crc, bytes: &'a [u8]) -> Frame<'a> {
    let Some((header, rest)) = bytes.split_first_chunk() else { return Frame::Incomplete };
    let Some(length) = length(crc, header) else { return Frame::BadHeader };
    if length > EVENT_RECORD_BYTES as u64 {
        return Frame::TooLarge;
    }
    let Some((payload, rest)) = rest.split_at_checked(length as usize) else { return Frame::Incomplete };
    match rest.first_chunk().map(|checksum| u32::from_le_bytes(*checksum)) {
        None => Frame::Incomplete,
        Some(checksum) if checksum == crc.masked(payload) => Frame::Whole(payload, checksum),
        Some(_) => Frame::BadPayload(payload.len()),
    }
}

pub fn first_payload(bytes: &[u8]) -> Option<&[u8]> {
    match frame(&CRC, bytes) {
        Frame::Whole(payload, _) => Some(payload),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    InStep,
    /// Looking for the first record of a part.
    Seeking,
    /// Looking for a record after damage.
    Lost {
        from: u64,
        cause: &'static str,
    },
}

pub struct Framer {
    stop: u64,
    state: State,
    first: Option<u64>,
    /// Bytes checksummed in vain and searched again. Rationing them keeps the search linear in any input.
    wasted: u64,
    consumed: u64,
}

impl Framer {
    pub fn new(stop: u64, aligned: bool) -> Self {
        let state = if aligned { State::InStep } else { State::Seeking };
        Self { stop, state, first: None, wasted: 0, consumed: 0 }
    }

    pub fn first(&self) -> Option<u64> {
        self.first
    }

    /// Damage at the end of a file is looked at again, since the rest of it may still be coming.
    pub fn next(&self, window: &Window) -> u64 {
        if let State::Lost { from, .. } = self.state { from } else { window.offset() }
    }

    /// Returns whether more bytes are wanted.
    #[inline(always)]
    pub fn read(
        &mut self,
        window: &mut Window,
        last: bool,
        out: &mut Output,
        records: &mut impl RecordReader,
    ) -> Result<bool> {
        let crc = &*CRC;
        let bytes = window.bytes();
        let base = window.offset();
        let stop = self.stop.saturating_sub(base).min(usize::MAX as u64) as usize;
        let mut at = 0;
        let wanted = loop {
            if at >= stop && !matches!(self.state, State::Lost { .. }) {
                break Ok(false);
            }
            let offset = base + at as u64;
            let (skip, cause) = match frame(crc, &bytes[at..]) {
                Frame::Whole(..) if self.state != State::InStep => {
                    self.found(offset, out);
                    continue;
                }
                Frame::Whole(payload, checksum) => {
                    let record = Record { payload, payload_offset: offset + HEADER as u64, checksum };
                    if let Err(error) = records.read(record, out) {
                        break Err(error);
                    }
                    at += FRAME + payload.len();
                    out.end_record(offset);
                    if !out.awaits_point() {
                        at += records.read_expected(&bytes[at..], stop.saturating_sub(at), out);
                        out.end_record(offset);
                    }
                    continue;
                }
                Frame::Incomplete => break Ok(true),
                Frame::BadHeader => (1, "a record's length fails its checksum"),
                Frame::TooLarge => (1, "a record is over the limit of 256 MiB"),
                Frame::BadPayload(length) => match self.skip_after_bad_payload(&bytes[at..], length, last, at) {
                    Some(skip) => (skip, "a record fails its checksum"),
                    None => break Ok(true),
                },
            };
            if self.state == State::InStep {
                self.state = State::Lost { from: offset, cause };
            }
            at += skip;
        };
        self.consumed += at as u64;
        window.consume(at);
        if last && wanted == Ok(true) {
            self.end(window, out);
        }
        wanted
    }

    /// How far to move on, or `None` if that depends on bytes to come.
    #[cold]
    fn skip_after_bad_payload(&mut self, bytes: &[u8], len: usize, last: bool, at: usize) -> Option<usize> {
        let whole = FRAME + len;
        let length_was_true = match bytes[whole..].first_chunk() {
            Some(header) => length(&CRC, header).is_some(),
            None if last => false,
            None => return None,
        };
        // If it was not, the record was cut short and others were written after it, inside its claimed length.
        self.wasted += len as u64;
        let affordable = self.wasted < EVENT_RECORD_BYTES as u64 + 8 * (self.consumed + at as u64);
        Some(if length_was_true || !affordable { whole } else { 1 })
    }

    #[cold]
    fn found(&mut self, offset: u64, out: &mut Output) {
        match self.state {
            State::Lost { from, cause } => out.report_gap(from, format!("{cause}; skipped {} bytes", offset - from)),
            _ => self.first = Some(offset),
        }
        self.state = State::InStep;
    }

    #[cold]
    fn end(&mut self, window: &Window, out: &mut Output) {
        out.provisional = true;
        let left = window.bytes().len();
        match self.state {
            State::Lost { from, cause } => {
                let skipped = window.offset() + left as u64 - from;
                let message = match from {
                    0 => format!("not an event file, or wholly damaged: no valid record in its {skipped} bytes"),
                    _ => format!("{cause}; skipped the last {skipped} bytes"),
                };
                out.report_gap(from, message);
            }
            State::InStep if left > 0 => {
                let message =
                    format!("the last record is unfinished ({left} bytes so far), as is normal while training runs");
                out.report(ProblemKind::Unfinished, window.offset(), message);
            }
            _ => {}
        }
    }
}
