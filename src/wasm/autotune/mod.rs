//! tf.data snapshots.

mod builder;
mod document;
mod ready;
mod room;
mod strings;

use crate::autotune::proto::ModelProto;
use crate::autotune::{
    self, AnalysisReport, EvaluationReport, OptimizationReport, OutlineReport, Search, WhatIf, json,
};
use crate::base::error::Error;
use crate::base::text;
use builder::{Builder, Writer};
use document::{Inspector, JsDocument};
use room::make_room;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// About what a snapshot takes once it is decoded and analysed, for each byte of its file.
const MEMORY_PER_BYTE: usize = 20;

#[wasm_bindgen(js_name = isJsonSnapshot)]
pub fn is_json_snapshot(head: &[u8]) -> bool {
    autotune::notation_of(head) == autotune::Notation::Json
}

#[wasm_bindgen(js_name = snapshotText)]
pub fn snapshot_text(file: &[u8]) -> String {
    text::decode(file)
}

#[wasm_bindgen]
pub struct PipelineSnapshot(ModelProto);

#[wasm_bindgen]
impl PipelineSnapshot {
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        make_room(bytes.len().saturating_mul(MEMORY_PER_BYTE));
        autotune::decode(bytes).map(Self)
    }

    /// Takes a model or its parsed JSON.
    pub fn read(model: &JsValue, inspector: &Inspector) -> Result<Self, Error> {
        json::read_model(&JsDocument::new(inspector), model).map(Self)
    }

    pub fn encode(&self) -> Vec<u8> {
        autotune::encode(&self.0)
    }

    #[wasm_bindgen(js_name = toModel)]
    pub fn to_model(&self, builder: &Builder) -> JsValue {
        Writer::new(builder).model(&self.0)
    }

    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(&self) -> Result<JsValue, JsValue> {
        to_plain(&json::to_json(&self.0))
    }

    pub fn evaluate(&self, reading: &str, consumer_time: f64) -> Result<JsValue, JsValue> {
        to_plain(&EvaluationReport::new(&self.0, reading.parse()?, consumer_time)?)
    }

    pub fn optimize(
        &self,
        algorithm: &str,
        cpu_budget: f64,
        ram_budget: f64,
        consumer_time: Option<f64>,
        pool_size: Option<f64>,
    ) -> Result<JsValue, JsValue> {
        let search = Search { consumer_time, ..Search::new(algorithm.parse()?, cpu_budget, ram_budget) };
        to_plain(&OptimizationReport::new(&self.0, &search, pool_size)?)
    }

    pub fn analyze(
        &self,
        parallelism: &JsValue,
        pool_size: Option<f64>,
        inspector: &Inspector,
        builder: &Builder,
    ) -> Result<JsValue, JsValue> {
        let parallelism = json::read_parallelism(&JsDocument::new(inspector), parallelism)?;
        let analysis = autotune::analyze(&self.0, &WhatIf { parallelism, pool_size })?;
        let nodes = Built(Writer::new(builder).node_shares(&analysis.diagnosis.nodes));
        to_plain(&AnalysisReport::new(&analysis, nodes))
    }

    pub fn outline(
        &self,
        parallelism: &JsValue,
        pool_size: Option<f64>,
        inspector: &Inspector,
        limit: usize,
    ) -> Result<JsValue, JsValue> {
        let parallelism = json::read_parallelism(&JsDocument::new(inspector), parallelism)?;
        to_plain(&OutlineReport::new(&self.0, &autotune::analyze(&self.0, &WhatIf { parallelism, pool_size })?, limit))
    }
}

/// Part of a result that is in JavaScript already.
#[derive(Serialize)]
struct Built(#[serde(with = "serde_wasm_bindgen::preserve")] js_sys::Array);

/// With objects for maps, and bigints for ids.
fn to_plain(value: &impl Serialize) -> Result<JsValue, JsValue> {
    let serializer = serde_wasm_bindgen::Serializer::new()
        .serialize_maps_as_objects(true)
        .serialize_large_number_types_as_bigints(true);
    Ok(value.serialize(&serializer)?)
}
