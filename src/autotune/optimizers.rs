//! TensorFlow's autotuning algorithms, replayed step for step from the stored values.

use super::cost::{processing_times, total_maximum_buffered_bytes};
use super::latency::Latency;
use super::pipeline::{BUFFER_SIZE, PARALLELISM, Pipeline, ROOT, Reading, Role, unknown_choice};
use super::proto::{ALGORITHMS, ModelProto};
use super::stages::Timing;
use crate::base::error::{Error, Result};
use std::str::FromStr;

/// The searches add 1 at a time up to a maximum that may be 2^63, so they need a bound of their own. The unit is
/// about one addition.
pub const WORK_LIMIT: u64 = 100_000_000;

/// The work of evaluating one node, which may take a power and a logarithm.
const NODE_WORK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Default,
    HillClimb,
    GradientDescent,
    MaxParallelism,
    StageBased,
}

impl Algorithm {
    /// In the order of their names in [`ALGORITHMS`].
    pub const ALL: [Self; 5] =
        [Self::Default, Self::HillClimb, Self::GradientDescent, Self::MaxParallelism, Self::StageBased];
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let index = ALGORITHMS.iter().position(|&known| known == name);
        index.map(|index| Self::ALL[index]).ok_or_else(|| unknown_choice("algorithm", name, &ALGORITHMS))
    }
}

#[derive(Clone, Copy)]
pub struct Search {
    pub algorithm: Algorithm,
    /// Cores.
    pub cpu_budget: f64,
    /// Bytes.
    pub ram_budget: f64,
    /// By default as in a running pipeline: the typical gap time for `StageBased`, and 0 for the others.
    pub consumer_time: Option<f64>,
    pub work_limit: u64,
}

impl Search {
    pub fn new(algorithm: Algorithm, cpu_budget: f64, ram_budget: f64) -> Self {
        Self { algorithm, cpu_budget, ram_budget, consumer_time: None, work_limit: WORK_LIMIT }
    }
}

/// Where a search ended, and the model's numbers there.
pub struct Optimum {
    pub settings: Vec<Setting>,
    pub consumer_time: f64,
    pub output_time: f64,
    pub slowest_stage_time: f64,
    pub total_maximum_buffered_bytes: f64,
}

pub struct Setting {
    pub(super) parameter: usize,
    /// `id/parameter`.
    pub key: String,
    pub value: f64,
    /// Whether TensorFlow would apply the value.
    pub written: bool,
}

pub fn optimize(model: &ModelProto, search: &Search) -> Result<Optimum> {
    let pipeline = Pipeline::new(model, Reading::Stored)?;
    let by_stage = search.algorithm == Algorithm::StageBased;
    let consumer_time = search.consumer_time.unwrap_or(if by_stage { target_time(&model.gap_times) } else { 0.0 });
    let tunables = pipeline.tunables(!by_stage);
    let mut run = Run { pipeline, search: *search, consumer_time, work: 0 };
    let applied = match search.algorithm {
        Algorithm::HillClimb => run.climb(&tunables, true),
        Algorithm::Default | Algorithm::MaxParallelism => run.climb(&tunables, false),
        Algorithm::GradientDescent => run.descend(&tunables),
        Algorithm::StageBased => run.relieve_stages(&tunables),
    }?;
    let pipeline = &run.pipeline;
    let settings = tunables.iter().map(|&parameter| Setting {
        parameter,
        key: pipeline.key(parameter),
        value: pipeline.parameters[parameter].value,
        written: applied && !(by_stage && run.is_on_parallel_interleave(parameter)),
    });
    Ok(Optimum {
        settings: settings.collect(),
        consumer_time,
        output_time: Latency::new(pipeline, consumer_time).output[ROOT],
        slowest_stage_time: Timing::new(pipeline).slowest_time(pipeline),
        total_maximum_buffered_bytes: total_maximum_buffered_bytes(pipeline),
    })
}

/// The mean of the latest 100 gaps without those more than two standard deviations above it; 0 if there are fewer.
fn target_time(gaps: &[u64]) -> f64 {
    let Some(gaps) = gaps.last_chunk::<100>() else { return 0.0 };
    let gaps = || gaps.iter().map(|&gap| gap as f64);
    let mean = gaps().sum::<f64>() / 100.0;
    let deviation = (gaps().map(|gap| (gap - mean) * (gap - mean)).sum::<f64>() / 99.0).sqrt();
    let typical = || gaps().filter(|&gap| gap <= mean + 2.0 * deviation);
    typical().sum::<f64>() / typical().count() as f64 * 1000.0
}

/// Each search returns whether TensorFlow would apply its result.
struct Run<'a> {
    pipeline: Pipeline<'a>,
    search: Search,
    consumer_time: f64,
    work: u64,
}

