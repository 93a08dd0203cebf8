//! What the Graph panel calls. `www/lib/graph.ts` types the results.

use super::convert::to_js;
use crate::graph::Graph;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
pub struct ModelGraph(Graph);

#[wasm_bindgen]
impl ModelGraph {
    #[wasm_bindgen(constructor)]
    pub fn new(form: &str, bytes: Vec<u8>, with_plumbing: bool) -> Result<Self> {
        Ok(Self(Graph::read(form, bytes, with_plumbing)?))
    }

    pub fn outline(&self) -> Result<JsValue> {
        to_js(&self.0.outline())
    }

    pub fn scope(&self, id: usize) -> Result<JsValue> {
        to_js(&self.0.scope(id))
    }

    pub fn search(&self, text: &str, most: usize) -> Result<JsValue> {
        to_js(&self.0.search(text, most))
    }

    pub fn trace(&self, id: usize) -> Vec<u32> {
        self.0.trace(id)
    }

    pub fn details(&self, id: usize) -> Result<JsValue> {
        to_js(&self.0.details(id))
    }
}
