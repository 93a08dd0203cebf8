//! The streams of other trackers' stores. `tests/api/trackers.test.mjs` holds whole stores to their clients' own readers.

#[path = "../support/mod.rs"]
mod support;

mod console;
mod metrics;
mod rows;
mod wandb;

use std::collections::BTreeMap;
use support::{Read, read_by};
use tensorpane::formats::file_format::{FileFormat, FileOptions, ReadOptions};

fn options(tag: &str) -> ReadOptions {
    ReadOptions::whole(FileOptions { path: tag.into(), ..FileOptions::default() })
}

fn read(format: &FileFormat, bytes: &[u8]) -> Read {
    read_by(format.reader(&options("tag")).unwrap(), [bytes])
}

/// By tag, each point as `step=value`.
fn points(read: &Read) -> BTreeMap<String, String> {
    let mut all = BTreeMap::<String, Vec<String>>::new();
    for (tag, [step, _, value]) in read.rows() {
        all.entry(tag).or_default().push(format!("{}={}", f64::from_bits(step), f64::from_bits(value)));
    }
    all.into_iter().map(|(tag, points)| (tag, points.join(" "))).collect()
}

fn assert_points(read: &Read, expected: &[(&str, &str)]) {
    assert_eq!(points(read), expected.iter().map(|&(tag, points)| (tag.into(), points.into())).collect());
}

/// Reads the file as it was at `cut`, and then goes on from there, as a live view does.
fn read_growing(format: &FileFormat, bytes: &[u8], cut: usize) -> Read {
    let mut first = format.reader(&options("tag")).unwrap();
    first.feed(&bytes[..cut]);
    first.advance(true);
    let position = first.position();
    let start = position.next.unwrap();
    let later = ReadOptions { start, state: position.state, ..options("tag") };
    let mut rest = read_by(format.reader(&later).unwrap(), [&bytes[start as usize..]]);
    rest.batches.splice(..0, first.take_batches().into_iter().filter(|batch| !batch.provisional));
    rest.notes.splice(..0, first.out.notes);
    rest
}
