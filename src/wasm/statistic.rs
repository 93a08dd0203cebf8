//! Metrics between two tensors.

use super::operand::Operand;
use super::operand::names::MetricName;
use crate::base::error::Result;
use crate::statistic::Metric;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = measureMetric)]
pub fn measure_metric(metric: MetricName, x: &Operand, y: &Operand) -> Result<f64> {
    Metric::try_from(metric)?.measure(x.hold().view()?, y.hold().view()?)
}
