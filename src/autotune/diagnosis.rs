//! Finds the bottleneck and predicts throughput, from stage timing with its blind spots removed.

use super::operations::Operations;
use super::optimizers::Optimum;
use super::parallelism::{is_adjustable, set_parallelism};
use super::pipeline::{Class, Node, Pipeline, ROOT, Reading, Role, node_error, quotient};
use super::pool::{Pool, cores};
use super::proto::ModelProto;
use super::stages::{Stage, Timing, elements_per_output};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::order::sorted_indices;

/// A parallel interleave reads its cycle, and opens the readers of the next two cycles ahead.
const WORKERS_PER_CALL: f64 = 3.0;

/// Settings to analyse a snapshot with, in place of those that it shows.
#[derive(Default)]
pub struct WhatIf {
    /// Pairs of a node's id and its number of threads.
    pub parallelism: Vec<(i64, f64)>,
    /// A whole number, 1 or more.
    pub pool_size: Option<f64>,
}

pub struct Diagnosis<'a> {
    pub(super) pipeline: Pipeline<'a>,
    pub(super) operations: Operations,
    pub(super) timing: Timing,
    /// None if the consumer is the bottleneck.
    pub(super) culprit: Option<usize>,
    /// Between two elements of the root.
    pub(super) period: f64,
    pub(super) pool: Pool,
    /// The part of `work_time` that is spent on the pool's threads.
    pub(super) pool_time: f64,
    pub(super) cores: Option<f64>,
    /// The consumer's mean time per element.
    pub consumer_time: f64,
    /// The time of all threads together, per element of the root.
    pub work_time: f64,
    /// Breadth first from the root.
    pub nodes: Vec<NodeShare<'a>>,
}

pub struct NodeShare<'a> {
    pub id: i64,
    pub name: &'a str,
    /// Per element of this node, on one thread.
    pub self_time: f64,
    /// Per element of the root, on one thread.
    pub work_time: f64,
    /// `work_time` if the node runs on the pool, or else 0.
    pub pool_time: f64,
    /// `work_time` over the threads that share it, as a fraction of the sum of that over all nodes.
    pub time_share: f64,
    pub parallelism: f64,
}

impl Diagnosis<'_> {
    /// The id of the node that sets the pace, or None if the consumer does.
    pub fn bottleneck(&self) -> Option<i64> {
        self.culprit.map(|index| self.nodes[index].id)
    }

    pub fn elements_per_second(&self) -> f64 {
        1e9 / self.period
    }

    /// No stage is quicker than its own calls would be with the whole pool to themselves.
    pub fn stages(&self) -> Vec<Stage> {
        let nodes = &self.pipeline.nodes;
        let is_head = |index: usize| index == ROOT || nodes[index].is_async;
        let mut pool_times: Vec<f64> = self.nodes.iter().map(|node| node.pool_time).collect();
        for index in (0..nodes.len()).rev().filter(|&index| !is_head(index)) {
            pool_times[nodes[index].parent] += pool_times[index];
        }
        let mut stages = self.timing.stages(&self.pipeline);
        for (stage, head) in stages.iter_mut().zip((0..nodes.len()).filter(|&index| is_head(index))) {
            stage.time = stage.time.max(pool_times[head] / self.pool.size);
        }
        stages
    }

    /// The least time between elements that the pool allows.
    pub(super) fn pool_period(&self) -> f64 {
        self.pool_time / self.pool.size
    }

    /// The time between elements for a consumer that is always ready.
    pub(super) fn supply_period(&self) -> f64 {
        self.timing.slowest_time(&self.pipeline).max(self.pool_period())
    }

    /// What a change that reaches `period` by waiting side by side would reach if all the work were computation. Where
    /// more threads are busy than there are cores, their times include turns at a core, and the present pace stands.
    pub(super) fn period_if_computing(&self, period: f64) -> Option<f64> {
        Some(period.max(self.period.min(self.work_time / self.cores?)))
    }
}

