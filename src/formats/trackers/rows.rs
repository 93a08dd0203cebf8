//! Points from the rows of a database, which the front end has from SQLite.
//!
//! Rows come end to end. A number is a little-endian f64, and text is its length as a u32 and then its bytes.

use super::template::Templates;
use super::values::Row;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::batch::{Batch, Output, ProblemKind};
use serde::Deserialize;
use std::borrow::Cow;
use std::time::UNIX_EPOCH;

/// Every row starts with its run and its step.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// Then milliseconds, a key, a value and whether that stands for NaN, as in MLflow.
    Scalar,
    /// Then a date and time, and an object of values, as in Trackio.
    Object,
    /// The same, for tags below `system/`.
    System,
}

struct Cells<'a>(&'a [u8]);

fn cut_short() -> Error {
    Error::value("INTERNAL", "a row is cut short")
}

impl<'a> Cells<'a> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn number(&mut self) -> Result<f64> {
        self.take().map(f64::from_le_bytes)
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    fn text(&mut self) -> Result<Cow<'a, str>> {
        let bytes = self.bytes()?;
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }
}

/// SQL has no infinity, so MLflow stores the largest number in its place.
fn stored_value(value: f64, is_nan: bool) -> f64 {
    match value {
        _ if is_nan => f64::NAN,
        f64::MAX => f64::INFINITY,
        f64::MIN => f64::NEG_INFINITY,
        _ => value,
    }
}

/// NaN unless it is in UTC or names no zone.
fn seconds_of(time: &str) -> f64 {
    let since_1970 = humantime::parse_rfc3339_weak(time).ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.map_or(f64::NAN, |duration| duration.as_secs_f64())
}

fn has_step(step: f64, out: &mut Output) -> bool {
    if !step.is_finite() {
        out.report_without_offset(ProblemKind::Damage, "a row has no step; skipped it".into());
    }
    step.is_finite()
}

pub fn add_rows(shape: Shape, bytes: &[u8], out: &mut Output) -> Result<()> {
    out.skip_long_names();
    let mut cells = Cells(bytes);
    let mut templates = Templates::default();
    let prefix = if matches!(shape, Shape::System) { "system/" } else { "" };
    while !cells.0.is_empty() {
        let run = cells.text()?;
        let step = cells.number()?;
        let at = |time: f64| Row { run: Some(&run), step, time, offset: None };
        if matches!(shape, Shape::Scalar) {
            let row = at(cells.number()? / 1000.0);
            let tag = cells.text()?;
            let value = stored_value(cells.number()?, cells.number()? != 0.0);
            if has_step(step, out) {
                row.add_number(&tag, value, out)?;
            }
        } else {
            let row = at(seconds_of(&cells.text()?));
            let json = cells.bytes()?;
            if has_step(step, out) && !templates.add(&row, prefix, json, out)? {
                row.add_members(&mut prefix.into(), json, out)?;
            }
        }
    }
    out.report_long_names(0, None);
    Ok(())
}

/// A batch for each run that the columns name.
pub fn by_run(batch: Batch) -> Vec<(String, Batch)> {
    let mut names = Names::default();
    let mut batches: Vec<(String, Batch)> = Vec::new();
    for mut column in batch.columns {
        let run = column.run.take().unwrap_or_default();
        let index = names.intern(&[run.as_bytes()]);
        if index == batches.len() {
            batches.push((run, Batch::default()));
        }
        batches[index].1.columns.push(column);
    }
    batches
}
