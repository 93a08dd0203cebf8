use super::convert::to_js;
use super::store::{JsStore, decode_batch, kind_named};
use crate::batch::{About, Batch, Finished};
use crate::formats::tables::meaning;
use crate::store::Verdict;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_class = Store)]
#[allow(clippy::too_many_arguments, reason = "names and columns cross one by one")]
impl JsStore {
    #[wasm_bindgen(js_name = declareRun)]
    pub fn declare_run(&mut self, id: usize, run: &str, repeats: Option<u32>) {
        self.0.declare_run(id, run, repeats);
    }

    pub fn declare(
        &mut self,
        id: usize,
        run: &str,
        tag: &str,
        kind: &str,
        plugin: &str,
        display_name: String,
        description: String,
    ) -> Result<(), JsValue> {
        Ok(self.0.declare(id, run, tag, kind_named(kind)?, plugin, About { display_name, description })?)
    }

    #[wasm_bindgen(js_name = nameSteps)]
    pub fn name_steps(&mut self, id: usize, name: String) -> Result<(), JsValue> {
        self.0.ingest(id, Batch { step_name: Some(name), ..Batch::default() })?;
        Ok(())
    }

    pub fn empty(&mut self, id: usize, run: &str, tag: &str, kind: &str) -> Result<(), JsValue> {
        self.0.empty(id, run, tag, kind_named(kind)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = addScalars)]
    pub fn add_scalars(
        &mut self,
        id: usize,
        run: &str,
        tag: &str,
        steps: &[f64],
        values: &[f64],
        times: &[f64],
        superseded: &[u8],
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.add_scalars(id, run, tag, Finished { steps, values, times, superseded })?)
    }

    #[wasm_bindgen(js_name = addRecords)]
    pub fn add_records(
        &mut self,
        id: usize,
        run: &str,
        tag: &str,
        kind: &str,
        batch: Vec<u8>,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.add_records(id, run, tag, kind_named(kind)?, decode_batch(batch)?)?)
    }

    #[wasm_bindgen(js_name = addVerdict)]
    pub fn add_verdict(
        &mut self,
        id: usize,
        run: &str,
        tag: &str,
        kind: &str,
        out_of_order: u32,
        start: usize,
        end: usize,
        superseded: Vec<u32>,
        shifts: Vec<f64>,
    ) -> Result<(), JsValue> {
        let verdict = Verdict { out_of_order, points: start..end, superseded, shifts };
        self.0.add_verdict(id, run, tag, kind_named(kind)?, verdict);
        Ok(())
    }
}

#[wasm_bindgen(js_name = roleOfColumn)]
pub fn role_of_column(name: &str) -> String {
    meaning::role_of(name).into()
}

#[wasm_bindgen(js_name = isTrustedStep)]
pub fn is_trusted_step(name: &str) -> Option<bool> {
    meaning::is_trusted_step(name)
}
