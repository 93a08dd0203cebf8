#![no_main]

use libfuzzer_sys::fuzz_target;
use tensorpane::graph::Graph;

fuzz_target!(|data: &[u8]| {
    for form in ["graph_def", "meta_graph", "run_metadata", "keras"] {
        for with_plumbing in [false, true] {
            let Ok(graph) = Graph::read(form, data.to_vec(), with_plumbing) else { continue };
            let root = graph.scope(0).expect("the root is a scope");
            assert_eq!(root.children.iter().map(|child| child.size).sum::<u32>(), graph.outline().shown);
            graph.search("a", 5);
            for id in 1..8 {
                graph.scope(id);
                assert_eq!(graph.details(id).is_some(), graph.trace(id).contains(&(id as u32)));
            }
        }
    }
});
