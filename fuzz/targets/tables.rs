#![no_main]

use prost::Message;
use std::collections::BTreeMap;
use tensorpane::batch::Batch;
use tensorpane::formats::file_format::{FileOptions, Head, ReadOptions};
use tensorpane::formats::sniff::sniff;
use tensorpane::formats::tables::{FORMAT, SAMPLE_ROWS};
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

fn decoded(batch: &[u8]) -> Batch {
    Batch::decode(batch).expect("a batch decodes")
}

/// The bits of each point, by run and tag.
fn points(batches: &[Vec<u8>]) -> BTreeMap<(Option<String>, String), Vec<[u64; 3]>> {
    let mut points: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for column in batches.iter().flat_map(|batch| decoded(batch).columns) {
        let own = column.chunks.iter().flat_map(|chunk| chunk.points()).map(|point| point.map(f64::to_bits));
        points.entry((column.run, column.tag)).or_default().extend(own);
    }
    points.retain(|_, points| !points.is_empty());
    points
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let flag = |bit: usize| bytes.len() >> bit & 1 == 0;
    let path = if flag(2) { "log.jsonl" } else { "log" };
    let options = FileOptions { path: path.into(), direct: flag(1), step_column: flag(0).then(|| "epoch".into()) };
    let reader = |state: &[u8], start: usize| {
        let resumed = ReadOptions { start: start as u64, state: state.to_vec(), ..ReadOptions::whole(options.clone()) };
        FORMAT.reader(&resumed).expect("a state that a read gave is accepted")
    };
    // The first three lines, the last of them so often that a read can go on from there.
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').take(3).collect();
    let filler = lines.last().filter(|line| line.len() < 64).map(|line| line.repeat(SAMPLE_ROWS));
    let sample = [lines.concat(), filler.unwrap_or_default()].concat();
    let file = [&sample, bytes].concat();
    let read = |state: &[u8], from: usize, to: usize, piece: usize| feed(reader(state, from), &file[from..to], piece);
    std::hint::black_box(&sniff(&Head { bytes, whole: flag(3), file: &options }));
    let whole = encoded(&mut feed(reader(&[], 0), bytes, usize::MAX));

    // A short file is held until its end, so only a resumed read is parsed as it arrives.
    let mut start = read(&[], 0, sample.len(), usize::MAX);
    let position = start.position();
    let mut grown = encoded(&mut start);
    if let Some(next) = position.next {
        let [mut at_once, mut in_pieces] =
            [usize::MAX, 1 + bytes.len() % 13].map(|piece| read(&position.state, next as usize, file.len(), piece));
        let rest = encoded(&mut at_once);
        assert!(rest == encoded(&mut in_pieces), "the points depend on where the bytes are split");
        assert_eq!(at_once.out.problems, in_pieces.out.problems);
        let fresh = points(&encoded(&mut read(&[], 0, file.len(), usize::MAX)));
        // The unfinished last line of the first read is replaced by the second.
        grown.retain(|batch| !decoded(batch).provisional);
        grown.extend(rest);
        // A sample that is cut within a line or within quotes is no start of the same table.
        if sample.ends_with(b"\n") && !sample.contains(&b'"') || sample.starts_with(b"{") && sample.ends_with(b"}\n") {
            assert!(at_once.failed || points(&grown) == fresh, "a resumed read differs from a fresh one");
        }
    }
    interrogate(&store_of(&[whole, grown]));
});
