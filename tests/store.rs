//! Chunks, restarts, packs and names, natively.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use prost::Message;
use support::*;
use tensorpane::base::names::Names;
use tensorpane::base::natural::natural_order;
use tensorpane::batch::{Chunk, Kind, Packed};
use tensorpane::formats::pack::{Pack, Packer, SIGNATURE};
use tensorpane::metrics::Pattern;
use tensorpane::store::{Scope, Store};

/// Columns for each encoding, and for its edges.
fn any_column() -> impl Strategy<Value = Vec<f64>> {
    let special = prop::sample::select(vec![0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY, 5e-324, f64::MAX, 1.0]);
    prop_oneof![
        vec(any::<u64>().prop_map(f64::from_bits), 0..40),
        vec(any::<u32>().prop_map(|bits| f32::from_bits(bits).into()), 0..40),
        vec(special, 0..4),
        (any::<f64>(), any::<f64>(), 0..40).prop_map(|(a, b, n)| (0..n).map(|i| a + b * f64::from(i)).collect()),
        vec(0.0..1.0, 0..40).prop_map(|noise| noise.iter().zip(0..).map(|(x, i)| 1.7e9 + f64::from(i) + x).collect()),
        (vec(any::<i64>(), 0..40), 0..64).prop_map(|(all, shift)| all.iter().map(|x| (x >> shift) as f64).collect()),
        (vec(-99_999..99_999, 0..40), 0..10u32)
            .prop_map(|(all, places)| all.iter().map(|&x| decimal(x, places)).collect()),
        (vec(any_edge(), 0..14), any_count()).prop_map(|(edges, count)| buckets(&edges, |_| count)),
        (-1e3..1e3f32, 0..14).prop_map(|(first, n)| buckets(&growing_edges(first.into(), n), |i| (i * i) as f64)),
    ]
}

fn decimal(digits: i32, places: u32) -> f64 {
    format!("{digits}e-{places}").parse().unwrap()
}

fn any_edge() -> impl Strategy<Value = f64> {
    prop_oneof![any::<u32>().prop_map(|bits| f32::from_bits(bits).into()), Just(0.0), Just(-0.0), Just(f64::INFINITY)]
}

fn any_count() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![0.0, -0.0, 1.0, 0.5, -1.0, 15.0, 16.0, 4294967295.0, 4294967296.0, f64::NAN])
}

/// PyTorch's, as float32.
fn growing_edges(first: f64, count: i32) -> Vec<f64> {
    (0..count).map(|i| ((first * 1.1f64.powi(i)) as f32).into()).collect()
}

fn buckets(edges: &[f64], count: impl Fn(usize) -> f64) -> Vec<f64> {
    edges.windows(2).enumerate().flat_map(|(i, pair)| [pair[0], pair[1], count(i)]).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn packed_columns_keep_every_bit(column in any_column()) {
        let (packed, bits) = (Packed::of(&column), |numbers: &[f64]| numbers.iter().map(|x| x.to_bits()).collect::<Vec<_>>());
        prop_assert_eq!(bits(&packed.to_vec()), bits(&column));
    }

    #[test]
    fn chunks_keep_every_bit(steps in any_column(), times in any_column(), values in any_column()) {
        let points: Vec<[f64; 3]> = steps.iter().zip(&times).zip(&values).map(|((&a, &b), &c)| [a, b, c]).collect();
        prop_assume!(!points.is_empty());
        let chunk = Chunk::new(&points, 0);
        let unpacked = chunk.points();
        for (i, point) in points.iter().enumerate() {
            let one_by_one = [chunk.steps(), chunk.times(), chunk.values()].map(|column| column.get(i));
            prop_assert_eq!(unpacked[i].map(f64::to_bits), point.map(f64::to_bits));
            prop_assert_eq!(one_by_one.map(f64::to_bits), point.map(f64::to_bits));
        }
    }

    #[test]
    fn names_are_numbered_in_order_of_first_appearance(list in vec(vec(vec(0..3u8, 0..3), 0..3), 0..80)) {
        let (mut names, mut seen) = (Names::default(), Vec::new());
        for name in &list {
            let (parts, known) = (name.iter().map(Vec::as_slice).collect::<Vec<_>>(), seen.iter().position(|&old| old == name));
            prop_assert_eq!(names.get(&parts), known);
            prop_assert_eq!(names.intern(&parts), known.unwrap_or(seen.len()));
            seen.extend(known.is_none().then_some(name));
        }
    }
}

