//! A diagnosis in words.

use super::diagnosis::Diagnosis;
use super::parallelism::{is_adjustable, pool_size, thread_limit};
use super::pipeline::{Class, ROOT};
use super::remedy::{Change, WORTHWHILE, enclosing_expanders, lever, plan};
use serde::Serialize;

/// With fewer elements than this, start-up dominates the averages.
const FEW_ELEMENTS: f64 = 100.0;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<i64>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parallelism: Option<f64>,
    /// With this change and the changes of parallelism before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_speedup: Option<f64>,
}

pub fn verdict(diagnosis: &Diagnosis) -> String {
    let rate = figure(diagnosis.elements_per_second());
    let Some(culprit) = diagnosis.culprit else {
        let step = duration(diagnosis.consumer_time);
        let capacity = figure(1e9 / diagnosis.timing.slowest_time(&diagnosis.pipeline));
        return format!(
            "The consumer is the bottleneck: at {step} per element it takes about {rate} elements/s from a pipeline \
             that could deliver {capacity}."
        );
    };
    let (name, time) = (label(diagnosis, culprit), duration(diagnosis.nodes[culprit].self_time));
    let place = match diagnosis.operations.copies(culprit).count() {
        1 => String::new(),
        copies => format!(", in each of {copies} readers,"),
    };
    format!("{name}{place} is the bottleneck: at {time} per element it holds the pipeline to about {rate} elements/s.")
}

/// The most useful first. `cores` is the snapshot's CPU budget.
pub fn advise(diagnosis: &Diagnosis, cores: Option<i64>) -> Vec<Advice> {
    let note = |text: String| Advice { text, ..Advice::default() };
    let mut advice = Vec::new();
    if let Some(culprit) = diagnosis.culprit {
        let changes = plan(diagnosis, culprit);
        for change in &changes {
            advice.push(recommend(diagnosis, change, advice.is_empty()));
        }
        let cpu_period = |cores: i64| diagnosis.work_time / cores as f64;
        match (changes.last(), cores) {
            (None, _) => advice.push(explain_dead_end(diagnosis, culprit)),
            (Some(last), Some(cores)) if cpu_period(cores) > last.period * WORTHWHILE => advice.push(note(format!(
                "These gains need a free core for each thread, or work that waits on I/O. If it is all computation, \
                 the CPU budget of {cores} allows about {} elements/s.",
                figure(1e9 / cpu_period(cores))
            ))),
            _ => {}
        }
    } else {
        advice.push(note("The pipeline keeps up, so tuning it gains nothing. Speed up the training step.".into()));
    }

    // The root's stage runs on the consumer's thread.
    let speedup = (diagnosis.timing.stage_time(ROOT) + diagnosis.consumer_time) / diagnosis.period;
    if speedup >= WORTHWHILE {
        let text = format!(
            "End the pipeline with .prefetch(tf.data.AUTOTUNE). The estimate assumes that its last steps overlap with \
             the consumer; they take turns, which is about {}× slower.",
            figure(speedup)
        );
        advice.insert(if diagnosis.culprit.is_some() { advice.len() } else { 0 }, note(text));
    }
    let elements = diagnosis.pipeline.nodes[ROOT].elements;
    if elements < FEW_ELEMENTS {
        advice.push(note(format!(
            "The element count is only {elements}, so start-up weighs on these times. Take a snapshot after 100 or more."
        )));
    }
    advice
}

fn recommend(diagnosis: &Diagnosis, change: &Change, is_first: bool) -> Advice {
    let pipeline = &diagnosis.pipeline;
    let node = &pipeline.nodes[change.node];
    let (name, threads, now) = (label(diagnosis, change.node), change.threads, pipeline.parallelism(node));
    let action = if node.name.ends_with("Filter") {
        // `filter` has no argument for it.
        let option = if node.is_async {
            "a larger options.autotune.cpu_budget"
        } else {
            "options.experimental_optimization.filter_parallelization = True"
        };
        format!("{option} so that {name} can use {threads} threads")
    } else {
        let state = match node.parallelism {
            Some(parameter) if pipeline.parameters[parameter].tunable => format!("AUTOTUNE chose {now}"),
            Some(_) => format!("now {now}"),
            None => "now sequential".into(),
        };
        let order = if node.class == Class::Interleave && !node.is_async { " and deterministic=False" } else { "" };
        format!("num_parallel_calls={threads}{order} on {name} ({state})")
    };
    let speedup = diagnosis.period / change.period;
    let (verb, scope) = if is_first { ("Set", "") } else { ("Then set", " in all") };
    let gain = if speedup < WORTHWHILE {
        "it pays off with the next change".into()
    } else {
        format!("about {}× as fast{scope}, or {} elements/s", figure(speedup), figure(1e9 / change.period))
    };
    Advice {
        node_id: Some(node.id),
        text: format!("{verb} {action}: {gain}."),
        parallelism: Some(threads),
        estimated_speedup: Some(speedup),
    }
}

/// For a bottleneck that no parallelism within reach relieves.
fn explain_dead_end(diagnosis: &Diagnosis, culprit: usize) -> Advice {
    let pipeline = &diagnosis.pipeline;
    let pool = pool_size(pipeline);
    let index = lever(pipeline, culprit, pool);
    let node = &pipeline.nodes[index];
    let reason = if !is_adjustable(node) {
        if node.name == "Generator" {
            "runs Python on one thread, and no setting speeds it up. Move its work into a parallel map, or write the \
             data to files once and read those with interleave."
        } else if enclosing_expanders(pipeline, index).is_empty() {
            "has no parallelism to set. Give it less to do, or put .cache() after it if its output repeats each epoch."
        } else {
            "reads one input at a time. Replace its flat_map with interleave(..., num_parallel_calls=tf.data.AUTOTUNE), \
             or pass num_parallel_reads to the file dataset."
        }
    } else if pipeline.parallelism(node) < thread_limit(pipeline, node, pool) {
        "gains little from more threads, because other steps are nearly as slow. Look for work to remove, or .cache() it."
    } else if node.class == Class::Interleave {
        "already runs every reader of its cycle at once. Raise cycle_length and num_parallel_calls together."
    } else {
        "already uses every thread of the pool. Make its function cheaper, .cache() its output, or add cores."
    };
    Advice { node_id: Some(node.id), text: format!("{} {reason}", label(diagnosis, index)), ..Advice::default() }
}

/// Copies go by the first one's id, as in the outline.
fn label(diagnosis: &Diagnosis, index: usize) -> String {
    let node = &diagnosis.nodes[diagnosis.operations.first[index]];
    format!("{} #{}", node.name, node.id)
}

/// An estimate, to two significant digits or the nearest whole number.
fn figure(value: f64) -> String {
    let mut decimals = 0;
    let mut scaled = value;
    while scaled < 9.95 && decimals < 6 {
        scaled *= 10.0;
        decimals += 1;
    }
    format!("{value:.decimals$}")
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| nanoseconds >= size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(nanoseconds / size))
}
