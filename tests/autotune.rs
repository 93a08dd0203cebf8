//! The parts of the tf.data model that JavaScript does not reach, and properties of random trees. The API tests hold
//! the rest against TensorFlow's numbers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::path::PathBuf;
use tensorpane::autotune::proto::{ModelProto, Node, NodeEntry, Parameter};
use tensorpane::autotune::{
    Algorithm, Search, WhatIf, analyze, decode, encode, exercise, looks_like_snapshot, optimize, outline, wait,
};

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pipelines")
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap()
}

fn files_ending(suffix: &str) -> Vec<Vec<u8>> {
    let names = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(suffix)).map(|name| read(&name)).collect()
}

#[test]
fn waits_and_their_derivatives_are_tensorflows() {
    let vectors: Vec<Value> = serde_json::from_slice(&read("vectors/wait_time.json")).unwrap();
    assert_eq!(vectors.len(), 75);
    for vector in vectors {
        let get = |key: &str| vector[key].as_f64().unwrap();
        let actual = wait(get("producer"), get("consumer"), get("buffer"));
        for (key, value) in [
            ("wait", actual.time),
            ("d_producer", actual.by_producer),
            ("d_consumer", actual.by_consumer),
            ("d_buffer", actual.by_buffer),
        ] {
            assert!((value - get(key)).abs() <= 1e-9 * get(key).abs(), "{key} is {value} in {vector}");
        }
    }
}

#[test]
fn recognises_binary_and_text_snapshots_whole_or_cut() {
    for (suffix, shortest) in [(".pb", 30), (".pbtxt", 100)] {
        for bytes in files_ending(suffix) {
            for length in (shortest..200).chain([bytes.len()]) {
                assert!(looks_like_snapshot(&bytes[..length]), "{:?}", &bytes[..length]);
            }
        }
    }
}

