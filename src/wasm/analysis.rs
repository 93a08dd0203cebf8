//! Expressions, joins, spikes and importance. A series crosses as the `scalars` query gives it.

use super::convert::{floats, from_js, object, to_js};
use crate::analysis::{self, Factor, Series, expression};
use js_sys::{Array, Float64Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

fn series_of(value: JsValue) -> Result<Series, JsValue> {
    let field = |name: &str| Reflect::get(&value, &name.into());
    let column = |name: &str| field(name).map(|column| column.unchecked_into::<Float64Array>().to_vec());
    Ok(Series {
        steps: column("steps")?,
        times: column("wallTimes")?,
        values: column("values")?,
        superseded: field("superseded")?.unchecked_into::<Uint8Array>().to_vec(),
    })
}

fn all_of(series: &Array) -> Result<Vec<Series>, JsValue> {
    series.iter().map(series_of).collect()
}

fn series_to_js(series: &Series) -> JsValue {
    object(&[
        ("steps", floats(&series.steps)),
        ("wallTimes", floats(&series.times)),
        ("values", floats(&series.values)),
        ("superseded", Uint8Array::from(series.superseded.as_slice()).into()),
    ])
}

#[wasm_bindgen(js_name = needsOfExpression)]
pub fn needs_of_expression(text: &str) -> Result<JsValue, JsValue> {
    to_js(&expression::parse(text)?)
}

#[wasm_bindgen(js_name = evaluateExpression)]
pub fn evaluate_expression(text: &str, inputs: &Array, hparams: &[f64]) -> Result<JsValue, JsValue> {
    Ok(series_to_js(&expression::evaluate(&expression::parse(text)?, all_of(inputs)?, hparams)))
}

#[wasm_bindgen(js_name = joinJobs)]
pub fn join_jobs(jobs: &Array) -> Result<JsValue, JsValue> {
    Ok(series_to_js(&analysis::join(all_of(jobs)?)))
}

#[wasm_bindgen(js_name = spacingNear)]
pub fn spacing_near(steps: &[f64], step: f64) -> f64 {
    analysis::spacing(steps, step)
}

#[wasm_bindgen(js_name = spikeNear)]
pub fn spike_near(steps: &[f64], values: &[f64], step: f64, other_spacing: f64) -> JsValue {
    let spike = analysis::spike_near(steps, values, step, other_spacing);
    spike.map(|spike| object(&[("step", spike.step.into()), ("score", spike.score.into())])).into()
}

#[wasm_bindgen(js_name = importanceOf)]
pub fn importance_of(results: &[f64], factors: JsValue) -> Result<JsValue, JsValue> {
    to_js(&analysis::importance(results, &from_js::<Vec<Factor>>(factors)?))
}
