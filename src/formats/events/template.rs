//! The zero-copy path for scalars.
//!
//! A tag's encoded values differ only in the bytes of the number. Once prost has decoded one of them, the rest are
//! recognised by comparing bytes, and tags recur in the same order, so the first comparison is nearly always right.

use super::expected::Expected;
use crate::base::crc32c::CRC;
use crate::base::limits;
use crate::base::names::Names;
use crate::batch::{Builder, ColumnId};

/// Reads a varint of at most nine bytes; longer ones (negative steps) are left to prost.
#[inline(always)]
fn varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let mut value = 0;
    let mut i = 0;
    while i < 9 {
        let byte = *bytes.get(i)?;
        value |= u64::from(byte & 127) << (7 * i);
        i += 1;
        if byte < 128 {
            return Some((value, &bytes[i..]));
        }
    }
    None
}

/// The contents of the length-delimited field with this key at the start of `bytes`, and what follows it.
#[inline(always)]
pub fn field(key: u8, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    match bytes {
        [first, length @ 0..128, rest @ ..] if *first == key => rest.split_at_checked(usize::from(*length)),
        [first, rest @ ..] if *first == key => {
            let (length, rest) = varint(rest)?;
            rest.split_at_checked(usize::try_from(length).ok()?)
        }
        _ => None,
    }
}

pub const VALUE_KEY: u8 = 0x0a;

/// Wall time, step and summary of an event that holds just those, if the summary is a well-formed list of values.
#[inline(always)]
pub fn plain_event(payload: &[u8]) -> Option<(f64, f64, &[u8])> {
    let [0x09, rest @ ..] = payload else { return None };
    let (time, rest) = rest.split_first_chunk()?;
    let (step, rest) = if let [0x10, rest @ ..] = rest { varint(rest)? } else { (0, rest) };
    let (summary, []) = field(0x2a, rest)? else { return None };
    let mut values = summary;
    while !values.is_empty() {
        values = field(VALUE_KEY, values)?.1;
    }
    Some((f64::from_le_bytes(*time), step as i64 as f64, summary))
}

/// Where the number lies in a value made of a tag, one float, and perhaps metadata.
fn number_span(value: &[u8]) -> Option<(usize, usize)> {
    let (_, rest) = field(0x0a, value)?;
    let (width, after) = if let [0x15, _, _, _, _, after @ ..] = rest {
        (4, after)
    } else {
        let ([0x08, dtype, data @ ..], after) = field(0x42, rest)? else { return None };
        match (dtype, data.strip_prefix(&[0x12, 0]).unwrap_or(data)) {
            (1, [0x22 | 0x2a, 4, number @ ..]) if number.len() == 4 => (4, after),
            (2, [0x22 | 0x32, 8, number @ ..]) if number.len() == 8 => (8, after),
            _ => return None,
        }
    };
    let ends_well = after.is_empty() || matches!(field(0x4a, after), Some((_, [])));
    (ends_well && value.len() >= 8).then(|| (value.len() - after.len() - width, width))
}

/// Eight bytes of a value, with the number's bytes masked out.
struct Word {
    at: usize,
    mask: u64,
    expected: u64,
}

struct Template {
    len: usize,
    words: Box<[Word]>,
    number_at: usize,
    double: bool,
    column: ColumnId,
    /// The latest record that held this value alone.
    record: Option<Expected>,
    /// The template that followed this one last time.
    next: usize,
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

impl Template {
    #[inline(always)]
    fn read(&self, value: &[u8]) -> Option<f64> {
        if value.len() != self.len {
            return None;
        }
        for word in &self.words {
            if word_at(value, word.at)? & word.mask != word.expected {
                return None;
            }
        }
        let number = value.get(self.number_at..)?;
        Some(if self.double {
            f64::from_le_bytes(*number.first_chunk()?)
        } else {
            f32::from_le_bytes(*number.first_chunk()?).into()
        })
    }
}

#[derive(Default)]
pub struct Templates {
    /// By the bytes before and after the number.
    names: Names,
    all: Vec<Template>,
    previous: usize,
}

impl Templates {
    /// The column and number of a value like one seen before.
    #[inline(always)]
    pub fn read(&mut self, value: &[u8]) -> Option<(ColumnId, f64)> {
        let guess = self.all.get(self.previous)?.next;
        let template = self.all.get(guess)?;
        if let Some(number) = template.read(value) {
            self.previous = guess;
            return Some((template.column, number));
        }
        self.look_up(value)
    }

    /// Notes the payload of an event whose only value has just been read.
    pub fn expect_again(&mut self, payload: &[u8]) {
        let template = &mut self.all[self.previous];
        if template.record.as_ref().is_none_or(|record| usize::from(record.length) != payload.len()) {
            let at = payload.len() - template.len + template.number_at;
            template.record = Expected::new(payload, at..at + if template.double { 8 } else { 4 });
        }
    }

    /// Reads records for as long as each is the expected one. Returns their length.
    #[inline(never)]
    pub fn read_records(&mut self, bytes: &[u8], stop: usize, builder: &mut Builder) -> usize {
        let crc = &*CRC;
        let all = self.all.as_slice();
        let Some(mut previous) = all.get(self.previous) else { return 0 };
        let mut at = 0;
        let mut id = self.previous;
        while at < stop
            && let Some(view) = bytes[at..].first_chunk()
            && let template = &all[previous.next]
            && let Some(expected) = &template.record
            && let Some((length, point)) = expected.read(crc, view)
        {
            builder.push(template.column, point);
            id = previous.next;
            previous = template;
            at += length;
        }
        self.previous = id;
        at
    }

    #[inline(never)]
    fn look_up(&mut self, value: &[u8]) -> Option<(ColumnId, f64)> {
        let (at, width) = number_span(value)?;
        let id = self.names.get(&[&value[..at], &value[at + width..]])?;
        self.follow(id);
        Some((self.all[id].column, self.all[id].read(value)?))
    }

    fn follow(&mut self, id: usize) {
        self.all[self.previous].next = id;
        self.previous = id;
    }

    /// Remembers that values like this one, which prost has decoded as a scalar, belong in `column`.
    pub fn learn(&mut self, value: &[u8], column: ColumnId) {
        let Some((number_at, width)) = number_span(value) else { return };
        if self.all.len() > 2 * limits::TAGS || value.len() > 2 * limits::NAME_BYTES {
            return;
        }
        let number = number_at..number_at + width;
        let id = self.names.intern(&[&value[..number.start], &value[number.end..]]);
        if id == self.all.len() {
            let word = |start: usize| {
                let at = start.min(value.len() - 8);
                let mask =
                    u64::from_le_bytes(std::array::from_fn(|i| if number.contains(&(at + i)) { 0 } else { 255 }));
                Word { at, mask, expected: word_at(value, at).unwrap_or(0) & mask }
            };
            let words = (0..value.len()).step_by(8).map(word).collect();
            let len = value.len();
            let double = width == 8;
            self.all.push(Template { len, words, number_at, double, column, record: None, next: id });
        }
        self.follow(id);
    }
}
