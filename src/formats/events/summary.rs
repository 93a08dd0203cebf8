//! Turns events into points.

use super::framing::{Record, RecordReader};
use super::graphs::{self, RUN_GRAPH, Source};
use super::proto::{Event, SESSION_START, Value};
use super::template::{Templates, VALUE_KEY, field, plain_event};
use super::value::{Content, VALUE_ALONE};
use crate::base::crc32c::CRC;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::batch::{Column, ColumnId, Kind, Output, Payload, Place, ProblemKind};
use prost::Message;
use prost::bytes::Bytes;

pub struct Summaries {
    fast: bool,
    templates: Templates,
    /// The first plugin of each tag, for values that name none.
    tags: Names,
    plugins: Vec<String>,
    /// Tags with a template that was learnt before their plugin was known.
    bare: Names,
}

/// When and where a value was written.
#[derive(Clone, Copy)]
struct Origin {
    step: f64,
    time: f64,
    /// Of the record's payload.
    offset: u64,
    place: Place,
}

fn place(record: &Record, index: u32) -> Place {
    Place { offset: record.payload_offset, length: record.payload.len() as u32, checksum: record.checksum, index }
}

/// TensorFlow 1 puts all the summaries of a step in one record, and reading one tag again must not read them all.
/// `after` is how much of the record follows the value.
fn narrow_place(record: &Record, index: u32, value: &[u8], after: usize) -> Place {
    if record.payload.len() - value.len() < 4096 {
        return place(record, index);
    }
    let offset = record.payload_offset + (record.payload.len() - after - value.len()) as u64;
    Place { offset, length: value.len() as u32, checksum: CRC.masked(value), index: VALUE_ALONE }
}

impl RecordReader for Summaries {
    #[inline(always)]
    fn read_expected(&mut self, bytes: &[u8], stop: usize, out: &mut Output) -> usize {
        self.templates.read_records(bytes, stop, &mut out.builder)
    }

    #[inline(always)]
    fn read(&mut self, record: Record, out: &mut Output) -> Result<()> {
        let Some((time, step, mut values)) = plain_event(record.payload).filter(|_| self.fast) else {
            return self.read_with_prost(&record, out);
        };
        let mut index = 0;
        while let Some((value, rest)) = field(VALUE_KEY, values) {
            match self.templates.read(value) {
                Some((column, number)) => {
                    out.builder.push(column, [step, time, number]);
                    if index == 0 && rest.is_empty() {
                        self.templates.expect_again(record.payload);
                    }
                }
                None => {
                    let place = narrow_place(&record, index, value, rest.len());
                    let at = record.payload_offset + (record.payload.len() - rest.len() - value.len()) as u64;
                    self.read_value(value, at, Origin { step, time, offset: record.payload_offset, place }, out)?;
                }
            }
            values = rest;
            index += 1;
        }
        Ok(())
    }
}

impl Summaries {
    pub fn new(fast: bool) -> Self {
        Self {
            fast,
            templates: Templates::default(),
            tags: Names::default(),
            plugins: Vec::new(),
            bare: Names::default(),
        }
    }

    #[inline(never)]
    fn read_with_prost(&mut self, record: &Record, out: &mut Output) -> Result<()> {
        let payload = Bytes::copy_from_slice(record.payload);
        let Ok(event) = Event::decode(payload.clone()) else {
            out.report_gap(record.offset(), "a record is intact but is not an event; skipped it".into());
            return Ok(());
        };
        let step = event.step as f64;
        let time = event.wall_time;
        if event.session_log.as_ref().is_some_and(|log| log.status == SESSION_START) {
            out.builder.restart(step);
        }
        if !event.graph_def.is_empty() || !event.meta_graph_def.is_empty() {
            out.builder.column(None, RUN_GRAPH, Kind::Other, "graphs")?;
            graphs::note_in_event(&event, &Source { bytes: &payload, offset: record.payload_offset }, out);
        }
        if let Some(metadata) = event.tagged_run_metadata {
            out.builder.column(
                None,
                &String::from_utf8_lossy(&metadata.name),
                Kind::Other,
                "graph_tagged_run_metadata",
            )?;
        }
        for (value, index) in event.summary.unwrap_or_default().values.iter().zip(0..) {
            self.read_value(
                value,
                // An empty value points nowhere, and holds no graph.
                record.payload_offset + value.as_ptr().addr().saturating_sub(payload.as_ptr().addr()) as u64,
                Origin { step, time, offset: record.payload_offset, place: place(record, index) },
                out,
            )?;
        }
        Ok(())
    }

