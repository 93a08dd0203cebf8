//! Values that the front end has from a store's small files: where its images are, its tables and its notes.

use crate::base::error::{Error, Result};
use crate::batch::{Batch, Builder, Kind, Payload};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Record {
    pub tag: String,
    /// A [`Kind`]'s name.
    pub kind: String,
    pub plugin: String,
    pub step: f64,
    pub time: f64,
    /// Of a scalar.
    pub value: Option<f64>,
    pub shape: Vec<u32>,
    pub strings: Vec<String>,
}

pub fn batch_of(records: Vec<Record>) -> Result<Batch> {
    let mut builder = Builder::default();
    for Record { tag, kind, plugin, step, time, value, shape, strings } in records {
        let kind = Kind::named(&kind).filter(|_| step.is_finite());
        let kind = kind.ok_or_else(|| Error::value("INTERNAL", "a record needs a kind and a finite step"))?;
        let column = builder.column(None, &tag, kind, &plugin)?;
        if kind.has_payloads() {
            let strings = strings.into_iter().map(String::into_bytes).collect();
            builder.push_payload(column, step, time, Payload { shape, strings, ..Payload::default() });
        } else if let Some(value) = value {
            builder.push(column, [step, time, value]);
        }
    }
    Ok(builder.take())
}
