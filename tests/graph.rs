//! Graphs that the real tools wrote, against what those say of their models; and graphs that no tool should write.

mod support;

use serde_json::Value;
use std::collections::BTreeSet;
use support::field;
use tensorpane::batch::Kind;
use tensorpane::formats::events::Events;
use tensorpane::formats::events::value::media_sample;
use tensorpane::formats::reader::Reader;
use tensorpane::graph::{Graph, Summary};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/graphs");

fn expected(run: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FIXTURES}/{run}.json")).unwrap()).unwrap()
}

/// The run's last graph: its form, and the bytes at the place that the reader gives.
fn logged(run: &str, events: Events) -> (&'static str, Vec<u8>) {
    let path = std::fs::read_dir(format!("{FIXTURES}/logs/{run}")).unwrap().next().unwrap().unwrap().path();
    let file = std::fs::read(path).unwrap();
    let mut reader = Reader::new(Box::new(events), 0);
    reader.feed(&file);
    reader.advance(true);
    let graph = reader.out.graphs.last().unwrap();
    let bytes = file[graph.place.offset as usize..][..graph.place.length as usize].to_vec();
    (graph.form, media_sample(bytes, graph.place, Kind::Other, 0).unwrap())
}

fn open(run: &str, with_plumbing: bool) -> Graph {
    let (form, bytes) = logged(run, Events::new(u64::MAX, true));
    assert_eq!((form, bytes.clone()), logged(run, Events::without_fast_path()));
    Graph::read(form, bytes, with_plumbing).unwrap()
}

fn find(graph: &Graph, label: &str) -> Summary {
    graph.search(label, 1).0.pop().filter(|item| item.label == label).unwrap_or_else(|| panic!("no {label}"))
}

/// As "from > to: label".
fn links(graph: &Graph, scope: u32) -> BTreeSet<String> {
    let scope = graph.scope(scope as usize).unwrap();
    let label = |id| &scope.children.iter().chain(&scope.outside).find(|item| item.id == id).unwrap().label;
    scope.links.iter().map(|link| format!("{} > {}: {}", label(link.from), label(link.to), link.label)).collect()
}

fn set(items: &[&str]) -> BTreeSet<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn traced(graph: &Graph, label: &str) -> BTreeSet<String> {
    let ids = graph.trace(find(graph, label).id as usize);
    ids.into_iter().map(|id| graph.details(id as usize).unwrap().item.label).collect()
}

#[test]
fn an_lstm_is_one_operation_with_three_outputs() {
    let graph = open("lstm", false);
    let lstms: Vec<_> = graph.search("aten::lstm", 9).0;
    assert_eq!(lstms.len(), 1);
    assert_eq!(graph.details(lstms[0].id as usize).unwrap().shapes, ["2×5×6", "1×2×6", "1×2×6"]);
    let links = links(&graph, find(&graph, "Tagger").id);
    assert!(set(&["encoder > words: 2×5×6", "encoder > sentence: 1×2×6"]).is_subset(&links), "{links:?}");
}

#[test]
fn pytorch_opens_on_the_models_modules_with_their_shapes() {
    let graph = open("torch", false);
    let outline = graph.outline();
    assert_eq!(outline.faults, [""; 0]);
    assert_eq!(outline.open, [find(&graph, "Net").id]);
    let scope = graph.scope(outline.open[0] as usize).unwrap();
    let modules: Vec<_> = scope.children.iter().filter(|item| item.is_scope).collect();
    let expected = expected("torch");
    assert_eq!(modules.len(), expected.as_object().unwrap().len());
    for module in modules {
        let facts = &expected[&module.label];
        assert_eq!(module.class, facts["class"]);
        let shape: Vec<String> = facts["shape"].as_array().unwrap().iter().map(Value::to_string).collect();
        let leaving: Vec<_> =
            scope.links.iter().filter(|link| link.from == module.id).map(|link| &link.label).collect();
        assert_eq!(leaving, [&shape.join("×")], "{}", module.label);
    }
}

