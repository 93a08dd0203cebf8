//! Verifies and reads, in one pass, the whole record of an event that holds one known scalar.
//!
//! Only its wall time, step and number can differ from the last such record. Every other bit is compared, and their
//! share of the checksum is worked out once. That leaves 12 table look-ups a record, however long its tag is.

use super::framing::{FRAME, HEADER};
use crate::base::crc32c::{CRC, Crc};
use crate::base::simd::F64x2;
use crate::batch::Point;
use std::cell::Cell;
use std::ops::Range;

/// In the payload, each after its key.
const TIME: usize = 1;
const STEP: usize = 10;

/// The bytes from a record's start. There are enough that no `u8` offset needs a bounds check.
pub type View = [u8; 288];

#[inline(always)]
fn bytes<const N: usize>(view: &View, at: usize) -> [u8; N] {
    view[at..].first_chunk().copied().unwrap_or([0; N])
}

pub struct Expected {
    /// The header and payload, 16 bytes at a time: a mask of the bits that never change, and those bits.
    blocks: Box<[[[u8; 16]; 2]]>,
    /// Of the payload.
    pub length: u8,
    /// The bits that hold the step.
    step_mask: u64,
    number_at: u8,
    double: bool,
    /// The upper half of the latest wall time, which changes every 17 minutes.
    period: Cell<u32>,
    /// The checksum's state after a payload with that, and zero in all the other bits that change.
    share: Cell<u32>,
}

impl Expected {
    /// `payload` is a plain event, with its only number at `number`.
    pub fn new(payload: &[u8], number: Range<usize>) -> Option<Self> {
        let end = HEADER + payload.len();
        let step_len = payload[STEP..].iter().position(|&byte| byte < 128)? + 1;
        if end > 256 || payload[STEP - 1] != 0x10 || step_len > 8 {
            return None;
        }
        let mut record = [0; 256];
        let mut mask = [0; 256];
        record[0] = payload.len() as u8;
        record[8..HEADER].copy_from_slice(&CRC.of_length(payload.len() as u64).to_le_bytes());
        record[HEADER..end].copy_from_slice(payload);
        mask[..end].fill(255);
        // Of the step, the flags that give its length stay.
        for (range, kept) in [(TIME..TIME + 8, 0), (STEP..STEP + step_len, 0x80), (number.clone(), 0)] {
            for i in range {
                mask[HEADER + i] = kept;
                record[HEADER + i] &= kept;
            }
        }
        Some(Self {
            blocks: (0..end.div_ceil(16)).map(|i| [mask.as_chunks().0[i], record.as_chunks().0[i]]).collect(),
            length: payload.len() as u8,
            step_mask: 0x7f7f_7f7f_7f7f_7f7f >> (64 - 8 * step_len),
            number_at: number.start as u8,
            double: number.len() == 8,
            period: Cell::new(0),
            share: Cell::new(CRC.state_after(&record[HEADER..end])),
        })
    }

    /// The record's length and its point, if it is the expected one and is intact.
    #[inline(always)]
    pub fn read(&self, crc: &Crc, view: &View) -> Option<(usize, Point)> {
        let mut differences = F64x2::splat(0.0);
        let mut at = 0u8;
        for [mask, expected] in &self.blocks {
            let block = F64x2::from_bytes(&bytes(view, at.into()));
            differences = differences.or(block.and(F64x2::from_bytes(mask)).xor(F64x2::from_bytes(expected)));
            at = at.wrapping_add(16);
        }
        if differences.any_bit() {
            return None;
        }

        let length = self.length;
        let share = |at: u8| crc.share(u32::from_le_bytes(bytes(view, HEADER + usize::from(at))), length - at - 4);
        let period = u32::from_le_bytes(bytes(view, HEADER + TIME + 4));
        if period != self.period.get() {
            self.share.set(self.share.get() ^ crc.share(period ^ self.period.replace(period), length - TIME as u8 - 8));
        }
        let mut state = self.share.get() ^ share(TIME as u8) ^ share(self.number_at);
        let step = u64::from_le_bytes(bytes(view, HEADER + STEP)) & self.step_mask;
        state ^= crc.share(step as u32, length - STEP as u8 - 4);
        let mut whole = u64::from(squeeze(step as u32));
        if step >> 32 != 0 {
            state ^= crc.share((step >> 32) as u32, length - STEP as u8 - 8);
            whole |= u64::from(squeeze((step >> 32) as u32)) << 28;
        }
        let number_at = HEADER + usize::from(self.number_at);
        let number = if self.double {
            state ^= share(self.number_at + 4);
            f64::from_le_bytes(bytes(view, number_at))
        } else {
            f32::from_le_bytes(bytes(view, number_at)).into()
        };
        let intact = Crc::mask(state) == u32::from_le_bytes(bytes(view, HEADER + usize::from(length)));
        let time = f64::from_le_bytes(bytes(view, HEADER + TIME));
        intact.then_some((FRAME + usize::from(length), [whole as i64 as f64, time, number]))
    }
}

/// Joins four groups of seven bits.
#[inline(always)]
fn squeeze(groups: u32) -> u32 {
    let pairs = groups & 0x007f_007f | (groups & 0x7f00_7f00) >> 1;
    pairs & 0x3fff | (pairs >> 16) << 14
}