pub fn diagnose<'a>(model: &'a ModelProto, what_if: &WhatIf) -> Result<Diagnosis<'a>> {
    let mut pipeline = as_it_ran(model)?;
    let operations = Operations::new(&pipeline);
    let pool = Pool::new(model, &pipeline, what_if.pool_size);
    pool.grow_autotuned(&mut pipeline, pool.size);
    suppose(&mut pipeline, &operations, &what_if.parallelism)?;

    let timing = Timing::corrected(&pipeline);
    let slowest = timing.slowest_time(&pipeline);
    let nodes = shares(&pipeline, &timing, &pool);
    let work_time: f64 = nodes.iter().map(|node| node.work_time).sum();
    let overflows = |index| !(timing.stage_time(index) + nodes[index].time_share).is_finite();
    if !work_time.is_finite() || (0..nodes.len()).any(overflows) {
        return Err(Error::value("TIME_OVERFLOW", "the nodes' ratios multiply to a time that is too large to hold"));
    }
    if !(1e9 / slowest).is_finite() {
        let problem = "the snapshot has no timings; take it after the iterator has produced 100 elements or more";
        return Err(Error::value("NO_TIMINGS", problem));
    }
    let consumer_time = mean_gap(model);
    let pool_time = time_on_pool(&nodes);
    let period = slowest.max(pool_time / pool.size);
    let culprit = if period < consumer_time {
        None
    } else if period > slowest {
        Some(heaviest_on_pool(&nodes, &operations))
    } else {
        Some(timing.culprit(&pipeline))
    };
    Ok(Diagnosis {
        culprit,
        period: period.max(consumer_time),
        pipeline,
        operations,
        timing,
        pool,
        pool_time,
        cores: cores(model),
        consumer_time,
        work_time,
        nodes,
    })
}

/// Elements per second once TensorFlow has applied what an optimiser found for this model.
pub fn predict_rate(model: &ModelProto, optimum: &Optimum, pool_size: Option<f64>) -> Result<f64> {
    let mut pipeline = as_it_ran(model)?;
    for setting in optimum.settings.iter().filter(|setting| setting.written) {
        pipeline.parameters[setting.parameter].value = setting.value;
    }
    let pool = Pool::new(model, &pipeline, pool_size);
    let timing = Timing::corrected(&pipeline);
    let nodes = shares(&pipeline, &timing, &pool);
    let pool_time = time_on_pool(&nodes);
    Ok(1e9 / timing.slowest_time(&pipeline).max(pool_time / pool.size).max(mean_gap(model)))
}

/// The busiest copy of the operation that takes most of the pool's time.
fn heaviest_on_pool(nodes: &[NodeShare], operations: &Operations) -> usize {
    let mut totals = vec![0.0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        totals[operations.first[index]] += node.pool_time;
    }
    let weight = |index: usize| (totals[operations.first[index]], nodes[index].pool_time);
    (0..nodes.len()).fold(ROOT, |heaviest, index| if weight(index) > weight(heaviest) { index } else { heaviest })
}

/// TensorFlow leaves the first readers of a parallel interleave switched off although they run, and takes a node of
/// unknown class for one in, one out although its counters say otherwise.
fn as_it_ran(model: &ModelProto) -> Result<Pipeline<'_>> {
    let mut pipeline = Pipeline::new(model, Reading::InForce)?;
    for node in &mut pipeline.nodes {
        node.on = true;
        node.live = true;
        if node.class == Class::Unknown {
            node.class = Class::Ratio;
        }
    }
    discount_queueing(&mut pipeline, model);
    Ok(pipeline)
}

/// An interleave with more calls than the pool has threads queues there to open each reader, and counts the wait as its
/// own time. That is no work, and it ends with a larger pool. Time beyond what queueing can explain is real.
fn discount_queueing(pipeline: &mut Pipeline, model: &ModelProto) {
    let pool = Pool::new(model, pipeline, None);
    let queues = |node: &Node| node.role == Role::ParallelExpander && node.recorded_threads > pool.size;
    if !pipeline.nodes.iter().any(queues) {
        return;
    }
    let timing = Timing::corrected(pipeline);
    let longest_wait = WORKERS_PER_CALL * time_on_pool(&shares(pipeline, &timing, &pool)) / pool.size;
    for (index, node) in pipeline.nodes.iter_mut().enumerate() {
        if queues(node) && timing.own[index] * timing.ratio[index] <= longest_wait {
            node.total_time = 0.0;
        }
    }
}