#[test]
fn a_residual_connection_is_an_edge_past_the_layers() {
    let graph = open("torch", false);
    let block = links(&graph, find(&graph, "0").id);
    let ends = ["stem > conv", "conv > norm", "norm > add", "stem > add", "add > relu", "relu > 1"];
    assert_eq!(block, ends.iter().map(|ends| format!("{ends}: 2×8×15×15")).collect());
}

#[test]
fn a_trace_has_what_an_item_depends_on_and_nothing_else() {
    let found = traced(&open("torch", false), "classes");
    assert!(found.is_superset(&set(&["image", "stem", "blocks", "pool", "view", "classes"])));
    assert!(!found.contains("boxes"));
}

#[test]
fn keras_has_its_layers_with_a_node_for_each_call() {
    for run in ["keras2", "keras3"] {
        let graph = open(&format!("{run}/train"), false);
        assert_eq!(graph.outline().faults, [""; 0]);
        for (name, class) in expected(run).as_object().unwrap() {
            assert_eq!(find(&graph, name).class, *class, "{run}");
        }
        let ends = |scope| links(&graph, scope).iter().map(|link| link.split(':').next().unwrap().into()).collect();
        let top: BTreeSet<String> = ends(0);
        assert_eq!(top, set(&["left > tower", "right > tower (2)", "tower > gap", "tower (2) > gap", "gap > score"]));
        assert_eq!(ends(find(&graph, "tower").id), set(&["left > wide", "wide > slim", "slim > gap"]), "{run}");
        assert!(links(&graph, 0).contains("left > tower: ?×4"));
        let attributes = graph.details(find(&graph, "score").id as usize).unwrap().attributes;
        assert!(attributes.contains(&("activation".into(), "sigmoid".into())));
    }
}

#[test]
fn a_function_passes_on_only_the_result_that_is_used() {
    let graph = open("traced", false);
    assert_eq!(graph.outline().faults, [""; 0]);
    let found = traced(&graph, "Exp");
    assert!(found.is_superset(&set(&["x", "cosine", "then_branch"])));
    assert!(!found.contains("sine") && !found.contains("Square"));
}

#[test]
fn tensorflow_1_folds_its_variables_initialisers_and_saver_and_may_loop() {
    let graph = open("tf1", false);
    let outline = graph.outline();
    assert_eq!(outline.faults, [""; 0]);
    assert_eq!(outline.shown + outline.folded, expected("tf1")["nodes"]);
    assert_eq!(links(&graph, 0), set(&["x > dense: ?×4", "dense > sum: ?×5", "sum > loop: scalar"]));
    assert_eq!(find(&graph, "dense").size, 2);
    let inputs = graph.details(find(&graph, "product").id as usize).unwrap().inputs;
    assert_eq!(inputs.iter().map(|input| input.shape.as_deref()).collect::<Vec<_>>(), [Some("?×4"), Some("4×5")]);
    assert_eq!(open("tf1", true).outline().shown, expected("tf1")["nodes"]);
}

fn node(number: u8, name: &str, op: &str, inputs: &[&str]) -> Vec<u8> {
    let inputs: Vec<u8> = inputs.iter().flat_map(|input| field(3, &[input.as_bytes()])).collect();
    field(number, &[&field(1, &[name.as_bytes()]), &field(2, &[op.as_bytes()]), &inputs])
}

fn made(nodes: &[(&str, &str, &[&str])]) -> Graph {
    let bytes = nodes.iter().flat_map(|(name, op, inputs)| node(1, name, op, inputs)).collect();
    Graph::read("graph_def", bytes, false).unwrap()
}

fn refusal(form: &str, bytes: Vec<u8>) -> String {
    Graph::read(form, bytes, false).err().unwrap().message
}