#[test]
fn regular_steps_and_float32_values_take_little_room() {
    let point = |i: i32| [f64::from(10 * i), 1.7e9 + f64::from(i) + f64::from(i).sin() / 4.0, (i as f32).cos().into()];
    let points: Vec<[f64; 3]> = (0..1000).map(point).collect();
    // No bytes for a step, four for a value, and three for a wall time that wavers by half a second.
    assert!(Chunk::new(&points, 0).heap_bytes() < 7200);
}

#[test]
fn irregular_steps_take_two_bytes_even_past_float32() {
    // Episodes of 100 to 300 steps, which stay within 65,536 of their average line.
    let step = |i: i32| 1e9 + f64::from(200 * i + i * i % 101);
    let points: Vec<[f64; 3]> = (0..1000).map(|i| [step(i) + 1000.0 * f64::from(i / 500), 0.0, 0.0]).collect();
    assert!(Chunk::new(&points, 0).heap_bytes() < 2100);
}

#[test]
fn values_below_one_at_four_decimals_take_two_bytes() {
    let points: Vec<[f64; 3]> = (0..1000).map(|i| [0.0, 0.0, decimal(i * i % 9973, 4)]).collect();
    assert!(Chunk::new(&points, 0).heap_bytes() < 2100);
}

#[test]
fn a_default_bucket_with_a_small_count_takes_about_a_byte() {
    let packed = Packed::of(&buckets(&growing_edges(1e-12, 701), |i| (i % 16) as f64));
    assert!(packed.encoded_len() < 770);
}

#[test]
fn a_full_store_refuses_more_until_a_file_is_removed() {
    let bytes: Vec<u8> = (0..1000).flat_map(|step| event(step, 1.0, &simple("loss", (step as f32).sin()))).collect();
    let mut store = Store::new(6000);
    read(&bytes).store_in(&mut store, 0);
    let before = contents(&store);
    store.open_file(1, "file1", "run", "", true);
    let more = || read(&bytes).batches.remove(0);
    assert_eq!(store.ingest(1, more()).unwrap_err().code, "OUT_OF_MEMORY");
    assert_eq!(contents(&store), before);
    store.remove_file(0);
    store.ingest(1, more()).unwrap();
    assert_eq!(contents(&store), before);
}

#[test]
fn points_that_arrive_one_by_one_stay_compact() {
    // Each batch alone would take over 70 bytes.
    let mut store = Store::new(20_000);
    store.open_file(0, "file", "run", "", true);
    for step in 0..2000 {
        store
            .ingest(0, read(&event(step, step as f64, &simple("loss", (step as f32).sin()))).batches.remove(0))
            .unwrap();
    }
    let expected: Vec<f64> = (0..2000).map(|step| (step as f32).sin().into()).collect();
    assert_eq!(store.series("run", "loss", Kind::Scalar).unwrap().values(), expected);
}

#[test]
fn a_repeat_has_only_its_own_records() {
    // Training starts over twice: within the first file, and with the second. The middle attempt redoes steps 1 and 2.
    let files = [&[0, 1, 2, 0, 1, 2, 1, 2][..], &[0, 1]];
    let mut store = empty_store();
    let mut count = 0.0;
    for (id, steps) in files.into_iter().enumerate() {
        let mut bytes = Vec::new();
        for &step in steps {
            count += 1.0;
            bytes.extend(event(step, 100.0 + f64::from(count), &simple("loss", count)));
        }
        read(&bytes).store_in(&mut store, id);
    }
    let records = |repeat| store.series("run", "loss", Kind::Scalar).unwrap().records(Scope::Repeat(repeat));
    assert_eq!(records(0).values, [1.0, 2.0, 3.0]);
    assert_eq!(records(0).superseded, [0, 0, 0]);
    assert_eq!(records(1).steps, [0.0, 1.0, 2.0, 1.0, 2.0]);
    assert_eq!(records(1).superseded, [0, 1, 1, 0, 0]);
    assert_eq!(records(2).times, [109.0, 110.0]);
    assert!(records(3).steps.is_empty());
}

