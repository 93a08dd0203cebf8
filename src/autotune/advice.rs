//! What to change, in words and in Python.

use super::diagnosis::Diagnosis;
use super::parallelism::{is_adjustable, thread_limit};
use super::phrases::{count, figure, gain, label};
use super::pipeline::{Class, ROOT};
use super::pool::PoolSource;
use super::remedy::{Change, Target, WORTHWHILE, enclosing_expanders, lever};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_pool_size: Option<f64>,
    /// Python to paste after the line that builds `dataset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// With this change and the changes before it, if the work waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_speedup: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_speedup_if_computing: Option<f64>,
}

fn note(text: String) -> Advice {
    Advice { text, ..Advice::default() }
}

/// The changes in order, and then what to know about them.
pub fn advise(diagnosis: &Diagnosis, changes: &[Change]) -> Vec<Advice> {
    let mut advice: Vec<Advice> = (0..changes.len()).map(|position| recommend(diagnosis, changes, position)).collect();
    match (diagnosis.culprit, changes.last()) {
        (None, _) => {
            advice.push(note("The pipeline keeps up, so tuning it gains nothing. Speed up the training step.".into()));
        }
        (Some(culprit), None) => advice.push(explain_dead_end(diagnosis, culprit)),
        (_, Some(last)) => advice.extend(explain_computing(diagnosis, last)),
    }

    // The root's stage runs on the consumer's thread.
    let speedup = (diagnosis.timing.stage_time(ROOT) + diagnosis.consumer_time) / diagnosis.period;
    if speedup >= WORTHWHILE {
        let text = format!(
            "End the pipeline with .prefetch(tf.data.AUTOTUNE). The estimate assumes that its last steps overlap with \
             the consumer; they take turns, which is about {}× slower.",
            figure(speedup)
        );
        let code = Some("dataset = dataset.prefetch(tf.data.AUTOTUNE)".into());
        advice.insert(if diagnosis.culprit.is_some() { advice.len() } else { 0 }, Advice { code, ..note(text) });
    }
    let elements = diagnosis.pipeline.nodes[ROOT].elements;
    if elements < FEW_ELEMENTS {
        advice.push(note(format!(
            "The element count is only {elements}, so start-up weighs on these times. Take a snapshot after 100 or more."
        )));
    }
    let period = changes.last().map_or(diagnosis.period, |last| last.period);
    // Otherwise one thread would do, and the pool's size is of no account.
    if diagnosis.pool.source == PoolSource::Assumed && diagnosis.pool_time > period {
        advice.push(state_assumption(diagnosis));
    }
    advice
}

fn recommend(diagnosis: &Diagnosis, changes: &[Change], position: usize) -> Advice {
    let change = &changes[position];
    let before = changes[..position].last().map_or(diagnosis.period, |previous| previous.period);
    let mut advice = match change.target {
        Target::Node(node) => set_threads(diagnosis, node, change.threads),
        Target::Pool => set_pool(diagnosis, change.threads),
    };
    let speedup = diagnosis.period / change.period;
    let (verb, scope) = if position == 0 { ("Set", "") } else { ("Then set", " in all") };
    let gain = if position + 1 < changes.len() && before < change.period * WORTHWHILE {
        "it pays off with what follows".into()
    } else {
        gain(diagnosis, change.period, &format!("{scope} ({} elements/s)", figure(1e9 / change.period)))
    };
    advice.text = format!("{verb} {}: {gain}.", advice.text);
    advice.estimated_speedup = Some(speedup);
    advice.estimated_speedup_if_computing =
        diagnosis.period_if_computing(change.period).map(|period| diagnosis.period / period);
    advice
}

/// Its text is what to set, for `recommend` to make a sentence of.
fn set_threads(diagnosis: &Diagnosis, index: usize, threads: f64) -> Advice {
    let pipeline = &diagnosis.pipeline;
    let node = &pipeline.nodes[index];
    let (name, now) = (label(diagnosis, index), pipeline.parallelism(node));
    let mut code = None;
    // `filter` has no argument for it.
    let text = if node.name.ends_with("Filter") && node.is_async {
        let option = format!("options.autotune.cpu_budget = {threads}");
        code = Some(with_option(&option));
        format!("{option} so that {name} can use that many threads")
    } else if node.name.ends_with("Filter") {
        let option = "options.experimental_optimization.filter_parallelization = True";
        code = Some(with_option(option));
        format!("{option} so that {name}, if its function is stateless, can use {threads} threads")
    } else {
        let state = match node.parallelism {
            Some(parameter) if pipeline.parameters[parameter].tunable => format!("AUTOTUNE chose {now}"),
            Some(_) => format!("now {now}"),
            None => "now sequential".into(),
        };
        let order = if node.class == Class::Interleave && !node.is_async { " and deterministic=False" } else { "" };
        format!("num_parallel_calls={threads}{order} on {name} ({state})")
    };
    Advice { node_id: Some(node.id), parallelism: Some(threads), code, ..note(text) }
}

/// Its text is what to set, as with `set_threads`.
fn set_pool(diagnosis: &Diagnosis, size: f64) -> Advice {
    let option = format!("options.threading.private_threadpool_size = {size}");
    let text = format!("{option}, since the pool now runs only {} at a time", count(diagnosis.pool.size, "call"));
    Advice { thread_pool_size: Some(size), code: Some(with_option(&option)), ..note(text) }
}

fn with_option(assignment: &str) -> String {
    format!("options = tf.data.Options()\n{assignment}\ndataset = dataset.with_options(options)")
}

/// For a plan that needs more threads than there are cores.
fn explain_computing(diagnosis: &Diagnosis, last: &Change) -> Option<Advice> {
    let period = diagnosis.period_if_computing(last.period).filter(|&period| period >= last.period * WORTHWHILE)?;
    let pool = if last.target == Target::Pool { "leave the pool as it is, and " } else { "" };
    Some(note(format!(
        "A snapshot cannot tell waiting from computing, so watch the CPU load. Computation stops at about {} \
         elements/s, and Python code that holds the GIL gains nothing from threads. In those cases {pool}make the \
         function cheaper, .cache() its output, or add cores.",
        figure(1e9 / period)
    )))
}

fn state_assumption(diagnosis: &Diagnosis) -> Advice {
    let threads = count(diagnosis.pool.size, "thread");
    let basis = if diagnosis.cores.is_some() { ", TensorFlow's default of one for each core" } else { "" };
    note(format!(
        "The snapshot does not show the thread pool, so these figures assume {threads}{basis}. If your program sets \
         private_threadpool_size, give that size."
    ))
}

/// For a bottleneck that no parallelism within reach relieves.
fn explain_dead_end(diagnosis: &Diagnosis, culprit: usize) -> Advice {
    let pipeline = &diagnosis.pipeline;
    let pool = diagnosis.pool.size;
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
    } else if index == culprit && node.class == Class::Interleave {
        "spends its time opening readers, which it does one at a time. Move that work out of its function, into a \
         parallel map before it."
    } else if pipeline.parallelism(node) < thread_limit(pipeline, node, pool) {
        "gains little from more threads, because other steps are nearly as slow. Look for work to remove, or .cache() it."
    } else if node.class == Class::Interleave {
        "already runs every reader of its cycle at once. Raise cycle_length and num_parallel_calls together. If the \
         readers call a function that waits, raise options.threading.private_threadpool_size to match."
    } else {
        "already uses every thread of the pool. Make its function cheaper, .cache() its output, or add cores."
    };
    Advice { node_id: Some(node.id), text: format!("{} {reason}", label(diagnosis, index)), ..Advice::default() }
}