#[test]
fn recognises_json_however_it_was_saved() {
    for facts in files_ending(".json") {
        assert!(!looks_like_snapshot(&facts), "a snapshot inside other JSON is not a snapshot file");
        // serde_json sorts the keys, which puts the gap times before the nodes.
        let text = format!("{:#}", serde_json::from_slice::<Value>(&facts).unwrap()["message"]);
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert!(looks_like_snapshot(&text.as_bytes()[..text.len() * 3 / 4]));
        assert!(looks_like_snapshot(marked.as_bytes()));
        assert!(looks_like_snapshot(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()));
        assert!(looks_like_snapshot(&marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()));
    }
    assert!(looks_like_snapshot(br#"{"dataset_name": "a \"}\" b", "nodes": {"1": {"node_class": 3"#));
}

#[test]
fn leaves_other_files_alone() {
    let others: [&[u8]; 11] = [
        b"",
        b"\x08\x01\x12\x0c\x0a\x0a\x22\x05serve\x2a\x01\x32", // SavedModel
        b"\x0a\x10\x0a\x01x\x12\x0bPlaceholder",              // GraphDef
        b"\x0a\x0b\x08\x01\x12\x07\x08\x01\x12\x03cat",       // another map of ids and names
        b"node {\n  name: \"x\"\n  op: \"Placeholder\"\n}",
        b"step,nodes,autotune\n1,2,true\n",
        br#"{"nodes": [{"id": 1, "autotune": true}]}"#,
        br#"{"nodes": {"gpu": {"autotune": true}}}"#,
        br#"{"nodes": {"1": {"name": "autotune"}}}"#,
        br#"{"nodes": 4, "data": {"1": {"autotune": true}}}"#,
        b"{\"loss\": 1}\n{\"nodes\": {\"1\": {\"autotune\": true}}}",
    ];
    for bytes in others {
        assert!(!looks_like_snapshot(bytes), "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn an_outline_folds_readers_and_keeps_the_bottleneck() {
    // Root, Prefetch, a map, an interleave, its Range, and 18 readers of three nodes each.
    let model = decode(&read("interleave_first_cycle.pb")).unwrap();
    let analysis = analyze(&model, &WhatIf::default()).unwrap();
    let (rows, left_out) = outline(&analysis, 100);
    let shape: Vec<_> = rows.iter().map(|row| (row.copies, row.parent)).collect();
    assert_eq!(shape, [(1, 0), (1, 0), (1, 1), (1, 2), (1, 3), (18, 3), (18, 5), (18, 6)]);
    assert_eq!(left_out, 0);

    let (rows, left_out) = outline(&analysis, 0);
    let shape: Vec<_> = rows.iter().map(|row| (row.name, row.skipped, row.is_bottleneck)).collect();
    assert_eq!((shape, left_out), (vec![("Root", 0, false), ("Map", 3, true)], 6));
}

/// Encoded trees of any classes and names, with ratios and parameters drawn from `numbers`.
fn trees(numbers: &'static [f64]) -> impl Strategy<Value = Vec<u8>> {
    use prop::sample::{Index, select};
    let number = move || select(numbers);
    let name = select(&["parallelism", "buffer_size", "cycle_length", "deterministic", "max_buffered_elements"][..]);
    let parameter = (name, number(), number(), number(), any::<bool>()).prop_map(|(name, value, min, max, tunable)| {
        Parameter { name: name.into(), value, state_value: value, min, max, tunable }
    });
    let name = select(&["Map", "Map", "Filter", "Interleave", "FlatMap", "ParallelInterleaveV4", "Zip"][..]);
    let counters = (0..40i64, 0..3i64, 0..1_000_000_000i64);
    let node = (name, 0..8, prop::bool::weighted(0.9), counters, number(), prop::collection::vec(parameter, 0..3))
        .prop_map(|(name, node_class, autotune, (num_elements, buffered_elements, time), ratio, parameters)| Node {
            name: name.into(),
            node_class,
            autotune,
            num_elements,
            buffered_elements,
            processing_time: time,
            bytes_produced: 100 * num_elements,
            ratio: ratio.abs(),
            parameters,
            ..Node::default()
        });
    prop::collection::vec((node, any::<Index>()), 1..14).prop_map(|nodes| {
        let mut model = ModelProto { output: 1, ..ModelProto::default() };
        for (index, (node, parent)) in nodes.into_iter().enumerate() {
            let key = index as i64 + 1;
            if index > 0 {
                model.nodes[parent.index(index)].value.inputs.push(key);
            }
            model.nodes.push(NodeEntry { key, value: Node { id: key, ..node } });
        }
        encode(&model)
    })
}

/// A refusal must say what is wrong.
fn answer_or_refuse(bytes: &[u8]) {
    if let Err(error) = exercise(bytes) {
        assert!(!error.message.is_empty(), "{}", error.code);
    }
}

const PLAIN: &[f64] = &[1.0, 2.0, 3.0, 8.0];
const WILD: &[f64] = &[0.0, -1.0, 0.5, 1.0, 4.0, 1e-300, 9.3e18, 1e300];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wild_trees_never_panic(bytes in trees(WILD)) {
        answer_or_refuse(&bytes);
    }

    #[test]
    fn damaged_snapshots_never_panic(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = read("slow_sequential_interleave.pb");
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        answer_or_refuse(&bytes);
    }

    #[test]
    fn noise_is_not_a_snapshot(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(!looks_like_snapshot(&bytes));
    }

    #[test]
    fn written_values_of_a_climb_fit_the_ram_budget(bytes in trees(PLAIN), budget in 0.0..2000.0) {
        let optimum = optimize(&decode(&bytes).unwrap(), &Search::new(Algorithm::Default, 1.0, budget)).unwrap();
        let fits = optimum.total_maximum_buffered_bytes.trunc() <= budget;
        prop_assert!(optimum.settings.iter().all(|setting| setting.written == fits));
    }

    #[test]
    fn following_the_advice_gives_the_gain_it_promised(bytes in trees(PLAIN)) {
        let model = decode(&bytes).unwrap();
        let Ok(before) = analyze(&model, &WhatIf::default()) else { return Ok(()) };
        let (rows, _) = outline(&before, usize::MAX);
        prop_assert_eq!(rows.iter().map(|row| row.copies).sum::<usize>(), model.nodes.len());
        let promised = before.advice.iter().rev().find_map(|item| item.estimated_speedup).unwrap_or(1.0);
        let gain = analyze(&model, &before.advised()).unwrap().elements_per_second() / before.elements_per_second();
        prop_assert!(promised >= 1.0 && (gain / promised - 1.0).abs() < 1e-12, "{gain} against {promised}");
    }
}