impl Run<'_> {
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work as u64;
        if self.work <= self.search.work_limit {
            return Ok(());
        }
        let problem = "the search had not ended at its work limit: the pipeline has too many tunable parameters, \
                       or one with no practical maximum; a smaller RAM budget ends it sooner";
        Err(Error::value("SEARCH_TOO_LONG", problem))
    }

    fn spend_on_every_node(&mut self, work: usize) -> Result<()> {
        self.spend(work * self.pipeline.nodes.len() + self.pipeline.parameters.len())
    }

    fn exceeds_ram(&self) -> bool {
        total_maximum_buffered_bytes(&self.pipeline) > self.search.ram_budget
    }

    fn is_on_parallel_interleave(&self, parameter: usize) -> bool {
        self.pipeline.nodes[self.pipeline.parameters[parameter].node].role == Role::ParallelExpander
    }

    fn reset(&mut self, parameter: usize) {
        let parameter = &mut self.pipeline.parameters[parameter];
        parameter.value = parameter.min;
    }

    fn climb(&mut self, tunables: &[usize], heed_cpu: bool) -> Result<bool> {
        let cpu_bound = processing_times(&self.pipeline)[ROOT] / self.search.cpu_budget;
        tunables.iter().for_each(|&parameter| self.reset(parameter));
        let mut latency = Latency::new(&self.pipeline, self.consumer_time);
        let mut trial = latency.clone();
        let mut touched = Vec::new();
        while !self.exceeds_ram() {
            self.spend_on_every_node(4)?;
            let output_time = latency.output[ROOT];
            if heed_cpu && output_time < cpu_bound {
                break;
            }
            // A thread is added even if it gains nothing, but a buffer must earn its memory.
            let (mut best, mut best_gain) = (None, -1.0);
            for &index in tunables {
                let parameter = &mut self.pipeline.parameters[index];
                let (node, value, is_buffer) = (parameter.node, parameter.value, parameter.name == BUFFER_SIZE);
                if value >= parameter.max {
                    continue;
                }
                parameter.value += 1.0;
                trial.update(&self.pipeline, node, &mut touched);
                let gain = output_time - trial.output[ROOT];
                trial.restore(&latency, &touched);
                self.pipeline.parameters[index].value = value;
                if gain > best_gain && (!is_buffer || gain > 1.0) {
                    best = Some(index);
                    best_gain = gain;
                }
                self.spend(touched.iter().map(|&node| NODE_WORK + self.pipeline.nodes[node].inputs.len()).sum())?;
            }
            let Some(best) = best else { break };
            self.pipeline.parameters[best].value += 1.0;
            if self.exceeds_ram() {
                self.pipeline.parameters[best].value -= 1.0;
                break;
            }
            latency.update(&self.pipeline, self.pipeline.parameters[best].node, &mut touched);
            trial.restore(&latency, &touched);
            self.spend(NODE_WORK * touched.len())?;
        }
        Ok(total_maximum_buffered_bytes(&self.pipeline).trunc() <= self.search.ram_budget)
    }

    fn descend(&mut self, tunables: &[usize]) -> Result<bool> {
        let live_nodes = self.pipeline.nodes.iter().filter(|node| node.live).count();
        let essential_time = 0.3 * processing_times(&self.pipeline)[ROOT] / live_nodes as f64;
        tunables.iter().for_each(|&parameter| self.reset(parameter));
        let mut working = tunables.to_vec();
        let mut previous = 0.0;
        for _ in 0..1000 {
            let Pipeline { nodes, parameters } = &self.pipeline;
            let essential_threads: f64 = (tunables.iter().map(|&index| &parameters[index]))
                .filter(|parameter| parameter.name == PARALLELISM && nodes[parameter.node].self_time > essential_time)
                .map(|parameter| parameter.value.round())
                .sum();
            if essential_threads > self.search.cpu_budget {
                working.retain(|&index| parameters[index].name == BUFFER_SIZE);
            }
            if working.iter().all(|&index| parameters[index].value >= parameters[index].max) || self.exceeds_ram() {
                break;
            }
            let latency = Latency::new(&self.pipeline, self.consumer_time);
            if (latency.output[ROOT] - previous).abs() < 100.0 {
                break;
            }
            previous = latency.output[ROOT];
            let gradients = latency.gradients(&self.pipeline);
            let steepest = (working.iter().filter(|&&index| parameters[index].value.round() != parameters[index].max))
                .fold(1.0, |steepest, &index| gradients[index].abs().max(steepest));
            for &index in &working {
                let parameter = &mut self.pipeline.parameters[index];
                // Not `clamp`, which panics if a file has min above max.
                let value = parameter.value - 0.1 * gradients[index] / steepest;
                parameter.value = value.max(parameter.min).min(parameter.max);
            }
            self.spend_on_every_node(3 * NODE_WORK)?;
        }
        for &index in tunables {
            let parameter = &mut self.pipeline.parameters[index];
            parameter.value = parameter.value.round();
        }
        Ok(true)
    }

    fn relieve_stages(&mut self, tunables: &[usize]) -> Result<bool> {
        let mut is_tunable = vec![false; self.pipeline.parameters.len()];
        for &index in tunables {
            is_tunable[index] = true;
            if self.pipeline.parameters[index].name == PARALLELISM && !self.is_on_parallel_interleave(index) {
                self.reset(index);
            }
        }
        let mut timing = Timing::new(&self.pipeline);
        loop {
            let head = timing.slowest(&self.pipeline);
            let time = timing.stage_time(head);
            let Some(index) = self.pipeline.nodes[head].parallelism.filter(|&index| is_tunable[index]) else { break };
            let parameter = &mut self.pipeline.parameters[index];
            if time <= self.consumer_time || parameter.value >= parameter.max {
                break;
            }
            parameter.value += 1.0;
            if self.exceeds_ram() {
                return Ok(false);
            }
            timing = Timing::new(&self.pipeline);
            if timing.stage_time(head) >= time {
                self.pipeline.parameters[index].value -= 1.0;
                break;
            }
            self.spend(4 * NODE_WORK)?;
            self.spend_on_every_node(NODE_WORK)?;
        }
        Ok(!self.exceeds_ram())
    }
}
