//! The event reader, natively. The corpus's expected values are checked through the public API, in `tests/api`.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tensorpane::base::crc32c::CRC;
use tensorpane::base::limits;
use tensorpane::batch::{Problem, ProblemKind};
use tensorpane::formats::events::Events;

/// Where each record of an intact file lies.
fn spans(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        spans.push(at..at + 16 + u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize);
        at = spans[spans.len() - 1].end;
    }
    spans
}

fn by_prost(bytes: &[u8]) -> Read {
    read_with(Events::without_fast_path(), [bytes])
}

fn kinds(read: &Read) -> Vec<(ProblemKind, usize)> {
    read.problems.iter().map(|problem| (problem.kind, problem.offset.unwrap() as usize)).collect()
}

fn losses(steps: std::ops::Range<i64>) -> Vec<u8> {
    steps.flat_map(|step| event(step, step as f64, &simple("loss", step as f32))).collect()
}

#[test]
fn checksums_match_the_definition_at_every_length() {
    assert_eq!(CRC.masked(b"123456789"), 0xc78a_b0e5);
    let bytes: Vec<u8> = (0..300u32).map(|i| (i * i + 7) as u8).collect();
    (0..300).for_each(|len| assert_eq!(CRC.masked(&bytes[..len]), masked_crc(&bytes[..len])));
}

/// TensorFlow 2's encoding and PyTorch's.
const REAL: [&str; 2] = ["edge-root-run", "pytorch-purge/once"];

#[test]
fn a_file_cut_at_any_byte_loses_only_its_last_record_and_says_so() {
    for bytes in REAL.map(fixture) {
        for span in spans(&bytes) {
            let whole = by_prost(&bytes[..span.start]).rows();
            for cut in span.clone() {
                let read = read(&bytes[..cut]);
                assert_eq!(read.rows(), whole);
                assert_eq!(
                    kinds(&read),
                    if cut == span.start { vec![] } else { vec![(ProblemKind::Unfinished, span.start)] }
                );
            }
        }
    }
}

#[test]
fn any_flipped_byte_loses_only_its_record_and_says_so() {
    for mut bytes in REAL.map(fixture) {
        for span in spans(&bytes) {
            let others = by_prost(&[&bytes[..span.start], &bytes[span.end..]].concat()).rows();
            for at in span.clone() {
                for flip in [0xff, 1 << (at % 8)] {
                    bytes[at] ^= flip;
                    let read = read(&bytes);
                    bytes[at] ^= flip;
                    assert_eq!(read.rows(), others, "byte {at}");
                    assert_eq!(kinds(&read), [(ProblemKind::Damage, span.start)], "byte {at}");
                }
            }
        }
    }
}

#[test]
fn any_flipped_bit_of_an_expected_record_is_caught() {
    let value = tensor("a/long/tag", "scalars", &[&[0x08, 2], &field(4, &[&0.1f64.to_le_bytes()])]);
    let one = event(1 << 40, 1.7e9, &value);
    let mut bytes = one.repeat(12);
    for bit in 5 * 8 * one.len()..6 * 8 * one.len() {
        bytes[bit / 8] ^= 1 << (bit % 8);
        let read = read(&bytes);
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(read.rows(), vec![("a/long/tag".into(), [2f64.powi(40), 1.7e9, 0.1].map(f64::to_bits)); 11]);
        assert_eq!(kinds(&read), [(ProblemKind::Damage, 5 * one.len())]);
    }
}

