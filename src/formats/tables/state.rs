//! What one read of a table hands to the next.

use super::steps::Steps;
use crate::base::error::{Error, Result};
use prost::Message;
use prost::bytes::Bytes;
use std::mem::take;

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
    /// For each field, the kind of row that it was first drawn for.
    #[prost(bytes = "vec", tag = "11")]
    pub owners: Vec<u8>,
    #[prost(message, required, tag = "12")]
    pub steps: Steps,
    /// The columns whose words, if they have any, name kinds of rows.
    #[prost(string, repeated, tag = "13")]
    pub kind_columns: Vec<String>,
    /// Each row starts with its name, which has no cell in the header.
    #[prost(bool, tag = "14")]
    pub row_names: bool,
    /// It is a chart from W&B, whose columns name runs.
    #[prost(bool, tag = "15")]
    pub is_chart: bool,
    /// The extremes of such a chart have been reported as left out.
    #[prost(bool, tag = "16")]
    pub lost_extremes: bool,
}

impl State {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(Bytes::copy_from_slice(bytes))
            .map_err(|cause| Error::value("INTERNAL", format!("a table's state does not decode: {cause}")))
    }
}

/// A part was read as if the state before it were `assumed`, and ended in `after`. Returns the true state at its end,
/// or `None` if the `actual` state before it would have given other points or problems.
pub fn splice(assumed: &[u8], actual: &[u8], after: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut assumed = State::from_bytes(assumed)?;
    let mut actual = State::from_bytes(actual)?;
    let mut after = State::from_bytes(after)?;
    let more = actual.rows.checked_sub(assumed.rows).zip(actual.lines.checked_sub(assumed.lines));
    let Some((more_rows, more_lines)) = more else { return Ok(None) };
    if !after.steps.confirm_guess(take(&mut assumed.steps), take(&mut actual.steps)) {
        return Ok(None);
    }
    let recounted = State { rows: actual.rows, lines: actual.lines, ..assumed };
    if recounted != actual {
        return Ok(None);
    }
    after.rows += more_rows;
    after.lines += more_lines;
    Ok(Some(after.encode_to_vec()))
}