    /// `at` is the value's offset in the file.
    #[inline(never)]
    fn read_value(&mut self, encoded: &[u8], at: u64, origin: Origin, out: &mut Output) -> Result<()> {
        let bytes = Bytes::copy_from_slice(encoded);
        let Ok(value) = Value::decode(bytes.clone()) else {
            let message = format!("a summary value does not decode; skipped it, at step {}", origin.step as i64);
            out.report(ProblemKind::Damage, origin.offset, message);
            return Ok(());
        };
        let tag = value.name();
        let name = [tag.as_bytes()];
        let own = value.plugin();
        if let Some(plugin) = &own {
            graphs::note_in_value(&value, &tag, plugin, &Source { bytes: &bytes, offset: at }, out);
        }
        if let Some(plugin) = &own
            && self.tags.intern(&name) == self.plugins.len()
        {
            self.plugins.push(plugin.clone());
            if self.bare.get(&name).is_some() {
                self.templates = Templates::default();
                self.bare = Names::default();
            }
        }
        let column = match own.as_ref().or_else(|| self.tags.get(&name).map(|id| &self.plugins[id])) {
            Some(plugin) => put(&value, plugin, origin, out)?,
            None => {
                self.bare.intern(&name);
                put_bare(&value, encoded, origin, out)?
            }
        };
        if let Some(column) = column.filter(|_| self.fast) {
            self.templates.learn(encoded, column);
        }
        Ok(())
    }
}

fn describe(value: &Value, column: ColumnId, out: &mut Output) {
    if let Some(metadata) = &value.metadata {
        out.builder.describe(column, &metadata.display_name, &metadata.description);
    }
}

/// Files a value under its plugin. Returns its column if it is a plain number.
fn put(value: &Value, plugin: &str, origin: Origin, out: &mut Output) -> Result<Option<ColumnId>> {
    let Origin { step, time, offset, place } = origin;
    let tag = value.name();
    match value.content(plugin, place) {
        Ok(Content::Scalar(number)) => {
            let column = out.builder.scalar_column(None, &tag)?;
            out.builder.push(column, [step, time, number]);
            describe(value, column, out);
            return Ok(Some(column));
        }
        Ok(Content::Payload(kind, payload)) => {
            let column = out.builder.column(None, &tag, kind, plugin)?;
            out.builder.push_payload(column, step, time, payload);
            describe(value, column, out);
        }
        Ok(Content::Hparams(set)) => out.builder.rest.hparams.extend(set),
        Ok(Content::Layout(layout)) => layout.add_to(&mut out.builder.rest.layouts),
        Ok(Content::Other) => {
            let column = out.builder.column(None, &tag, Kind::Other, plugin)?;
            describe(value, column, out);
        }
        Err(cause) => {
            let message = format!("skipped the value of \"{tag}\" at step {}: {cause}", step as i64);
            out.report(ProblemKind::Damage, offset, message);
        }
    }
    Ok(None)
}

fn put_bare(value: &Value, encoded: &[u8], origin: Origin, out: &mut Output) -> Result<Option<ColumnId>> {
    if let Ok(number) = value.number() {
        let column = out.builder.column(None, &value.name(), Kind::BareNumber, "")?;
        out.builder.push(column, [origin.step, origin.time, number]);
        describe(value, column, out);
        return Ok(Some(column));
    }
    let column = out.builder.column(None, &value.name(), Kind::BareTensor, "")?;
    let payload = Payload { strings: vec![encoded.to_vec()], place: Some(origin.place), ..Payload::default() };
    out.builder.push_payload(column, origin.step, origin.time, payload);
    Ok(None)
}

/// Files the tensors that `put_bare` kept encoded, now that the store has found their plugin earlier in the run.
pub fn decode_bare_tensors(column: Column, plugin: &str, out: &mut Output) -> Result<()> {
    let mut payloads = column.payloads.into_iter();
    for chunk in &column.chunks {
        out.builder.mark = chunk.mark;
        for ([step, time, _], mut payload) in chunk.points().into_iter().zip(&mut payloads) {
            let encoded = Bytes::from(payload.strings.pop().unwrap_or_default());
            let value = Value::decode(encoded)
                .map_err(|cause| Error::value("INTERNAL", format!("a value no longer decodes: {cause}")))?;
            let place = payload.place.unwrap_or_default();
            put(&value, plugin, Origin { step, time, offset: place.offset, place }, out)?;
        }
    }
    Ok(())
}
