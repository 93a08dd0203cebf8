//! Steps that are worked out from earlier rows come out the same however a table is read: whole, resumed or in parts.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use tensorpane::formats::reader::{Position, Reader};
use tensorpane::formats::tables::{HEAD_BYTES, Options, SAMPLE_ROWS, Table, splice};

/// What a store would hold.
#[derive(Clone, Debug, Default, PartialEq)]
struct Stored {
    steps: BTreeMap<String, Vec<f64>>,
    step_name: String,
}

impl Stored {
    fn take(&mut self, reader: &mut Reader, with_provisional: bool) {
        for batch in reader.take_batches().into_iter().filter(|batch| with_provisional || !batch.provisional) {
            self.step_name = batch.step_name.unwrap_or(self.step_name.clone());
            for column in batch.columns.into_iter().filter(|column| !column.chunks.is_empty()) {
                let steps = column.chunks.iter().flat_map(|chunk| chunk.points()).map(|[step, ..]| step);
                self.steps.entry(column.tag).or_default().extend(steps);
            }
        }
    }
}

fn read(bytes: &[u8], offset: u64, state: &[u8], stop: u64, aligned: bool) -> Reader {
    let table = Table::new(Options { direct: true, ..Options::default() }, state).unwrap();
    let mut reader = Reader::new(Box::new(table.part(stop, aligned)), offset);
    reader.feed(bytes);
    reader.advance(true);
    reader
}

fn whole(file: &str) -> Stored {
    let mut stored = Stored::default();
    stored.take(&mut read(file.as_bytes(), 0, &[], u64::MAX, true), true);
    stored
}

/// Refreshed when the file has each of these lengths, and then when it is whole.
fn live(file: &str, lengths: &[usize]) -> Stored {
    let mut stored = Stored::default();
    let mut position = Position::default();
    for &length in lengths.iter().chain([&file.len()]) {
        if position.next.is_none() {
            stored = Stored::default();
        }
        let from = position.next.unwrap_or(0);
        let mut reader = read(&file.as_bytes()[from as usize..length], from, &position.state, u64::MAX, true);
        stored.take(&mut reader, length == file.len());
        position = reader.position();
    }
    stored
}

