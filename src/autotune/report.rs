//! Results in the shapes of the JavaScript API, which www/lib/pipeline/types.ts declares.

use super::advice::Advice;
use super::analysis::Analysis;
use super::diagnosis::predict_rate;
use super::evaluation::{NodeEvaluation, evaluate};
use super::optimizers::{Search, optimize};
use super::outline::{OutlineRow, outline};
use super::pipeline::{Pipeline, Reading};
use super::pool::Pool;
use super::proto::ModelProto;
use super::remedy::is_pool_full;
use super::stages::Stage;
use crate::base::error::Result;
use serde::{Serialize, Serializer};

/// Written as a map, in this order.
struct Keyed<T>(Vec<(String, T)>);

impl<T: Serialize> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EvaluationReport {
    values: Reading,
    consumer_time_ns: f64,
    output_time_ns: f64,
    total_processing_time_ns: f64,
    total_buffered_bytes: f64,
    total_maximum_buffered_bytes: f64,
    nodes: Keyed<NodeTimes>,
    stages: Vec<RootedStage>,
    gradients: Keyed<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeTimes {
    self_processing_time_ns: f64,
    maximum_buffered_bytes: f64,
    pipeline_ratio: f64,
    timing_self_ns: f64,
    timing_total_ns: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_time_ns: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_time_ns: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_processing_time_ns: Option<f64>,
}

impl NodeTimes {
    fn new(node: &NodeEvaluation) -> Self {
        let live = node.live.as_ref();
        Self {
            self_processing_time_ns: node.self_processing_time,
            maximum_buffered_bytes: node.maximum_buffered_bytes,
            pipeline_ratio: node.pipeline_ratio,
            timing_self_ns: node.timing_self,
            timing_total_ns: node.timing_total,
            input_time_ns: live.map(|live| live.input_time),
            output_time_ns: live.map(|live| live.output_time),
            total_processing_time_ns: live.map(|live| live.total_processing_time),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RootedStage {
    root: i64,
    time_ns: f64,
    nodes: Vec<i64>,
}

impl EvaluationReport {
    pub fn new(model: &ModelProto, reading: Reading, consumer_time: f64) -> Result<Self> {
        let evaluation = evaluate(&Pipeline::new(model, reading)?, consumer_time);
        let rooted = |stage: Stage| RootedStage { root: stage.node_ids[0], time_ns: stage.time, nodes: stage.node_ids };
        Ok(Self {
            values: reading,
            consumer_time_ns: consumer_time,
            output_time_ns: evaluation.output_time,
            total_processing_time_ns: evaluation.total_processing_time,
            total_buffered_bytes: evaluation.total_buffered_bytes,
            total_maximum_buffered_bytes: evaluation.total_maximum_buffered_bytes,
            nodes: Keyed(evaluation.nodes.iter().map(|node| (node.id.to_string(), NodeTimes::new(node))).collect()),
            stages: evaluation.stages.into_iter().map(rooted).collect(),
            gradients: Keyed(evaluation.gradients),
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OptimizationReport {
    values: Keyed<f64>,
    written: Vec<String>,
    consumer_time_ns: f64,
    output_time_ns: f64,
    slowest_stage_ns: f64,
    total_maximum_buffered_bytes: f64,
    elements_per_second: f64,
}

impl OptimizationReport {
    pub fn new(model: &ModelProto, search: &Search, pool_size: Option<f64>) -> Result<Self> {
        let optimum = optimize(model, search)?;
        let settings = || optimum.settings.iter();
        Ok(Self {
            values: Keyed(settings().map(|setting| (setting.key.clone(), setting.value)).collect()),
            written: settings().filter(|setting| setting.written).map(|setting| setting.key.clone()).collect(),
            consumer_time_ns: optimum.consumer_time,
            output_time_ns: optimum.output_time,
            slowest_stage_ns: optimum.slowest_stage_time,
            total_maximum_buffered_bytes: optimum.total_maximum_buffered_bytes,
            elements_per_second: predict_rate(model, &optimum, pool_size)?,
        })
    }
}

/// What an analysis and an outline both open with.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Findings<'a> {
    verdict: &'a str,
    bottleneck: Bottleneck,
    elements_per_second: f64,
    consumer_time_ns: f64,
    work_time_ns: f64,
    thread_pool: Pool,
    advice: &'a [Advice],
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Bottleneck {
    Node { node_id: i64 },
    Consumer,
}

impl<'a> Findings<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let diagnosis = &analysis.diagnosis;
        Self {
            verdict: &analysis.verdict,
            bottleneck: diagnosis.bottleneck().map_or(Bottleneck::Consumer, |node_id| Bottleneck::Node { node_id }),
            elements_per_second: analysis.elements_per_second(),
            consumer_time_ns: diagnosis.consumer_time,
            work_time_ns: diagnosis.work_time,
            thread_pool: diagnosis.pool,
            advice: &analysis.advice,
        }
    }
}

#[derive(Serialize)]
pub struct AnalysisReport<'a, Nodes> {
    #[serde(flatten)]
    findings: Findings<'a>,
    nodes: Nodes,
    stages: Vec<Stage>,
}

impl<'a, Nodes> AnalysisReport<'a, Nodes> {
    /// `nodes` stands for the diagnosis's. There may be a great many, so the caller converts them in its quickest way.
    pub fn new(analysis: &'a Analysis, nodes: Nodes) -> Self {
        Self { findings: Findings::new(analysis), nodes, stages: analysis.diagnosis.stages() }
    }
}

/// For the Pipeline panel: www/panels/pipeline/tasks.ts declares it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OutlineReport<'a> {
    #[serde(flatten)]
    findings: Findings<'a>,
    cpu_budget: f64,
    ram_budget: f64,
    is_pool_full: bool,
    most_if_computing: Option<f64>,
    left_out: u32,
    rows: Vec<OutlineRow<'a>>,
}

impl<'a> OutlineReport<'a> {
    pub fn new(model: &ModelProto, analysis: &'a Analysis, limit: usize) -> Self {
        let (rows, left_out) = outline(analysis, limit);
        let budgets = model.optimization_params.unwrap_or_default();
        Self {
            findings: Findings::new(analysis),
            cpu_budget: budgets.cpu_budget as f64,
            ram_budget: budgets.ram_budget as f64,
            is_pool_full: is_pool_full(&analysis.diagnosis),
            most_if_computing: analysis.diagnosis.period_if_computing(0.0).map(|period| 1e9 / period),
            left_out: left_out as u32,
            rows,
        }
    }
}
