//! What only the Compare and Splits panels call. `www/lib/tensor/{comparison,explain}.ts` type the results.
//!
//! Tensors stay in JavaScript, so these need not share a wasm module with the other tensor functions.

use super::operand::names::MetricName;
use super::operand::summary::{Penalties, SummaryOperands};
use super::operand::{ByteSink, Operand};
use crate::boosted::{self, Nodes};
use crate::statistic::extent::Extent;
use crate::statistic::samples::{self, Spread};
use crate::statistic::tally::Tally;
use crate::statistic::{labels, quantised, threshold};
use js_sys::Map;
use serde_wasm_bindgen::to_value;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
pub fn dequantise(stored: &Operand, scale: &Operand, zero_point: &Operand, sink: &ByteSink) -> Result<()> {
    let mut write = |values: &[f64]| sink.write(bytemuck::cast_slice(values));
    Ok(quantised::dequantise(stored.hold().view()?, scale.hold().view()?, zero_point.hold().view()?, &mut write)?)
}

#[wasm_bindgen(js_name = extentOf)]
pub fn extent_of(tensor: &Operand, except: Option<f64>) -> Result<JsValue> {
    Ok(to_value(&Extent::of(tensor.hold().view()?, except)?)?)
}

#[wasm_bindgen(js_name = countHits)]
pub fn count_hits(scores: &Operand, labels: &Operand, ignored: f64, cut: f64) -> Result<JsValue> {
    Ok(to_value(&labels::count_hits(scores.hold().view()?, labels.hold().view()?, ignored, cut)?)?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct OutputTally(Tally);

#[wasm_bindgen]
impl OutputTally {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, x: &Operand, y: &Operand, stacked: bool) -> Result<()> {
        Ok(self.0.add(x.hold().view()?, y.hold().view()?, stacked)?)
    }

    pub fn figures(&self) -> Result<JsValue> {
        Ok(to_value(&self.0.figures())?)
    }

    pub fn errors(&self, metric: MetricName) -> Result<Vec<f64>> {
        Ok(self.0.errors(metric.try_into()?)?)
    }

    #[wasm_bindgen(js_name = typicalSize)]
    pub fn typical_size(&self, metric: MetricName) -> Result<f64> {
        Ok(self.0.typical_size(metric.try_into()?)?)
    }
}

#[wasm_bindgen]
pub fn tolerated(metric: MetricName, size: f64, share: f64) -> Result<JsValue> {
    Ok(to_value(&threshold::tolerated(metric.try_into()?, size, share))?)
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
