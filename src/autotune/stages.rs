//! TensorFlow's stage timing. Asynchronous nodes cut the tree into stages that run side by side, and the slowest
//! sets the pace.

use super::pipeline::{Class, Node, Pipeline, ROOT, Role, quotient};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    /// Breadth first, so the head leads.
    pub node_ids: Vec<i64>,
    /// Per element of the root.
    #[serde(rename = "timeNs")]
    pub time: f64,
}

/// Indexed by node.
pub struct Timing {
    /// Elements of the node per element of the root.
    pub ratio: Vec<f64>,
    /// Per element of the node, over its parallelism.
    pub own: Vec<f64>,
    /// `own`, plus the time of the synchronous nodes beneath.
    pub total: Vec<f64>,
}

impl Timing {
    /// As TensorFlow has it.
    pub fn new(pipeline: &Pipeline) -> Self {
        Self::build(pipeline, false)
    }

    /// As it happens. A parallel step reads its next input while earlier calls run, where TensorFlow adds the two times.
    /// An interleave opens one reader at a time, so however many threads it gets, it cannot beat its own time.
    pub fn corrected(pipeline: &Pipeline) -> Self {
        Self::build(pipeline, true)
    }

    fn build(pipeline: &Pipeline, is_corrected: bool) -> Self {
        let nodes = &pipeline.nodes;
        let zeros = vec![0.0; nodes.len()];
        let mut timing = Self { ratio: zeros.clone(), own: zeros.clone(), total: zeros };
        timing.ratio[ROOT] = 1.0;
        for (index, node) in nodes.iter().enumerate().skip(1) {
            timing.ratio[index] = timing.ratio[node.parent] * elements_per_output(pipeline, index);
        }
        for (index, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.elements > 0.0) {
            let threads = match node.class {
                _ if !node.is_async => 1.0,
                Class::Interleave if is_corrected => node.recorded_threads,
                _ => pipeline.parallelism(node),
            };
            timing.own[index] = node.total_time / (node.elements + node.buffered_elements) / threads;
            if node.on {
                let (outer, inner) = timing.input_terms(pipeline, node);
                let own = timing.own[index];
                timing.total[index] = if !is_corrected || !node.is_async {
                    own + outer + inner
                } else if node.class == Class::Interleave {
                    own.max(own * threads / pipeline.parallelism(node) + outer + inner)
                } else {
                    // Inputs are read one at a time, and each call holds its place while its own is read.
                    (outer + inner).max(own + (outer + inner) / threads)
                };
            }
        }
        timing
    }

    /// The time that an expander spends in its first input, and the time that a node spends in the rest.
    fn input_terms(&self, pipeline: &Pipeline, node: &Node) -> (f64, f64) {
        let nodes = &pipeline.nodes;
        let (mut outer, mut count, mut sum, mut slowest, mut rate) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for input in node.inputs.clone().filter(|&input| counts(&nodes[input])) {
            let time = self.total[input];
            if node.role != Role::Plain && input == node.inputs.start {
                outer = time * nodes[input].elements / (node.elements + node.buffered_elements);
            } else {
                count += 1.0;
                sum += time;
                slowest = time.max(slowest);
                rate += quotient(1.0, time);
            }
        }
        if node.role != Role::ParallelExpander {
            return (outer, inputs_per_output(pipeline, node) * sum);
        }
        let threads = pipeline.parallelism(node).min(pipeline.divisor(node.cycle_length).unwrap_or(count));
        // In a fixed order, every reader waits its turn behind the slowest.
        let inner = if node.deterministic {
            quotient(slowest, threads)
        } else {
            quotient(1.0, rate * quotient(threads, count).min(1.0))
        };
        (outer, inner)
    }

    pub fn stage_time(&self, head: usize) -> f64 {
        self.total[head] * self.ratio[head]
    }

    /// The head of the slowest stage; the nearest to the root on a tie.
    pub fn slowest(&self, pipeline: &Pipeline) -> usize {
        let mut slowest = ROOT;
        for (index, node) in pipeline.nodes.iter().enumerate() {
            if node.is_async && self.stage_time(index) > self.stage_time(slowest) {
                slowest = index;
            }
        }
        slowest
    }

    pub fn slowest_time(&self, pipeline: &Pipeline) -> f64 {
        self.stage_time(self.slowest(pipeline))
    }

    /// The node where the slowest stage's time goes, found by following the largest term down from its head.
    pub fn culprit(&self, pipeline: &Pipeline) -> usize {
        let nodes = &pipeline.nodes;
        let mut index = self.slowest(pipeline);
        loop {
            let node = &nodes[index];
            let (mut next, mut largest) = (index, self.own[index]);
            let mut consider = |input: usize, term: f64| {
                if term > largest {
                    (next, largest) = (input, term);
                }
            };
            if node.role == Role::Plain {
                for input in node.inputs.clone().filter(|&input| counts(&nodes[input])) {
                    consider(input, inputs_per_output(pipeline, node) * self.total[input]);
                }
            } else {
                let (outer, inner) = self.input_terms(pipeline, node);
                consider(node.inputs.start, outer);
                let readers = node.readers().filter(|&reader| counts(&nodes[reader]));
                if let Some(busiest) = readers.reduce(|a, b| if nodes[b].elements > nodes[a].elements { b } else { a })
                {
                    consider(busiest, inner);
                }
            }
            if next == index {
                return index;
            }
            index = next;
        }
    }

    pub fn stages(&self, pipeline: &Pipeline) -> Vec<Stage> {
        let mut stages = Vec::new();
        let mut stage_of = vec![0; pipeline.nodes.len()];
        for (index, node) in pipeline.nodes.iter().enumerate() {
            if index == ROOT || node.is_async {
                stage_of[index] = stages.len();
                stages.push(Stage { node_ids: Vec::new(), time: self.stage_time(index) });
            } else {
                stage_of[index] = stage_of[node.parent];
            }
            stages[stage_of[index]].node_ids.push(node.id);
        }
        stages
    }
}

/// Whether an input's time adds to its consumer's.
fn counts(input: &Node) -> bool {
    !input.is_async && input.on && input.elements > 0.0
}

/// Elements that a node other than the root supplies for each one that its parent produces.
pub fn elements_per_output(pipeline: &Pipeline, index: usize) -> f64 {
    let node = &pipeline.nodes[index];
    let parent = &pipeline.nodes[node.parent];
    if parent.role != Role::Plain && index == parent.inputs.start && node.elements > 0.0 && parent.elements > 0.0 {
        return node.elements / (parent.elements + parent.buffered_elements);
    }
    let ratio = inputs_per_output(pipeline, parent);
    if ratio > 0.0 { ratio } else { 1.0 }
}

fn inputs_per_output(pipeline: &Pipeline, node: &Node) -> f64 {
    match node.class {
        Class::Unknown => 1.0,
        Class::Ratio => node.ratio,
        Class::Interleave => 1.0 / pipeline.divisor(node.cycle_length).unwrap_or_else(|| guess_cycle(pipeline, node)),
    }
}

/// For an interleave that does not record its cycle length.
fn guess_cycle(pipeline: &Pipeline, node: &Node) -> f64 {
    let readers = match &pipeline.nodes[node.inputs.clone()] {
        inputs @ [first, second, ..] => (inputs.len() - usize::from(first.name != second.name)) as f64,
        _ => 1.0,
    };
    pipeline.divisor(node.parallelism).filter(|_| node.is_async).map_or(readers, |threads| threads.min(readers))
}
