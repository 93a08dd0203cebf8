//! An analysis at a size that people can read: one row per operation, and only the heaviest if there are many.

use super::analysis::Analysis;
use super::diagnosis::Diagnosis;
use super::parallelism::{is_adjustable, thread_limit};
use super::pipeline::{ROOT, quotient};
use crate::base::order::sorted_indices;
use serde::{Serialize, Serializer};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OutlineRow<'a> {
    /// Of the first copy.
    #[serde(serialize_with = "as_text")]
    pub id: i64,
    pub name: &'a str,
    /// The number of nodes folded into the row.
    #[serde(serialize_with = "as_number")]
    pub copies: usize,
    /// The nearest row towards the consumer, always an earlier one. The first row names itself.
    #[serde(serialize_with = "as_number")]
    pub parent: usize,
    /// Operations left out between this row and `parent`.
    #[serde(serialize_with = "as_number")]
    pub skipped: usize,
    pub is_bottleneck: bool,
    pub elements: f64,
    #[serde(rename = "selfTimeNs")]
    pub self_time: f64,
    pub time_share: f64,
    pub element_bytes: f64,
    pub buffered_bytes: f64,
    /// None for a sequential node.
    pub parallelism: Option<f64>,
    /// None if the node cannot be made parallel.
    pub thread_limit: Option<f64>,
    pub buffer_size: Option<f64>,
}

fn as_text<S: Serializer>(id: &i64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

/// A `usize` would reach JavaScript as a bigint.
fn as_number<S: Serializer>(count: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(*count as u32)
}

/// The `limit` operations with the most work, with the root and the bottleneck; and the number left out.
pub fn outline<'a>(analysis: &Analysis<'a>, limit: usize) -> (Vec<OutlineRow<'a>>, usize) {
    let Diagnosis { pipeline, operations, culprit, nodes: shares, .. } = &analysis.diagnosis;
    let count = pipeline.nodes.len();
    let bottleneck = culprit.map(|culprit| operations.first[culprit]);
    let mut work = vec![0.0; count];
    for (index, node) in shares.iter().enumerate() {
        work[operations.first[index]] += node.work_time;
    }
    let mut kept = vec![false; count];
    let by_work = sorted_indices(count, &|a, b| work[b].total_cmp(&work[a]));
    for &index in by_work.iter().filter(|&&index| operations.first[index] == index).take(limit) {
        kept[index] = true;
    }
    kept[ROOT] = true;
    kept[bottleneck.unwrap_or(ROOT)] = true;

    let pool = analysis.diagnosis.pool.next_size(true);
    let (mut rows, mut left_out) = (Vec::new(), 0);
    // For each operation, the row that its inputs hang from, and how many operations lie between.
    let (mut anchor, mut distance) = (vec![0; count], vec![0; count]);
    for (index, node) in pipeline.nodes.iter().enumerate().filter(|&(index, _)| operations.first[index] == index) {
        let above = operations.first[node.parent];
        let (parent, skipped) = (anchor[above], distance[above]);
        if !kept[index] {
            anchor[index] = parent;
            distance[index] = skipped + 1;
            left_out += 1;
            continue;
        }
        anchor[index] = rows.len();
        let mut row = OutlineRow {
            id: node.id,
            name: node.name,
            parent,
            skipped,
            is_bottleneck: bottleneck == Some(index),
            parallelism: pipeline.divisor(node.parallelism),
            thread_limit: is_adjustable(node).then(|| thread_limit(pipeline, node, pool)),
            buffer_size: pipeline.value(node.buffer_size),
            ..OutlineRow::default()
        };
        let (mut time, mut bytes) = (0.0, 0.0);
        for index in operations.copies(index) {
            let copy = &pipeline.nodes[index];
            row.copies += 1;
            row.elements += copy.elements;
            row.time_share += shares[index].time_share;
            row.buffered_bytes += copy.buffered_bytes;
            time += copy.self_time * copy.elements;
            bytes += copy.element_bytes * copy.elements;
        }
        row.self_time = quotient(time, row.elements);
        row.element_bytes = quotient(bytes, row.elements);
        rows.push(row);
    }
    (rows, left_out)
}
