use crate::support::{field, read_by, varint};
use crate::{assert_points, options, points, read, read_growing};
use tensorpane::batch::ProblemKind;
use tensorpane::formats::file_format::ReadOptions;
use tensorpane::formats::trackers::wandb::FORMAT;

const BLOCK: usize = 32 << 10;

/// From LevelDB's description of its log.
fn framed(records: &[Vec<u8>]) -> Vec<u8> {
    let mut file = b":W&B\xe1\xbe\x00".to_vec();
    for record in records {
        let mut rest = &record[..];
        let mut is_first = true;
        while is_first || !rest.is_empty() {
            if BLOCK - file.len() % BLOCK < 7 {
                file.resize(file.len().next_multiple_of(BLOCK), 0);
            }
            let piece = rest.split_off(..rest.len().min(BLOCK - file.len() % BLOCK - 7)).unwrap();
            let kind = match (is_first, rest.is_empty()) {
                (true, true) => 1,
                (true, false) => 2,
                (false, false) => 3,
                (false, true) => 4,
            };
            file.extend(crc32fast::hash(&[&[kind], piece].concat()).to_le_bytes());
            file.extend((piece.len() as u16).to_le_bytes());
            file.push(kind);
            file.extend(piece);
            is_first = false;
        }
    }
    file
}

fn long_field(number: u64, body: &[u8]) -> Vec<u8> {
    [varint(number << 3 | 2), varint(body.len() as u64), body.to_vec()].concat()
}

fn history(step: u64, items: &[(&str, &str)]) -> Vec<u8> {
    let item = |(key, json): &(&str, &str)| field(1, &[&field(1, &[key.as_bytes()]), &long_field(16, json.as_bytes())]);
    let items: Vec<u8> = items.iter().flat_map(item).collect();
    field(2, &[&items, &field(2, &[&[8], &varint(step)])])
}

/// Some records fill several blocks, and others end at every distance from the end of one.
fn long_run() -> Vec<u8> {
    let text = |step: u64| format!("\"{}\"", "x".repeat(if step % 200 == 50 { 70_000 } else { step as usize % 300 }));
    let records: Vec<_> =
        (0..600).map(|step| history(step, &[("loss", &step.to_string()), ("text", &text(step))])).collect();
    framed(&records)
}

fn steps_of(file: &[u8]) -> Vec<u64> {
    read(&FORMAT, file).rows().iter().map(|(_, [step, ..])| f64::from_bits(*step) as u64).collect()
}

#[test]
fn records_are_joined_across_blocks_wherever_the_bytes_are_split() {
    let file = long_run();
    assert_eq!(steps_of(&file), (0..600).collect::<Vec<_>>());
    for size in [1, 7, 1000, BLOCK] {
        let split = read_by(FORMAT.reader(&options("")).unwrap(), file.chunks(size));
        assert_eq!((split.rows(), split.problems), (read(&FORMAT, &file).rows(), vec![]));
    }
}

#[test]
fn a_block_may_end_in_padding_or_in_an_empty_fragment() {
    for length in BLOCK - 60..BLOCK - 20 {
        let text = format!("\"{}\"", "x".repeat(length));
        let file = framed(&[history(0, &[("text", &text)]), history(1, &[("loss", "2")])]);
        assert_eq!((steps_of(&file), read(&FORMAT, &file).problems), (vec![1], vec![]), "{length}");
    }
}

#[test]
fn a_half_written_record_is_unfinished_and_is_read_once_it_is_whole() {
    let file = long_run();
    let whole = read(&FORMAT, &file).rows();
    for cut in (0..40).chain((40..file.len()).step_by(4999)).chain(BLOCK - 9..BLOCK + 9) {
        let problems = read(&FORMAT, &file[..cut]).problems;
        assert!(problems.iter().all(|problem| problem.kind == ProblemKind::Unfinished), "{cut}: {problems:?}");
        let grown = read_growing(&FORMAT, &file, cut);
        assert_eq!((grown.rows(), grown.problems), (whole.clone(), vec![]), "{cut}");
    }
}

#[test]
fn a_changed_byte_costs_one_record_and_is_named() {
    let file = long_run();
    for at in (7..40).chain((40..file.len() - 400).step_by(3001)) {
        let mut damaged = file.clone();
        damaged[at] ^= 0x55;
        assert_eq!(steps_of(&damaged).len(), 599, "{at}");
        let [problem] = &read(&FORMAT, &damaged).problems[..] else { panic!("not one problem at {at}") };
        assert_eq!(problem.kind, ProblemKind::Damage);
        assert!(problem.offset.unwrap() <= at as f64);
    }
}

#[test]
fn a_block_of_zeros_costs_only_its_own_records() {
    let records: Vec<_> = (0..6000).map(|step| history(step, &[("loss", "0.5")])).collect();
    let mut file = framed(&records);
    let in_a_block = 6000 * BLOCK / file.len();
    file[BLOCK..2 * BLOCK].fill(0);
    assert!((6000 - steps_of(&file).len()).abs_diff(in_a_block) < 30);
    assert_eq!(read(&FORMAT, &file).problems.len(), 1);
}

#[test]
fn another_version_is_named() {
    let problems = read(&FORMAT, b":W&B\xe1\xbe\x03").problems;
    assert_eq!(problems[0].message, "it has version 3 of W&B's format, and only version 0 is known");
}

#[test]
fn a_bad_value_costs_only_itself() {
    let items =
        [("a", "{\"b\": 1, \"c\": }"), ("h", "{\"_type\": \"histogram\", \"bins\": [0], \"values\": [1]}"), ("d", "2")];
    let read = read(&FORMAT, &framed(&[history(4, &items)]));
    assert_points(&read, &[("a/b", "4=1"), ("d", "4=2")]);
    assert_eq!(read.problems.len(), 2);
}

#[test]
fn only_steps_that_an_offline_client_counted_again_are_moved() {
    let run = |start: u8, extra: &[u8]| long_field(17, &[&long_field(17, &[8, start]), extra].concat());
    let row = |step: u64, time: &str| history(step, &[("loss", "1"), ("_timestamp", time)]);
    let mut first = FORMAT.reader(&options("")).unwrap();
    first.feed(&framed(&[run(10, b""), row(0, "11"), row(1, "20")]));
    let after = |records: &[Vec<u8>]| {
        let options = ReadOptions { state: first.position().state, ..options("") };
        points(&read_by(FORMAT.reader(&options).unwrap(), [&framed(records)[..]]))["loss"].clone()
    };
    let (new_run, resumed) = (long_field(25, b"id"), [long_field(25, b"id"), varint(24 << 3), vec![1]].concat());
    let gives_steps = field(11, &[&field(3, &[&varint(61 << 3), &[1]])]);
    assert_eq!(after(&[run(30, &resumed), row(0, "31"), row(1, "32")]), "2=1 3=1");
    assert_eq!(after(&[run(30, b""), row(0, "31")]), "2=1", "an older client does not say that it resumes");
    assert_eq!(after(&[run(30, &resumed), row(2, "31")]), "2=1", "online");
    assert_eq!(after(&[run(30, &resumed), gives_steps, row(0, "31")]), "0=1");
    assert_eq!(after(&[run(30, &new_run), row(0, "31")]), "0=1");
    assert_eq!(after(&[run(15, &resumed), row(0, "16")]), "0=1", "another rank");
}
