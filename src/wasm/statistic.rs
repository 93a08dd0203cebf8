//! Metrics, and errors by sample.

use super::convert::set;
use super::tensor::Operand;
use crate::base::error::{Error, Result};
use crate::statistic::Metric;
use crate::statistic::samples::{self, Distribution};
use js_sys::{Object, Uint32Array};
use wasm_bindgen::prelude::*;

fn metric(code: usize) -> Result<Metric> {
    Metric::ALL.get(code).copied().ok_or_else(|| Error::value("INVALID_METRIC", "unknown metric"))
}

#[wasm_bindgen(js_name = measureMetric)]
pub fn measure_metric(code: usize, x: &Operand, y: &Operand) -> Result<f64> {
    metric(code)?.measure(x.hold().view()?, y.hold().view()?)
}

#[wasm_bindgen(js_name = measureSamples)]
pub fn measure_samples(code: usize, x: &Operand, y: &Operand) -> Result<Vec<f64>> {
    samples::measure_each(metric(code)?, x.hold().view()?, y.hold().view()?)
}

#[wasm_bindgen(
    js_name = errorDistribution,
    unchecked_return_type = "{
        counts: Uint32Array; median: number; percentile95: number; largest: number; notFinite: number }"
)]
pub fn error_distribution(errors: Vec<f64>, bins: usize) -> Object {
    let distribution = Distribution::new(errors, bins);
    let result = Object::new();
    set(&result, "counts", Uint32Array::from(&distribution.counts[..]));
    set(&result, "median", distribution.median);
    set(&result, "percentile95", distribution.percentile95);
    set(&result, "largest", distribution.largest);
    set(&result, "notFinite", distribution.not_finite as u32);
    result
}

#[wasm_bindgen(js_name = worstSamples)]
pub fn worst_samples(errors: &[f64], count: usize) -> Vec<usize> {
    samples::worst(errors, count)
}

#[wasm_bindgen(js_name = largestDifferences)]
pub fn largest_differences(x: &Operand, y: &Operand, count: usize) -> Result<Vec<usize>> {
    samples::largest_differences(x.hold().view()?, y.hold().view()?, count)
}