#[test]
fn reading_goes_on_after_zeros_and_noise() {
    let noise = (0..200_000u32).map(|i| (i.wrapping_mul(i).wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    for junk in [vec![0; 200_000], noise] {
        let bytes = [losses(0..5), junk, losses(5..9)].concat();
        let read = read_with(Events::new(u64::MAX, true), bytes.chunks(4099));
        assert_eq!(read.rows(), by_prost(&losses(0..9)).rows());
        assert_eq!(kinds(&read), [(ProblemKind::Damage, losses(0..5).len())]);
        assert!(read.problems[0].message.ends_with("skipped 200000 bytes"));
    }
}

#[test]
fn records_written_after_one_that_was_cut_short_are_kept() {
    let read = read(&[losses(0..5), header(100), vec![7; 30], losses(5..20)].concat());
    assert_eq!(read.rows(), by_prost(&losses(0..20)).rows());
    assert_eq!(kinds(&read), [(ProblemKind::Damage, losses(0..5).len())]);
}

#[test]
fn an_unfinished_record_that_holds_records_is_only_unfinished() {
    let outer = record(&[losses(5..9), vec![7; 100]].concat());
    let read = read(&[&losses(0..5), &outer[..outer.len() - 50]].concat());
    assert_eq!(read.rows(), by_prost(&losses(0..5)).rows());
    assert_eq!(kinds(&read), [(ProblemKind::Unfinished, losses(0..5).len())]);
}

#[test]
fn an_oversized_record_is_skipped_without_waiting_for_it() {
    let read = read(&[header(limits::EVENT_RECORD_BYTES as u64 + 1), losses(0..3)].concat());
    assert_eq!(read.rows().len(), 3);
    assert!(read.problems[0].message.contains("over the limit"));
}

#[test]
fn tensors_that_claim_more_than_they_hold_are_refused() {
    let dims = |sizes: &[i64]| -> Vec<u8> {
        sizes.iter().flat_map(|&size| field(2, &[&[0x08], &varint(size as u64)])).collect()
    };
    for sizes in [&[1 << 40, 3][..], &[-1, 3], &[1 << 20, 3], &[1 << 31, 1 << 31, 0], &[1; 9]] {
        for (plugin, dtype) in [("histograms", 2), ("text", 7)] {
            let value = tensor("big", plugin, &[&[0x08, dtype], &field(2, &[&dims(sizes)])]);
            let read = read(&[event(1, 1.0, &value), losses(0..1)].concat());
            assert_eq!(read.rows().len(), 1);
            assert!(read.problems[0].message.starts_with("skipped the value of \"big\" at step 1"));
        }
    }
}

#[test]
fn too_many_tags_stop_the_read_and_keep_the_rest() {
    let values: Vec<u8> = (0..=limits::TAGS).flat_map(|i| simple(&i.to_string(), 1.0)).collect();
    let read = read(&event(1, 1.0, &values));
    assert_eq!(read.batches[0].columns.len(), limits::TAGS);
    assert_eq!(
        (read.problems[0].kind, read.problems[0].message.as_str()),
        (ProblemKind::Error, "more than 100000 tags")
    );
}

#[test]
fn problems_past_the_limit_are_counted() {
    let read = read(&record(&[0xff]).repeat(limits::PROBLEMS_PER_READ + 7));
    assert_eq!(read.problems.len(), limits::PROBLEMS_PER_READ + 1);
    assert!(read.problems.last().unwrap().message.starts_with("7 more"));
}

/// One of a few tags in one of the scalar encodings, or nearly so.
fn encode(tag: usize, style: u8, bits: u64) -> Vec<u8> {
    let tag = ["a", "loss", "train/loss", &"long".repeat(40), &"longer".repeat(40)][tag].to_string();
    let (single, double) = ((bits as u32).to_le_bytes(), bits.to_le_bytes());
    match style {
        0 => simple(&tag, f32::from_le_bytes(single)),
        1 => tensor(&tag, "scalars", &[&[0x08, 1, 0x12, 0], &field(4, &[&single])]),
        2 => tensor(&tag, "scalars", &[&[0x08, 1], &field(5, &[&single])]),
        3 => tensor(&tag, "scalars", &[&[0x08, 2, 0x12, 0], &field(4, &[&double])]),
        4 => tensor(&tag, "", &[&[0x08, 2], &field(6, &[&double])]),
        5 => tensor(&tag, "scalars", &[&[0x08, 3, 0x12, 0], &field(4, &[&single])]),
        _ => tensor(&tag, "mesh", &[&[0x08, 1, 0x12, 0], &field(4, &[&single])]),
    }
}

/// Valid records that repeat a cycle of values, as a training loop does. A few have one byte of their payload changed.
fn any_log() -> impl Strategy<Value = Vec<u8>> {
    let cycle = vec(vec((0..5usize, 0..7u8), 1..3), 1..4);
    let events = vec((any::<u64>(), prop::option::weighted(0.05, any::<(usize, u8)>())), 0..60);
    (cycle, events, 0..64u32).prop_map(|(cycle, events, magnitude)| {
        let mut bytes = Vec::new();
        for (i, (bits, change)) in events.into_iter().enumerate() {
            let values: Vec<u8> =
                cycle[i % cycle.len()].iter().flat_map(|&(tag, style)| encode(tag, style, bits)).collect();
            let step = (1i64 << magnitude).wrapping_add(i as i64 - 20);
            let mut payload = stamped(step, f64::from_bits(bits.rotate_left(17)), &field(5, &[&values]));
            if let Some((at, byte)) = change.map(|(at, byte)| (at % payload.len(), byte)) {
                payload[at] = byte;
            }
            bytes.extend(record(&payload));
        }
        bytes
    })
}

fn stored(read: Read) -> (Vec<Row>, Vec<Problem>, Vec<String>) {
    let (rows, problems, mut store) = (read.rows(), read.problems.clone(), empty_store());
    read.store_in(&mut store, 0);
    (rows, problems, contents(&store))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_fast_paths_equal_prost(bytes in any_log()) {
        prop_assert_eq!(stored(read(&bytes)), stored(by_prost(&bytes)));
    }

    #[test]
    fn bytes_may_be_split_anywhere(mut bytes in any_log(), flips in vec(any::<usize>(), 0..3), size in 1..700usize) {
        for at in flips {
            if let Some(at) = at.checked_rem(bytes.len()) {
                bytes[at] ^= 0x55;
            }
        }
        prop_assert_eq!(stored(read_with(Events::new(u64::MAX, true), bytes.chunks(size))), stored(read(&bytes)));
    }
}

#[test]
fn real_files_read_the_same_by_prost_and_byte_by_byte() {
    for run in ["tf2-summary/all-kinds", "tf2-summary/dtypes", "tf1-summary/train", "pytorch/run", "sb3/ppo"] {
        let bytes = fixture(run);
        let expected = stored(by_prost(&bytes));
        assert!(!expected.0.is_empty());
        assert_eq!(stored(read(&bytes)), expected);
        assert_eq!(stored(read_with(Events::new(u64::MAX, true), bytes.chunks(1))), expected);
    }
}
