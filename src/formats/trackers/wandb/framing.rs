//! LevelDB's log format: <https://github.com/google/leveldb/blob/main/doc/log_format.md>. W&B's checksum is a plain
//! CRC-32 of a fragment's type and bytes, and the file's own header counts as part of the first block.

use crate::base::error::Result;
use crate::base::limits::EVENT_RECORD_BYTES;
use crate::batch::{Output, ProblemKind};
use crate::formats::reader::Window;
use zlib_rs::crc32::crc32;

const BLOCK: usize = 32 << 10;
/// A checksum, a length and a type.
const HEADER: usize = 7;
const WHOLE: u8 = 1;
const FIRST: u8 = 2;
const LAST: u8 = 4;
/// After damage, so many places in a block are tried before the search goes on at the next block.
const TRIES_IN_A_BLOCK: usize = 256;

enum Fragment<'a> {
    Intact {
        kind: u8,
        bytes: &'a [u8],
    },
    /// The rest of the block, which is too short for a header.
    Padding,
    Unfinished,
    Invalid {
        was_checksummed: bool,
    },
}

/// `room` is how much of the block is left.
#[inline]
fn fragment(bytes: &[u8], room: usize) -> Fragment<'_> {
    if bytes.len() < room.min(HEADER) {
        return Fragment::Unfinished;
    }
    let Some(&[a, b, c, d, low, high, kind]) = bytes.first_chunk().filter(|_| room >= HEADER) else {
        return Fragment::Padding;
    };
    let end = HEADER + usize::from(u16::from_le_bytes([low, high]));
    if !(WHOLE..=LAST).contains(&kind) || end > room {
        return Fragment::Invalid { was_checksummed: false };
    }
    match bytes.get(HEADER - 1..end) {
        None => Fragment::Unfinished,
        Some(checked) if crc32(0, checked) == u32::from_le_bytes([a, b, c, d]) => {
            Fragment::Intact { kind, bytes: &checked[1..] }
        }
        Some(_) => Fragment::Invalid { was_checksummed: true },
    }
}

#[derive(Default)]
pub struct Framer {
    /// Where the record starts whose fragments so far are in `joined`.
    begun: Option<u64>,
    joined: Vec<u8>,
    /// Where the bytes start that are being skipped.
    lost: Option<u64>,
    /// Of those in the present block.
    tries: usize,
}

impl Framer {
    /// What is unfinished or damaged at the end of the file is looked at again by the next read.
    pub fn next(&self, window: &Window) -> u64 {
        self.lost.or(self.begun).unwrap_or(window.offset())
    }

    /// Hands `take` each record with its offset.
    pub fn read(
        &mut self,
        window: &mut Window,
        last: bool,
        out: &mut Output,
        take: &mut impl FnMut(&[u8], u64, &mut Output) -> Result<()>,
    ) -> Result<()> {
        // A fragment that reaches past the end of the file is unfinished, unless an intact one follows it.
        let mut unfinished = None;
        while !window.bytes().is_empty() {
            let offset = window.offset();
            let room = BLOCK - (offset % BLOCK as u64) as usize;
            if room == BLOCK {
                self.tries = 0;
            }
            let length = match fragment(window.bytes(), room) {
                Fragment::Intact { kind, bytes } => {
                    unfinished = None;
                    self.take_fragment(kind, bytes, offset, out, take)?;
                    HEADER + bytes.len()
                }
                Fragment::Padding => room,
                Fragment::Unfinished if !last => return Ok(()),
                Fragment::Unfinished => {
                    if self.lost.is_none() {
                        unfinished = Some(self.next(window));
                    }
                    self.lose(offset);
                    1
                }
                Fragment::Invalid { was_checksummed } => {
                    self.lose(offset);
                    self.tries += usize::from(was_checksummed);
                    if self.tries < TRIES_IN_A_BLOCK { 1 } else { room.min(window.bytes().len()) }
                }
            };
            window.consume(length);
        }
        if last {
            self.report_end(unfinished, window.offset(), out);
        }
        Ok(())
    }

    fn lose(&mut self, offset: u64) {
        let start = self.begun.take().unwrap_or(offset);
        self.lost.get_or_insert(start);
    }

    fn take_fragment(
        &mut self,
        kind: u8,
        bytes: &[u8],
        offset: u64,
        out: &mut Output,
        take: &mut impl FnMut(&[u8], u64, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let starts_record = kind <= FIRST;
        if starts_record == self.begun.is_some() || self.joined.len() > EVENT_RECORD_BYTES {
            self.lose(offset);
            self.joined.clear();
            if !starts_record {
                return Ok(());
            }
        }
        if let Some(lost) = self.lost.take_if(|lost| *lost < offset) {
            out.report_gap(lost, format!("a record is damaged; skipped {} bytes", offset - lost));
        }
        self.lost = None;
        match kind {
            WHOLE => return take(bytes, offset, out),
            FIRST => {
                self.begun = Some(offset);
                self.joined.clear();
            }
            _ => {}
        }
        self.joined.extend_from_slice(bytes);
        match self.begun.take_if(|_| kind == LAST) {
            Some(start) => take(&self.joined, start, out),
            None => Ok(()),
        }
    }

    fn report_end(&self, unfinished: Option<u64>, end: u64, out: &mut Output) {
        out.provisional = true;
        if let Some(start) = unfinished.or(self.begun) {
            out.report(ProblemKind::Unfinished, start, "the last record is unfinished".into());
        } else if let Some(lost) = self.lost {
            out.report_gap(lost, format!("a record is damaged; skipped {} bytes", end - lost));
        }
    }
}
