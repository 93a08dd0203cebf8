//! The short way for the usual row of a long table: a step, a tag and a value, and perhaps a run, a time and a flag.

use super::Rows;
use crate::base::error::Result;
use crate::batch::{KEPT, Output, SUPERSEDED};
use crate::formats::reader::Window;
use crate::formats::tables::decimal::scan;
use crate::formats::tables::fields::{DRAWN, Role};
use crate::formats::tables::number::parse;
use crate::formats::tables::text::unquote;

/// The cells of a row that has nothing else.
struct LongRow<'a> {
    run: &'a [u8],
    tag: &'a [u8],
    counter: f64,
    time: f64,
    value: f64,
    mark: u32,
    len: usize,
}

/// The length of the text that `bytes` start with, up to the delimiter or a control character such as a line end.
#[inline(always)]
fn text_length(bytes: &[u8], delimiter: u8) -> Option<usize> {
    const EACH: u64 = u64::MAX / 255;
    // The lowest bit that this sets is the top one of the first byte below the limit.
    let below = |word: u64, limit: u64| word.wrapping_sub(limit * EACH) & !word & (0x80 * EACH);
    let mut len = 0;
    loop {
        let word = u64::from_le_bytes(*bytes.get(len..)?.first_chunk()?);
        let ends = below(word ^ (u64::from(delimiter) * EACH), 1) | below(word, 0x20);
        if ends != 0 {
            return Some(len + ends.trailing_zeros() as usize / 8);
        }
        len += 8;
    }
}

/// Nothing if the cell is padded, or has quotes other than a pair around it.
#[inline(always)]
fn plain_text(cell: &[u8]) -> Option<&[u8]> {
    match cell {
        [b'"', text @ .., b'"'] if !text.contains(&b'"') => Some(text),
        [b'"' | b' ', ..] | [.., b' '] => None,
        _ => Some(cell),
    }
}

#[inline(always)]
fn split<'a>(bytes: &'a [u8], roles: &[Role], (delimiter, mark): (u8, u8), decimal: u8) -> Option<LongRow<'a>> {
    let mut row = LongRow { run: &[], tag: &[], counter: 0.0, time: f64::NAN, value: 0.0, mark: 0, len: 0 };
    let mut after = delimiter;
    for &role in roles {
        let rest = bytes.get(row.len..).filter(|_| after == delimiter)?;
        let len;
        if matches!(role, Role::Step | Role::WallTime | Role::Value) {
            let number;
            (number, len) = scan(rest.first_chunk()?, mark).or((role == Role::WallTime).then_some((f64::NAN, 0)))?;
            match role {
                Role::Step => row.counter = number,
                Role::Value => row.value = number,
                _ => row.time = number,
            }
        } else {
            len = text_length(rest, delimiter)?;
            let text = plain_text(&rest[..len])?;
            match (role, text) {
                (Role::Run, _) => row.run = text,
                (Role::Tag, _) => row.tag = text,
                (Role::MetricName | Role::Name, _) if parse(text.trim_ascii(), decimal).is_none() => row.tag = text,
                (Role::Superseded, b"false" | b"False" | b"0") => row.mark = KEPT,
                (Role::Superseded, b"true" | b"True" | b"1") => row.mark = SUPERSEDED,
                (Role::Unnamed, _) => {}
                _ => return None,
            }
        }
        after = rest[len];
        row.len += len + 1;
    }
    match after {
        b'\n' => {}
        b'\r' => row.len += usize::from(*bytes.get(row.len)? == b'\n'),
        _ => return None,
    }
    (!row.tag.is_empty()).then_some(row)
}

impl Rows {
    /// Fills `roles` with those of these fields, if [`Rows::read_long`] can take rows of them.
    pub fn plan_long(&self, fields: &[usize], roles: &mut Vec<Role>) {
        let is_tag = |role: &Role| matches!(role, Role::Tag | Role::MetricName | Role::Name);
        for field in fields.iter().map(|&id| &self.fields[id]) {
            let fits = match field.role {
                Role::Value => field.flags & DRAWN != 0,
                Role::Step | Role::WallTime | Role::Run | Role::Superseded | Role::Unnamed => true,
                role => is_tag(&role) && !roles.iter().any(is_tag),
            };
            if !fits || roles.contains(&field.role) {
                return roles.clear();
            }
            roles.push(field.role);
        }
        if !roles.contains(&Role::Step) || !roles.contains(&Role::Value) || !roles.iter().any(is_tag) {
            roles.clear();
        }
    }

    /// Reads the row at the start of `text` and returns its length, or does nothing if it is not that simple.
    #[inline(never)]
    pub fn read_long(
        &mut self,
        text: &Window,
        roles: &[Role],
        marks: (u8, u8),
        out: &mut Output,
    ) -> Result<Option<usize>> {
        let row = split(text.bytes(), roles, marks, self.state.decimal as u8);
        let Some(row) = row.filter(|_| !self.state.steps.is_cumulative()) else { return Ok(None) };
        let Some(step) = self.state.steps.follow(row.counter, None) else { return Ok(None) };
        out.builder.mark = row.mark;
        if let Some(column) = self.series_column([row.run, row.tag], unquote, text.offset(), out)? {
            out.builder.push(column, [step, row.time, row.value]);
        }
        Ok(Some(row.len))
    }
}
