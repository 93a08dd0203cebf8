//! Writes event files, and reads them back as plain lists.
// Each test file uses its own part of this.
#![allow(dead_code)]

use proptest::test_runner::{Config, RngSeed};
use tensorpane::batch::{Batch, Kind, Problem};
use tensorpane::formats::events::{Events, decode_bare_tensors};
use tensorpane::formats::reader::{Parser, Reader};
use tensorpane::store::{Scope, Store};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20240229), failure_persistence: None, ..Config::default() }
}

pub fn empty_store() -> Store {
    Store::new(usize::MAX).with_tensor_decoder(decode_bare_tensors)
}

/// The first event file of a run in the corpus.
pub fn fixture(run: &str) -> Vec<u8> {
    let folder = format!("{}/tests/fixtures/corpus/logs/{run}", env!("CARGO_MANIFEST_DIR"));
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    std::fs::read(paths.filter(|path| path.to_string_lossy().contains("tfevents")).min().unwrap()).unwrap()
}

/// From the definition, one bit at a time.
pub fn masked_crc(bytes: &[u8]) -> u32 {
    let shift = |state: u32, _| if state & 1 == 1 { (state >> 1) ^ 0x82f6_3b78 } else { state >> 1 };
    let state = bytes.iter().fold(u32::MAX, |state, &byte| (0..8).fold(state ^ u32::from(byte), shift));
    (!state).rotate_right(15).wrapping_add(0xa282_ead8)
}

pub fn header(length: u64) -> Vec<u8> {
    [&length.to_le_bytes()[..], &masked_crc(&length.to_le_bytes()).to_le_bytes()].concat()
}

pub fn record(payload: &[u8]) -> Vec<u8> {
    [&header(payload.len() as u64), payload, &masked_crc(payload).to_le_bytes()].concat()
}

pub fn varint(number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(number, &mut bytes);
    bytes
}

pub fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [vec![number << 3 | 2], varint(body.len() as u64), body].concat()
}

pub fn stamped(step: i64, time: f64, body: &[u8]) -> Vec<u8> {
    let step = if step == 0 { Vec::new() } else { [vec![0x10], varint(step as u64)].concat() };
    [&[0x09], &time.to_le_bytes()[..], &step, body].concat()
}

/// A record with one summary value.
pub fn event(step: i64, time: f64, value: &[u8]) -> Vec<u8> {
    record(&stamped(step, time, &field(5, &[value])))
}

pub fn simple(tag: &str, number: f32) -> Vec<u8> {
    field(1, &[&field(1, &[tag.as_bytes()]), &[0x15], &number.to_le_bytes()])
}

/// With no plugin, it has no metadata.
pub fn tensor(tag: &str, plugin: &str, fields: &[&[u8]]) -> Vec<u8> {
    let metadata =
        if plugin.is_empty() { Vec::new() } else { field(9, &[&field(1, &[&field(1, &[plugin.as_bytes()])])]) };
    field(1, &[&field(1, &[tag.as_bytes()]), &field(8, fields), &metadata])
}

pub struct Read {
    pub batches: Vec<Batch>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub fn read_with<'a>(parser: impl Parser + 'static, pieces: impl IntoIterator<Item = &'a [u8]>) -> Read {
    read_by(Reader::new(Box::new(parser), 0), pieces)
}

pub fn read_by<'a>(mut reader: Reader, pieces: impl IntoIterator<Item = &'a [u8]>) -> Read {
    for piece in pieces {
        reader.feed(piece);
    }
    reader.advance(true);
    Read { batches: reader.take_batches(), problems: reader.out.problems, notes: reader.out.notes }
}

pub fn read(bytes: &[u8]) -> Read {
    read_with(Events::new(u64::MAX, true), [bytes])
}

/// A tag and the bits of a step, wall time and value, so that NaN equals itself.
pub type Row = (String, [u64; 3]);

impl Read {
    /// By tag, and then in file order.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for column in self.batches.iter().flat_map(|batch| &batch.columns) {
            let points = column.chunks.iter().flat_map(|chunk| chunk.points());
            rows.extend(points.map(|point| (column.tag.clone(), point.map(f64::to_bits))));
        }
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows
    }

    /// Adds it as a file of the run "run", and returns what the store has to report.
    pub fn store_in(self, store: &mut Store, id: usize) -> Vec<Problem> {
        store.open_file(id, &format!("file{id}"), "run", "", true);
        self.batches.into_iter().flat_map(|batch| store.ingest(id, batch).unwrap()).collect()
    }
}

/// Every column and payload in a store, without the places of media.
pub fn contents(store: &Store) -> Vec<String> {
    let (catalog, mut all) = (store.catalog(), Vec::new());
    for run in &catalog.runs {
        for tag in run.tags.iter().map(|&index| &catalog.tags[index as usize]) {
            let series = store.series(run.name, tag.tag, Kind::named(tag.kind).unwrap()).unwrap();
            let columns = (series.steps(), series.times(), series.values(), series.records(Scope::Whole).superseded);
            let payloads: Vec<_> = series.payloads().map(|(_, item)| (&item.shape, &item.numbers)).collect();
            all.push(format!("{} {} {} {} {columns:?} {payloads:?}", run.name, tag.tag, tag.kind, tag.plugin));
        }
    }
    all.sort();
    all
}