#[test]
fn faults_are_said_and_the_rest_is_drawn() {
    let cyclic = made(&[("a", "Relu", &["c"]), ("b", "Identity", &["a"]), ("c", "Tanh", &["b:0"])]);
    assert_eq!(cyclic.outline().faults, ["The graph has a cycle: \"a\" depends on itself."]);
    assert_eq!(links(&cyclic, 0), set(&["a > c: ", "c > a: "]));
    let broken = made(&[("a", "Relu", &["gone", "lost"]), ("a", "Tanh", &[])]);
    let faults = broken.outline().faults.join(" ");
    assert!(faults.contains("Several nodes are called \"a\"") && faults.contains("input \"gone\", nor 1 more"));
    assert_eq!(made(&[("a", "Identity", &["a"]), ("b", "Const", &[])]).outline().shown, 2);
}

#[test]
fn a_generator_stays_though_no_input_feeds_it() {
    let graph = made(&[
        ("real", "Placeholder", &[]),
        ("noise", "RandomStandardNormal", &[]),
        ("judge", "Sub", &["real", "noise"]),
        ("first_weights", "RandomUniform", &[]),
    ]);
    assert_eq!(links(&graph, 0), set(&["real > judge: ", "noise > judge: "]));
    assert_eq!(graph.outline().folded, 1);
}

#[test]
fn a_long_flat_graph_is_cut_into_ranges_that_keep_every_node_in_order() {
    let link = |i: usize| match i {
        0 => node(1, "n0", "Relu", &[]),
        _ => node(1, &format!("n{i}"), "Relu", &[&format!("n{}", i - 1)]),
    };
    let graph = Graph::read("graph_def", (0..20_000).rev().flat_map(link).collect(), false).unwrap();
    let (mut labels, mut waiting) = (Vec::new(), vec![(0, String::new())]);
    while labels.len() < 200 {
        let (id, label) = waiting.pop().unwrap();
        let Some(scope) = graph.scope(id) else {
            labels.push(label);
            continue;
        };
        assert!(scope.children.len() <= 60);
        waiting.extend(scope.children.into_iter().rev().map(|item| (item.id as usize, item.label)));
    }
    assert_eq!(labels, (0..200).map(|i| format!("n{i}")).collect::<Vec<_>>());
    assert_eq!(graph.scope(0).unwrap().children.iter().map(|item| item.size).sum::<u32>(), 20_000);
    assert_eq!(graph.search("n1999", 3).1, 11);
}

#[test]
fn damaged_and_oversized_graphs_are_refused() {
    let (form, bytes) = logged("torch", Events::without_fast_path());
    assert!(refusal(form, bytes[..bytes.len() / 2].to_vec()).starts_with("the graph is damaged: "));
    assert!(refusal("keras", b"{\"class_name\": ".to_vec()).starts_with("the graph is damaged: "));
    assert!(refusal("keras", b"[".repeat(100_000)).starts_with("the graph is damaged: "));
    assert!(refusal("graph_def", Vec::new()).ends_with("it has no nodes"));
    assert!(refusal("graph_def", [0x0a, 0].repeat(300_000)).contains("over 250,000 nodes"));
    assert!(refusal("graph_def", vec![0; 65 << 20]).ends_with("over 64 MiB"));
}

#[test]
fn functions_cannot_multiply_without_end() {
    let function = |name: &str, calls: &str| {
        let signature = field(1, &[&field(1, &[name.as_bytes()])]);
        field(1, &[&signature, &node(3, "a", calls, &[]), &node(3, "b", calls, &[])])
    };
    let with_library = |library: Vec<u8>| [node(1, "top", "f0", &[]), field(2, &[&library])].concat();
    let doubling = (0..30).flat_map(|i| function(&format!("f{i}"), &format!("f{}", i + 1))).collect();
    assert!(refusal("graph_def", with_library(doubling)).starts_with("the graph is too large to show"));
    assert_eq!(Graph::read("graph_def", with_library(function("f0", "f0")), false).unwrap().outline().shown, 2);
}
