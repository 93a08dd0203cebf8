//! tf.data snapshots. Models and results cross as tapes, which www/lib/pipeline reads.

mod model;
mod tape;

use crate::autotune::{self, Algorithm, Analysis, Format, Pipeline, Reading, Search, Stage};
use crate::base::error::Error;
use model::{make_room, read_model, write_model};
use tape::{Reader, Writer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = isJsonSnapshot)]
pub fn is_json_snapshot(head: &[u8]) -> bool {
    autotune::format_of(head) == Format::Json
}

#[wasm_bindgen(js_name = decodeSnapshot)]
pub fn decode_snapshot(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    make_room(bytes.len(), 20);
    Ok(write_model(&autotune::decode(bytes)?))
}

#[wasm_bindgen(js_name = encodeSnapshot)]
pub fn encode_snapshot(model: &[u8]) -> Vec<u8> {
    autotune::encode(&read_model(model))
}

#[wasm_bindgen(js_name = evaluateSnapshot)]
pub fn evaluate_snapshot(model: &[u8], in_force: bool, consumer_time: f64) -> Result<Vec<u8>, Error> {
    let model = read_model(model);
    let pipeline = Pipeline::new(&model, if in_force { Reading::InForce } else { Reading::Stored })?;
    let evaluation = autotune::evaluate(&pipeline, consumer_time);
    let mut tape = Writer::default();
    tape.numbers(&[evaluation.output_time, evaluation.total_processing_time])
        .numbers(&[evaluation.total_buffered_bytes, evaluation.total_maximum_buffered_bytes])
        .list(&evaluation.nodes, |tape, node| {
            tape.integer(node.id)
                .numbers(&[node.self_processing_time, node.maximum_buffered_bytes, node.pipeline_ratio])
                .numbers(&[node.timing_self, node.timing_total])
                .list(node.live.as_slice(), |tape, live| {
                    tape.numbers(&[live.input_time, live.output_time, live.total_processing_time])
                })
        })
        .list(&evaluation.stages, write_stage)
        .list(&evaluation.gradients, |tape, (key, gradient)| tape.text(key).number(*gradient));
    Ok(tape.0)
}

/// `algorithm` is a number of `AutotuneAlgorithm`.
#[wasm_bindgen(js_name = optimizeSnapshot)]
pub fn optimize_snapshot(
    model: &[u8],
    algorithm: usize,
    cpu_budget: f64,
    ram_budget: f64,
    consumer_time: Option<f64>,
) -> Result<Vec<u8>, Error> {
    let model = read_model(model);
    let search = Search { consumer_time, ..Search::new(Algorithm::ALL[algorithm], cpu_budget, ram_budget) };
    let optimum = autotune::optimize(&model, &search)?;
    let mut tape = Writer::default();
    tape.list(&optimum.settings, |tape, setting| tape.text(&setting.key).number(setting.value).flag(setting.written))
        .numbers(&[optimum.consumer_time, optimum.output_time, optimum.slowest_stage_time])
        .numbers(&[optimum.total_maximum_buffered_bytes, autotune::predict_rate(&model, &optimum)?]);
    Ok(tape.0)
}

#[wasm_bindgen(js_name = analyzeSnapshot)]
pub fn analyze_snapshot(model: &[u8], parallelism: &[u8]) -> Result<Vec<u8>, Error> {
    let model = read_model(model);
    let analysis = autotune::analyze(&model, &read_parallelism(parallelism))?;
    let mut tape = write_summary(&analysis);
    tape.list(&analysis.nodes, |tape, node| {
        tape.integer(node.id).text(node.name).numbers(&[node.self_time, node.time_share, node.parallelism])
    })
    .list(&analysis.stages(), write_stage);
    Ok(tape.0)
}

#[wasm_bindgen(js_name = outlineSnapshot)]
pub fn outline_snapshot(model: &[u8], parallelism: &[u8], limit: usize) -> Result<Vec<u8>, Error> {
    let model = read_model(model);
    let analysis = autotune::analyze(&model, &read_parallelism(parallelism))?;
    let (rows, left_out) = autotune::outline(&analysis, limit);
    let budgets = model.optimization_params.unwrap_or_default();
    let mut tape = write_summary(&analysis);
    tape.numbers(&[budgets.cpu_budget as f64, budgets.ram_budget as f64]).count(left_out).list(&rows, |tape, row| {
        tape.integer(row.id)
            .text(row.name)
            .count(row.copies)
            .count(row.parent)
            .count(row.skipped)
            .flag(row.is_bottleneck)
            .numbers(&[row.elements, row.self_time, row.time_share, row.element_bytes, row.buffered_bytes])
            .optional(row.parallelism)
            .optional(row.thread_limit)
            .optional(row.buffer_size)
    });
    Ok(tape.0)
}

fn read_parallelism(tape: &[u8]) -> Vec<(i64, f64)> {
    Reader(tape).list(|tape| (tape.integer(), tape.number()))
}

fn write_summary(analysis: &Analysis) -> Writer {
    let mut tape = Writer::default();
    tape.text(&analysis.verdict)
        .integers(analysis.bottleneck().as_slice())
        .numbers(&[analysis.elements_per_second(), analysis.consumer_time, analysis.work_time])
        .list(&analysis.advice, |tape, advice| {
            tape.integers(advice.node_id.as_slice())
                .text(&advice.text)
                .optional(advice.parallelism)
                .optional(advice.estimated_speedup)
        });
    tape
}

fn write_stage<'w>(tape: &'w mut Writer, stage: &Stage) -> &'w mut Writer {
    tape.integers(&stage.node_ids).number(stage.time)
}
