//! What one read of a table hands to the next.

use crate::base::error::{Error, Result};
use prost::Message;

/// What a reader knows at a line end, and so all that is needed to go on from there.
#[derive(Clone, PartialEq, Message)]
pub struct State {
    /// Zero for JSON.
    #[prost(uint32, tag = "1")]
    pub delimiter: u32,
    /// The decimal mark, or zero if no number of the sample shows it.
    #[prost(uint32, tag = "2")]
    pub decimal: u32,
    #[prost(string, repeated, tag = "3")]
    pub header: Vec<String>,
    #[prost(string, optional, tag = "4")]
    pub step: Option<String>,
    #[prost(uint64, tag = "5")]
    pub rows: u64,
    #[prost(uint64, tag = "6")]
    pub lines: u64,
    /// Every column so far, and what is known about each.
    #[prost(string, repeated, tag = "7")]
    pub fields: Vec<String>,
    #[prost(bytes = "vec", tag = "8")]
    pub flags: Vec<u8>,
    /// A row with too few cells has been reported.
    #[prost(bool, tag = "9")]
    pub ragged: bool,
    /// The first run that a wide table names.
    #[prost(bytes = "vec", tag = "10")]
    pub run: Vec<u8>,
}

impl State {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(bytes)
            .map_err(|cause| Error::value("INTERNAL", format!("a table's state does not decode: {cause}")))
    }
}

/// A part was read as if the state before it were `assumed`, and ended in `after`. Returns the true state at its end,
/// or `None` if the `actual` state before it differs by more than its counts.
pub fn splice(assumed: &[u8], actual: &[u8], after: &[u8]) -> Result<Option<Vec<u8>>> {
    let assumed = State::from_bytes(assumed)?;
    let State { rows, lines, .. } = State::from_bytes(actual)?;
    let (Some(more_rows), Some(more_lines)) = (rows.checked_sub(assumed.rows), lines.checked_sub(assumed.lines)) else {
        return Ok(None);
    };
    let recounted = State { rows, lines, ..assumed };
    if recounted.encode_to_vec() != actual {
        return Ok(None);
    }
    let mut after = State::from_bytes(after)?;
    after.rows += more_rows;
    after.lines += more_lines;
    Ok(Some(after.encode_to_vec()))
}
