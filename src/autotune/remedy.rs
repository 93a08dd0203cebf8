//! The search for the few changes of parallelism, and of the pool, that help most.

use super::diagnosis::Diagnosis;
use super::parallelism::{is_adjustable, set_parallelism, thread_limit};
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

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Node(usize),
    Pool,
}

pub struct Change {
    pub target: Target,
    pub threads: f64,
    /// Between elements, with this change and those before it.
    pub period: f64,
}

/// Whether the pool sets the pace, or nearly.
pub fn is_pool_full(diagnosis: &Diagnosis) -> bool {
    diagnosis.pool_period() * WORTHWHILE > diagnosis.period
}

/// The changes to make, in order. A larger pool comes last, since it helps only work that waits.
pub fn plan(diagnosis: &Diagnosis) -> Vec<Change> {
    if diagnosis.culprit.is_none() {
        return Vec::new();
    }
    let size = diagnosis.pool.size;
    let larger = diagnosis.pool.next_size(is_pool_full(diagnosis));
    let (changes, period) = plan_for_pool(diagnosis, size);
    if larger == size {
        return changes;
    }
    let (mut more_changes, shorter) = plan_for_pool(diagnosis, larger);
    if shorter * WORTHWHILE > period {
        return changes;
    }
    // A step with threads of its own needs no larger pool for them.
    if more_changes.last().is_none_or(|last| last.period > shorter) {
        more_changes.push(Change { target: Target::Pool, threads: larger, period: shorter });
    }
    more_changes
}

/// Gives each bottleneck in turn all the threads it can use in a pool of this size, then takes back those that gain
/// next to nothing. Returns the changes, with their periods on the present pool, and the period on this one.
fn plan_for_pool(diagnosis: &Diagnosis, pool: f64) -> (Vec<Change>, f64) {
    let Diagnosis { pipeline, operations, .. } = diagnosis;
    let floor = |pool: f64| diagnosis.consumer_time.max(diagnosis.pool_time / pool);
    let period_of = |trial: &Pipeline, pool: f64| Timing::corrected(trial).slowest_time(trial).max(floor(pool));
    let mut start = pipeline.clone();
    diagnosis.pool.grow_autotuned(&mut start, pool);

    let mut trial = start.clone();
    let mut settings: Vec<(usize, f64)> = Vec::new();
    let mut best = period_of(&trial, pool);
    let mut worthwhile = 0;
    while settings.len() < MOST_CHANGES && best > floor(pool) {
        let node = lever(&trial, Timing::corrected(&trial).culprit(&trial), pool);
        if !has_room(&trial, node, pool) {
            break;
        }
        let threads = thread_limit(&trial, &trial.nodes[node], pool);
        set_parallelism(&mut trial, operations, node, threads);
        settings.push((node, threads));
        // A change that gains nothing yet stays if a later one pays for it, as with two equally slow stages.
        let period = period_of(&trial, pool);
        if period * WORTHWHILE <= best {
            best = period;
            worthwhile = settings.len();
        }
    }
    settings.truncate(worthwhile);
    if settings.is_empty() {
        return (Vec::new(), best);
    }

    trial = start;
    settings.iter().for_each(|&(node, threads)| set_parallelism(&mut trial, operations, node, threads));
    for (node, threads) in &mut settings {
        let most = *threads;
        let mut too_few = pipeline.parallelism(&pipeline.nodes[*node]).floor();
        while *threads - too_few > 1.0 {
            let middle = ((too_few + *threads) / 2.0).floor();
            set_parallelism(&mut trial, operations, *node, middle);
            if period_of(&trial, pool) <= best * SLACK {
                *threads = middle;
            } else {
                too_few = middle;
            }
        }
        if *threads * WORTHWHILE > most {
            *threads = most;
        }
        set_parallelism(&mut trial, operations, *node, *threads);
    }
    let reached = period_of(&trial, pool);

    trial = pipeline.clone();
    let changes = settings.into_iter().map(|(node, threads)| {
        set_parallelism(&mut trial, operations, node, threads);
        Change { target: Target::Node(node), threads, period: period_of(&trial, diagnosis.pool.size) }
    });
    (changes.collect(), reached)
}
