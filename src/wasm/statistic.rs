//! Metrics between two tensors.

use super::operand::{Operand, names};
use crate::base::error::{Error, Result};
use crate::statistic::Metric;
use wasm_bindgen::prelude::*;

names!(MetricName for Metric {
    Equality = "equality",
    MeanFloat = "meanFloat",
    MeanAbsoluteError = "meanAbsoluteError",
    MeanSquaredError = "meanSquaredError",
    MaxAbsoluteError = "maxAbsoluteError",
    CosineSimilarity = "cosineSimilarity",
    SqnrDb = "sqnrDb",
    Top1Agreement = "top1Agreement",
    Top1Accuracy = "top1Accuracy",
});

#[wasm_bindgen(js_name = measureMetric)]
pub fn measure_metric(metric: MetricName, x: &Operand, y: &Operand) -> Result<f64> {
    Metric::try_from(metric)?.measure(x.hold().view()?, y.hold().view()?)
}