/// A store of these runs' first files, and its pack.
fn packed(runs: &[&str]) -> (Store, Vec<u8>) {
    let (mut store, mut packer) = (empty_store(), Packer::opening());
    for (id, run) in runs.iter().enumerate() {
        read(&fixture(run)).store_in(&mut store, id);
    }
    for tag in store.catalog().tags {
        let kind = Kind::named(tag.kind).unwrap();
        let series = store.series("run", tag.tag, kind).unwrap();
        let media = |i: usize| Some(vec![vec![1, 2, 3]; series.payloads().nth(i)?.1.shape[2] as usize]);
        packer.series("run", tag.tag, kind, &series.records(Scope::Whole), &media);
    }
    packer.note("{}".into());
    packer.end();
    (store, packer.take())
}

#[test]
fn a_pack_holds_what_the_store_held() {
    let (store, bytes) =
        packed(&["tf2-summary/all-kinds", "pytorch/run", "edge-nonfinite/tensor", "edge-out-of-order/run"]);
    for size in [7, bytes.len()] {
        let (read, mut copy) = (read_with(Pack::default(), bytes.chunks(size)), empty_store());
        assert_eq!((&read.problems, &read.notes), (&vec![], &vec!["{}".to_string()]));
        read.store_in(&mut copy, 0);
        assert_eq!(contents(&copy), contents(&store));
    }
}

#[test]
fn bad_packs_are_refused_with_their_cause() {
    let (_, mut bytes) = packed(&["edge-out-of-order/run"]);
    let refusal = |bytes: &[u8]| read_with(Pack::default(), [bytes]).problems.remove(0).message;
    (0..bytes.len()).for_each(|cut| assert!(refusal(&bytes[..cut]).ends_with("it ends early")));
    assert!(refusal(&[SIGNATURE, &[2]].concat()).contains("format version 2; update tensorpane"));
    assert!(refusal(&[SIGNATURE, &[1], &[255; 4]].concat()).contains("over 256 MiB"));
    // An entry that claims four billion points and holds none.
    let entry = [field(3, &[b"scalar"]), vec![0x28], varint(u32::MAX.into())].concat();
    assert!(refusal(&[SIGNATURE, &[1, entry.len() as u8, 0, 0, 0], &entry].concat()).contains("sizes do not agree"));
    bytes[0] ^= 1;
    assert!(refusal(&bytes).ends_with("it has no signature"));
}

#[test]
fn natural_order_is_tensorboards_without_its_ties() {
    let tensorboard =
        ["Z", "a10", "a/b", "a_b", "epoch", "layer2", "layer10", "lr1e-4", "lr3e-4", "lr1e-3", "v1.10", "v1.9"];
    for sorted in [&tensorboard[..], &["3epochs", "10epochs", "a01", "a1", "a1x", "a/x", "seed2", "seed10", "é"]] {
        let reversed: Vec<&str> = sorted.iter().rev().copied().collect();
        assert_eq!(natural_order(&reversed).into_iter().map(|i| reversed[i]).collect::<Vec<_>>(), sorted);
    }
}

#[test]
fn patterns_cannot_take_exponential_time_or_room() {
    assert_eq!(Pattern::new("^(a+)+$").unwrap().capture(&format!("{}!", "a".repeat(2000))), None);
    assert_eq!(Pattern::new(r"LR(\d+)").unwrap().capture("run/lr30/seed1").as_deref(), Some("30"));
    for refused in ["((a{100}){100}){100}", "(", &"(".repeat(10_000)] {
        assert_eq!(Pattern::new(refused).err().unwrap().code, "INVALID_PATTERN");
    }
}

#[test]
fn a_moved_file_is_as_if_it_had_been_opened_in_its_new_run() {
    let file = |step: i64| {
        read(&[event(step, 1.0, &simple("a", 1.0)), event(step, 1.0, &simple(&format!("own{step}"), 2.0))].concat())
    };
    let store_in = |runs: [&str; 3]| {
        let mut store = empty_store();
        for (id, run) in runs.into_iter().enumerate() {
            store.open_file(id, &format!("file{id}"), run, "", true);
            for batch in file(id as i64).batches {
                store.ingest(id, batch).unwrap();
            }
        }
        store
    };
    let mut moved = store_in(["old", "old", "new"]);
    moved.move_file(0, "new".into());
    assert_eq!(contents(&moved), contents(&store_in(["new", "old", "new"])));
    moved.move_file(1, "new".into());
    assert_eq!(contents(&moved), contents(&store_in(["new"; 3])));
}