fn time_on_pool(nodes: &[NodeShare]) -> f64 {
    nodes.iter().map(|node| node.pool_time).sum()
}

fn suppose(pipeline: &mut Pipeline, operations: &Operations, parallelism: &[(i64, f64)]) -> Result<()> {
    let searched = if parallelism.is_empty() { 0 } else { pipeline.nodes.len() };
    let by_id = sorted_indices(searched, &|a, b| pipeline.nodes[a].id.cmp(&pipeline.nodes[b].id));
    let mut chosen = vec![0.0; searched];
    for &(id, threads) in parallelism {
        let Ok(position) = by_id.binary_search_by_key(&id, |&index| pipeline.nodes[index].id) else {
            let message = format!("parallelism: the pipeline has no node {id}");
            return Err(Error::new(ErrorKind::Key, "UNKNOWN_NODE", message));
        };
        let node = &pipeline.nodes[by_id[position]];
        if !is_adjustable(node) {
            let problem = format!("is a {}, which has no parallelism; expected a map or an interleave", node.name);
            return Err(node_error("INVALID_PARALLELISM", id, &problem));
        }
        if threads < 1.0 || threads.fract() != 0.0 {
            let problem = format!("cannot have parallelism {threads}; expected a whole number, 1 or more");
            return Err(node_error("INVALID_PARALLELISM", id, &problem));
        }
        chosen[operations.first[by_id[position]]] = threads;
    }
    for (index, &threads) in chosen.iter().enumerate().filter(|&(_, &threads)| threads > 0.0) {
        set_parallelism(pipeline, operations, index, threads);
    }
    Ok(())
}

fn mean_gap(model: &ModelProto) -> f64 {
    let total = model.gap_times.iter().fold(0.0, |total, &gap| total + gap as f64);
    quotient(total, model.gap_times.len() as f64) * 1000.0
}

/// An interleave's output is divided among its readers by what each has produced. Stage timing gives each one
/// 1/cycle_length, which does not add up to 1 when readers are opened early or have yet to start.
fn shares<'a>(pipeline: &Pipeline<'a>, timing: &Timing, pool: &Pool) -> Vec<NodeShare<'a>> {
    let nodes = &pipeline.nodes;
    // Elements per element of the root, and the threads of enclosing interleaves that share them.
    let (mut flow, mut threads) = (vec![0.0; nodes.len()], vec![1.0; nodes.len()]);
    flow[ROOT] = 1.0;
    let mut shares = Vec::with_capacity(nodes.len());
    let mut total = 0.0;
    for (index, node) in nodes.iter().enumerate() {
        let parallelism = pipeline.parallelism(node);
        let read: f64 = nodes[node.readers()].iter().map(|reader| reader.elements).sum();
        for input in node.inputs.clone() {
            let is_reader = node.class == Class::Interleave && input != node.inputs.start;
            let per_output =
                if is_reader { quotient(nodes[input].elements, read) } else { elements_per_output(pipeline, input) };
            flow[input] = flow[index] * per_output;
            threads[input] = threads[index];
            if is_reader && node.role == Role::ParallelExpander {
                threads[input] *= parallelism.min(pipeline.divisor(node.cycle_length).unwrap_or(parallelism));
            }
        }
        let work_time = quotient(node.total_time, node.elements + node.buffered_elements) * flow[index];
        let pool_time = if pool.runs(pipeline, node) { work_time } else { 0.0 };
        let time_share = (timing.own[index] * flow[index] / threads[index]).max(pool_time / pool.size);
        total += time_share;
        shares.push(NodeShare {
            id: node.id,
            name: node.name,
            self_time: node.self_time,
            work_time,
            pool_time,
            time_share,
            parallelism,
        });
    }
    shares.iter_mut().for_each(|share| share.time_share = quotient(share.time_share, total));
    shares
}
