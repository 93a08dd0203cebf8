//! What the readers of all formats share: bytes go in, split anywhere, and batches and problems come out.

use crate::base::crc::extend_crc32;
use crate::base::error::Result;
use crate::batch::{Batch, Output, ProblemKind};

/// The part of a file that has arrived and is not yet consumed.
#[derive(Default)]
pub struct Window {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    /// The file offset of `bytes[start]`.
    offset: u64,
    /// The first and the latest bytes that arrived, by which a later read can tell whether the file was replaced.
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

const FINGERPRINT_BYTES: usize = 64;

impl Window {
    pub fn at(offset: u64) -> Self {
        Self { offset, ..Self::default() }
    }

    /// Room for `len` more bytes, so that a file can be read straight into it. `fill` says how many came.
    pub fn space(&mut self, len: usize) -> &mut [u8] {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        if self.bytes.len() < self.end + len {
            self.bytes.resize(self.end + len, 0);
        }
        &mut self.bytes[self.end..self.end + len]
    }

    pub fn fill(&mut self, len: usize) {
        let new = &self.bytes[self.end..(self.end + len).min(self.bytes.len())];
        self.head.extend_from_slice(&new[..new.len().min(FINGERPRINT_BYTES - self.head.len())]);
        self.tail.extend_from_slice(&new[new.len().saturating_sub(FINGERPRINT_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(FINGERPRINT_BYTES));
        self.end += new.len();
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.space(bytes.len()).copy_from_slice(bytes);
        self.fill(bytes.len());
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn consume(&mut self, len: usize) {
        self.start += len;
        self.offset += len as u64;
    }

    /// Bytes at these offsets of the file, consumed or not. Consumed ones are there until [`Window::space`] is called.
    fn held(&self, from: u64, to: u64) -> Option<&[u8]> {
        let origin = self.offset - self.start as u64;
        let index = |offset: u64| usize::try_from(offset.checked_sub(origin)?).ok();
        self.bytes[..self.end].get(index(from)?..index(to)?)
    }
}

/// How far a read came, and how to go on from there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    /// Where the next read starts. `None` if the file has to be read from its start again.
    pub next: Option<u64>,
    /// What the next reader needs to know about the bytes before `next`.
    pub state: Vec<u8>,
    /// The first record of a read that began at an unknown place.
    pub first: Option<u64>,
}

/// What a format does with the bytes of one read.
pub trait Parser {
    /// Consumes what it can. `last` says that no more bytes will come. Returns whether it wants more.
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool>;

    /// By default a read cannot be resumed, so a file that has changed is read again from its start.
    fn position(&self, _window: &Window) -> Position {
        Position::default()
    }
}

/// The CRC-32 of a read's records, up to `end`.
struct Checksum {
    crc: u32,
    end: u64,
}

impl Checksum {
    /// Adds what the parser has just consumed. If it went back instead, the sum no longer fits the file, which a refresh
    /// then reads from its start.
    fn extend(&mut self, window: &Window, position: &Position) {
        let from = self.end.max(position.first.unwrap_or(0));
        self.end = position.next.unwrap_or(window.offset());
        self.crc = extend_crc32(self.crc, window.held(from, self.end).unwrap_or_default());
    }
}

/// One read of one file, or of a part of it.
pub struct Reader {
    parser: Box<dyn Parser>,
    pub window: Window,
    pub out: Output,
    /// An error stopped the read. What came before it is kept.
    pub failed: bool,
    done: bool,
    checksum: Option<Checksum>,
}

impl Reader {
    pub fn new(parser: Box<dyn Parser>, offset: u64) -> Self {
        Self { parser, window: Window::at(offset), out: Output::default(), failed: false, done: false, checksum: None }
    }

    pub fn checksummed(self) -> Self {
        Self { checksum: Some(Checksum { crc: 0, end: self.window.offset() }), ..self }
    }

    /// Reads what is in the window. Returns whether more bytes are wanted.
    pub fn advance(&mut self, last: bool) -> bool {
        if self.done {
            return false;
        }
        let wanted = self.parser.read(&mut self.window, last, &mut self.out).unwrap_or_else(|error| {
            self.out.report(ProblemKind::Error, self.window.offset(), error.message);
            self.failed = true;
            false
        });
        if let Some(checksum) = &mut self.checksum {
            checksum.extend(&self.window, &self.parser.position(&self.window));
        }
        self.done = last || !wanted;
        if self.done {
            self.out.report_unlisted();
        }
        !self.done
    }

    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        self.window.extend(bytes);
        self.advance(false)
    }

    pub fn take_batches(&mut self) -> Vec<Batch> {
        let mut batches = std::mem::take(&mut self.out.batches);
        batches.push(self.out.builder.take());
        batches
    }

    /// The CRC-32 of the bytes from this read's first record to [`Position::next`]. Those of successive reads join up.
    pub fn crc32(&self) -> Option<u32> {
        self.checksum.as_ref().map(|checksum| checksum.crc)
    }

    pub fn position(&self) -> Position {
        if self.failed { Position::default() } else { self.parser.position(&self.window) }
    }
}