/// The parts all guess from the state after the first `head_bytes`. Also returns how many had to be read again.
fn in_parts(file: &str, head_bytes: usize, part_bytes: usize) -> (Stored, usize) {
    // No part stops within the head of a file, so these are taken to lie further down.
    const SHIFT: u64 = HEAD_BYTES as u64;
    let rest = |from: u64| &file.as_bytes()[(from - SHIFT) as usize..];
    let mut stored = Stored::default();
    let mut head = read(&file.as_bytes()[..head_bytes], 0, &[], u64::MAX, true);
    stored.take(&mut head, false);
    let assumed = head.position().state;
    let mut state = assumed.clone();
    let mut next = head.position().next.map(|next| next + SHIFT);
    let mut misses = 0;
    for start in (next.unwrap()..file.len() as u64 + SHIFT).step_by(part_bytes) {
        let stop = start + part_bytes as u64;
        let Some(from) = next.filter(|&from| from <= stop) else { continue };
        let mut reader = read(rest(start), start, &assumed, stop, false);
        let guess = reader.position();
        let fits = guess.first == Some(from) && reader.out.problems.is_empty();
        state = match fits.then(|| splice(&assumed, &state, &guess.state).unwrap()).flatten() {
            Some(spliced) => spliced,
            None => {
                misses += 1;
                reader = read(rest(from), from, &state, stop, true);
                reader.position().state
            }
        };
        next = reader.position().next;
        stored.take(&mut reader, true);
    }
    (stored, misses)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Writer {
    /// Its counter starts again in each epoch.
    MmcvByEpoch,
    MmcvByIteration,
    Mmengine,
    /// CSV, with a shared counter and no kinds.
    Lightning,
    /// CSV of plain numbers, with a counter that starts again at 0.
    Batches,
}

/// A log of training every 10 steps, with validation after each epoch. Its first `padded` rows fill the head.
fn log(writer: Writer, epochs: usize, rows: usize, padded: usize) -> String {
    let mut text = String::from(match writer {
        Writer::Lightning => "epoch,step,loss,acc\n",
        Writer::Batches => "epoch,batch,loss\n",
        _ => "",
    });
    for i in 0..epochs * rows {
        let (epoch, within, step) = (i / rows + 1, 10 * (i % rows + 1), 10 * (i + 1));
        let labelled = |iter| {
            let train = format!(r#"{{"mode": "train", "epoch": {epoch}, "iter": {iter}, "loss": 1}}"#);
            (train, format!(r#"{{"mode": "val", "epoch": {epoch}, "iter": 7, "acc": 1}}"#))
        };
        let (train, val) = match writer {
            Writer::MmcvByEpoch => labelled(within),
            Writer::MmcvByIteration => labelled(step),
            Writer::Mmengine => (
                format!(r#"{{"loss": 1, "epoch": {epoch}, "step": {step}}}"#),
                format!(r#"{{"acc": 1, "step": {epoch}}}"#),
            ),
            Writer::Lightning => (format!("{epoch},{step},1,"), format!("{epoch},{step},,1")),
            Writer::Batches => (format!("{epoch},{},1", within - 10), String::new()),
        };
        let padding = if i < padded { HEAD_BYTES / padded } else { 0 };
        text += &format!("{train}{}\n", " ".repeat(padding));
        if (i + 1) % rows == 0 {
            text += &format!("{val}\n");
        }
    }
    text
}

const WRITERS: [Writer; 5] =
    [Writer::MmcvByEpoch, Writer::MmcvByIteration, Writer::Mmengine, Writer::Lightning, Writer::Batches];

proptest! {
    #![proptest_config(Config { cases: 25, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The first epoch may end within the first 100 rows, later in the head, or after it.
    #[test]
    fn steps_are_right_however_the_file_is_read(
        writer in prop::sample::select(&WRITERS[..]),
        rows in 2..300usize,
        padded in prop_oneof![Just(0), 20..200usize],
        cuts in prop::collection::vec(1..20_000usize, 4),
        part_bytes in 200..5000usize,
    ) {
        let epochs = 2 + 400 / rows;
        let file = log(writer, epochs, rows, padded);
        let stored = whole(&file);
        let first = usize::from(writer != Writer::Batches);
        let losses: Vec<f64> = (0..epochs * rows).map(|i| (10 * (i + first)) as f64).collect();
        prop_assert_eq!(&stored.steps["loss"], &losses);
        if writer != Writer::Batches {
            let ends: Vec<f64> = (1..=epochs).map(|epoch| (10 * rows * epoch) as f64).collect();
            prop_assert_eq!(&stored.steps["acc"], &ends);
        }
        let mut lengths: Vec<usize> = cuts.iter().map(|cut| file.len() - 1 - cut % (file.len() - 1)).collect();
        lengths.sort();
        prop_assert_eq!(&live(&file, &lengths), &stored);
        if padded > 0 {
            let head_bytes = HEAD_BYTES + 1 + file[HEAD_BYTES..].find('\n').unwrap();
            prop_assert_eq!(&in_parts(&file, head_bytes, part_bytes).0, &stored);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_rows_after_the_sample_are_placed_the_same_however_they_are_read(
        rows in prop::collection::vec("(|||train|val|b),[1-3]?,[0-9]?[0-9]?,1?,(|||1)\n", 150),
        cut in 1..700usize,
        part_bytes in 20..600usize,
    ) {
        let sample: String = (0..SAMPLE_ROWS).map(|i| format!(",1,{i},1,1\n")).collect();
        let head = format!("mode,epoch,iter,a,b\n{sample}");
        let file = head.clone() + &rows.concat();
        let stored = whole(&file);
        prop_assert_eq!(&live(&file, &[file.len() - cut]), &stored);
        prop_assert_eq!(&in_parts(&file, head.len(), part_bytes).0, &stored);
    }
}

#[test]
fn a_column_that_starts_to_rise_after_a_refresh_becomes_the_step() {
    let rows: String = (0..300).map(|i| format!("{},{i},1\n", i / 200)).collect();
    let file = format!("step,epoch,loss\n{rows}");
    assert_eq!(whole(&file[..1200]).step_name, "epoch");
    assert_eq!(live(&file, &[1200]), whole(&file));
    assert_eq!(whole(&file).step_name, "step");
}

#[test]
fn the_parts_of_an_ordinary_table_are_read_once() {
    // The first part begins at a row, which a guess passes over.
    assert_eq!(in_parts(&log(Writer::Lightning, 40, 50, 0), 3000, 4000).1, 1);
}

#[test]
fn every_table_says_what_its_steps_are() {
    let names = [
        ("Step,loss\n1,5", "Step"),
        ("loss\n5\n", "row number"),
        ("epoch,iter,loss\n1,1,5\n1,2,5\n2,1,5", "iter, counted across epochs"),
        ("#{\"t_start\": 1}\nr,l,t\n5,10,1\n", "running sum of l"),
        (r#"{"loss": {"steps": [1], "values": [5]}}"#, "steps"),
    ];
    for (file, name) in names {
        assert_eq!(whole(file).step_name, name);
    }
}
