//! Notes where in an event file the graphs of models lie. They are read only when one is shown.

use super::proto::{Event, Value};
use super::value::AS_THEY_ARE;
use crate::base::crc32c::CRC;
use crate::base::limits::GRAPHS_PER_READ;
use crate::batch::{GraphPlace, Output, Place};
use prost::bytes::Bytes;

/// TensorBoard's name for the graph that has no tag.
pub const RUN_GRAPH: &str = "__run_graph__";

/// Bytes that were decoded, and their offset in the file. What was decoded from them shares their buffer.
pub struct Source<'a> {
    pub bytes: &'a Bytes,
    pub offset: u64,
}

fn note(tag: &str, form: &'static str, graph: &Bytes, source: &Source, out: &mut Output) {
    if graph.is_empty() {
        return;
    }
    let offset = source.offset + (graph.as_ptr().addr() - source.bytes.as_ptr().addr()) as u64;
    let place = Place { offset, length: graph.len() as u32, checksum: CRC.masked(graph), index: AS_THEY_ARE };
    let noted = GraphPlace { tag: tag.into(), form, place };
    // Past the limit, the latest is still kept.
    out.graphs.truncate(GRAPHS_PER_READ - 1);
    out.graphs.push(noted);
}

pub fn note_in_event(event: &Event, source: &Source, out: &mut Output) {
    note(RUN_GRAPH, "meta_graph", &event.meta_graph_def, source, out);
    note(RUN_GRAPH, "graph_def", &event.graph_def, source, out);
}

pub fn note_in_value(value: &Value, tag: &str, plugin: &str, source: &Source, out: &mut Output) {
    let form = match plugin {
        "graph_keras_model" => "keras",
        "graph_run_metadata_graph" => "run_metadata",
        _ => return,
    };
    if let Some(graph) = value.tensor.as_ref().and_then(|tensor| tensor.strings.first()) {
        note(tag, form, graph, source, out);
    }
}
