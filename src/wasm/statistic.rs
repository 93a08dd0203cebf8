//! Metrics between two tensors.

use super::operand::Operand;
use super::operand::names::MetricName;
use crate::base::error::Result;
use crate::statistic::{Metric, top1};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = measureMetric)]
pub fn measure_metric(metric: MetricName, x: &Operand, y: &Operand) -> Result<f64> {
    Metric::try_from(metric)?.measure(x.hold().view()?, y.hold().view()?)
}

#[wasm_bindgen(js_name = accuracyIgnoring)]
pub fn accuracy_ignoring(scores: &Operand, labels: &Operand, ignored: f64) -> Result<f64> {
    top1::accuracy(scores.hold().view()?, labels.hold().view()?, Some(ignored))
}
