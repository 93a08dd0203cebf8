//! What only the Compare and Splits panels call. `www/lib/tensor/{comparison,explain}.ts` type the results.
//!
//! Nothing is kept between calls, so these need not share a wasm module with the other tensor functions.

use super::operand::names::MetricName;
use super::operand::summary::{Penalties, SummaryOperands};
use super::operand::{ByteSink, Operand};
use crate::boosted::{self, Nodes};
use crate::statistic::samples::{self, Spread};
use crate::statistic::{labels, quantised, threshold};
use js_sys::Map;
use serde_wasm_bindgen::to_value;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
pub fn dequantise(stored: &Operand, scale: f64, zero_point: f64, sink: &ByteSink) -> Result<()> {
    let mut write = |values: &[f64]| sink.write(bytemuck::cast_slice(values));
    Ok(quantised::dequantise(stored.hold().view()?, scale, zero_point, &mut write)?)
}

#[wasm_bindgen(js_name = checkLabels)]
pub fn check_labels(labels: &Operand) -> Result<()> {
    Ok(labels::check(labels.hold().view()?)?)
}

#[wasm_bindgen(js_name = highestLabel)]
pub fn highest_label(labels: &Operand) -> Result<f64> {
    Ok(labels::highest(labels.hold().view()?)?)
}

#[wasm_bindgen(js_name = labelledAccuracy)]
pub fn labelled_accuracy(x: &Operand, y: &Operand, labels: &Operand) -> Result<JsValue> {
    let accuracy = labels::accuracy(x.hold().view()?, y.hold().view()?, labels.hold().view()?)?;
    Ok(to_value(&accuracy)?)
}

#[wasm_bindgen(js_name = measureSamples)]
pub fn measure_samples(metric: MetricName, x: &Operand, y: &Operand) -> Result<Vec<f64>> {
    Ok(samples::measure_each(metric.try_into()?, x.hold().view()?, y.hold().view()?)?)
}

#[wasm_bindgen(js_name = errorSpread)]
pub fn error_spread(errors: Vec<f64>, bins: usize, worst_count: usize) -> Result<JsValue> {
    Ok(to_value(&Spread::new(errors, bins, worst_count))?)
}

#[wasm_bindgen(js_name = countPasses)]
pub fn count_passes(errors: &[f64], threshold: f64) -> usize {
    threshold::count_passes(errors, threshold)
}

#[wasm_bindgen(js_name = sampleValues)]
pub fn sample_values(x: &Operand, y: &Operand, sample: usize, count: usize) -> Result<JsValue> {
    let values = samples::values_of(x.hold().view()?, y.hold().view()?, sample, count)?;
    Ok(to_value(&values)?)
}

#[wasm_bindgen(js_name = nodePopulations)]
pub fn node_populations(node_ids: &Operand, max_splits: usize) -> Result<Map> {
    let nodes = Nodes::read(node_ids.hold().view()?, max_splits)?;
    let by_node = Map::new();
    for (&id, &population) in nodes.ids.iter().zip(&nodes.populations) {
        by_node.set(&id.into(), &population.into());
    }
    Ok(by_node)
}

#[wasm_bindgen(js_name = splitNodes)]
pub fn split_nodes(summary: &SummaryOperands, penalties: &Penalties) -> Result<Map> {
    let by_node = Map::new();
    for split in boosted::split_nodes(&summary.hold().view()?, penalties.into())? {
        by_node.set(&split.node.into(), &to_value(&split)?);
    }
    Ok(by_node)
}

#[wasm_bindgen(js_name = rankFeatures)]
pub fn rank_features(summary: &SummaryOperands, node: i32, penalties: &Penalties) -> Result<JsValue> {
    let splits = boosted::rank_features(&summary.hold().view()?, node, penalties.into())?;
    Ok(to_value(&splits)?)
}

#[wasm_bindgen(js_name = bucketBars)]
pub fn bucket_bars(summary: &SummaryOperands, node: i32, feature: i32, max_bars: usize) -> Result<JsValue> {
    let bars = boosted::bucket_bars(&summary.hold().view()?, node, feature, max_bars)?;
    Ok(to_value(&bars)?)
}
