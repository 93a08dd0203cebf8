//! Every number of TensorFlow's model, for one setting of the parameters.

use super::cost;
use super::latency::Latency;
use super::pipeline::{Pipeline, ROOT};
use super::stages::{Stage, Timing};

pub struct Evaluation {
    pub output_time: f64,
    pub total_processing_time: f64,
    pub total_buffered_bytes: f64,
    pub total_maximum_buffered_bytes: f64,
    pub nodes: Vec<NodeEvaluation>,
    pub stages: Vec<Stage>,
    /// Of the output time, by `id/parameter`.
    pub gradients: Vec<(String, f64)>,
}

pub struct NodeEvaluation {
    pub id: i64,
    pub self_processing_time: f64,
    pub maximum_buffered_bytes: f64,
    pub pipeline_ratio: f64,
    pub timing_self: f64,
    pub timing_total: f64,
    /// None at and beneath a node that is switched off.
    pub live: Option<LiveTimes>,
}

pub struct LiveTimes {
    pub input_time: f64,
    pub output_time: f64,
    pub total_processing_time: f64,
}

pub fn evaluate(pipeline: &Pipeline, consumer_time: f64) -> Evaluation {
    let latency = Latency::new(pipeline, consumer_time);
    let gradients = latency.gradients(pipeline);
    let processing = cost::processing_times(pipeline);
    let timing = Timing::new(pipeline);
    let nodes = pipeline.nodes.iter().enumerate().map(|(index, node)| NodeEvaluation {
        id: node.id,
        self_processing_time: node.self_time,
        maximum_buffered_bytes: cost::maximum_buffered_bytes(pipeline, node),
        pipeline_ratio: timing.ratio[index],
        timing_self: timing.own[index],
        timing_total: timing.total[index],
        live: node.live.then(|| LiveTimes {
            input_time: latency.input[index],
            output_time: latency.output[index],
            total_processing_time: processing[index],
        }),
    });
    Evaluation {
        output_time: latency.output[ROOT],
        total_processing_time: processing[ROOT],
        total_buffered_bytes: cost::total_buffered_bytes(pipeline),
        total_maximum_buffered_bytes: cost::total_maximum_buffered_bytes(pipeline),
        nodes: nodes.collect(),
        stages: timing.stages(pipeline),
        gradients: pipeline.tunables(true).iter().map(|&index| (pipeline.key(index), gradients[index])).collect(),
    }
}
