//! The search for the few changes of parallelism that help most.

use super::diagnosis::Diagnosis;
use super::parallelism::{is_adjustable, pool_size, set_parallelism, thread_limit};
use super::pipeline::{Pipeline, ROOT, Role};
use super::stages::Timing;

const MOST_CHANGES: usize = 3;
/// The least speed-up that is worth a change.
pub const WORTHWHILE: f64 = 1.1;
/// How much slower than the best a plan may be in return for fewer threads.
const SLACK: f64 = 1.05;

/// Nodes above `node` in its stage that it is a reader of, or part of one; the nearest first.
pub fn enclosing_expanders(pipeline: &Pipeline, node: usize) -> Vec<usize> {
    let (mut index, mut expanders) = (node, Vec::new());
    while index != ROOT && !pipeline.nodes[index].is_async {
        let parent = pipeline.nodes[index].parent;
        if pipeline.nodes[parent].role != Role::Plain && index != pipeline.nodes[parent].inputs.start {
            expanders.push(parent);
        }
        index = parent;
    }
    expanders
}

/// The node whose parallelism would relieve `culprit`: an interleave that it reads for, or else itself.
pub fn lever(pipeline: &Pipeline, culprit: usize, pool: f64) -> usize {
    let mut interleaves = enclosing_expanders(pipeline, culprit);
    interleaves.retain(|&index| is_adjustable(&pipeline.nodes[index]));
    *interleaves.iter().find(|&&index| has_room(pipeline, index, pool)).or(interleaves.first()).unwrap_or(&culprit)
}

fn has_room(pipeline: &Pipeline, index: usize, pool: f64) -> bool {
    let node = &pipeline.nodes[index];
    is_adjustable(node) && pipeline.parallelism(node) + 1.0 <= thread_limit(pipeline, node, pool)
}

pub struct Change {
    pub node: usize,
    pub threads: f64,
    /// Between elements, with this change and those before it.
    pub period: f64,
}

/// Gives each bottleneck in turn all the threads it can use, then takes back those that gain next to nothing.
pub fn plan(diagnosis: &Diagnosis, mut culprit: usize) -> Vec<Change> {
    let &Diagnosis { ref pipeline, ref operations, consumer_time, .. } = diagnosis;
    let pool = pool_size(pipeline);
    let period_with = |trial: &mut Pipeline, node: usize, threads: f64| {
        set_parallelism(trial, operations, node, threads);
        Timing::new(trial).slowest_time(trial).max(consumer_time)
    };

    let mut trial = pipeline.clone();
    let mut changes: Vec<Change> = Vec::new();
    let mut best = diagnosis.period;
    let mut worthwhile = 0;
    while changes.len() < MOST_CHANGES && best > consumer_time {
        let node = lever(&trial, culprit, pool);
        if !has_room(&trial, node, pool) {
            break;
        }
        let threads = thread_limit(&trial, &trial.nodes[node], pool);
        set_parallelism(&mut trial, operations, node, threads);
        let timing = Timing::new(&trial);
        let period = timing.slowest_time(&trial).max(consumer_time);
        culprit = timing.culprit(&trial);
        changes.push(Change { node, threads, period });
        // A change that gains nothing yet stays if a later one pays for it, as with two equally slow stages.
        if period * WORTHWHILE <= best {
            best = period;
            worthwhile = changes.len();
        }
    }
    changes.truncate(worthwhile);
    if changes.is_empty() {
        return changes;
    }

    trial = pipeline.clone();
    changes.iter().for_each(|change| set_parallelism(&mut trial, operations, change.node, change.threads));
    for change in &mut changes {
        let mut too_few = pipeline.parallelism(&pipeline.nodes[change.node]).floor();
        while change.threads - too_few > 1.0 {
            let middle = ((too_few + change.threads) / 2.0).floor();
            if period_with(&mut trial, change.node, middle) <= best * SLACK {
                change.threads = middle;
            } else {
                too_few = middle;
            }
        }
        set_parallelism(&mut trial, operations, change.node, change.threads);
    }

    trial = pipeline.clone();
    for change in &mut changes {
        change.period = period_with(&mut trial, change.node, change.threads);
    }
    changes
}
