//! What the trackers' stores need besides a `Reader`.

use super::convert::{array, from_js, object, to_js};
use crate::batch::Output;
use crate::formats::file_format::Head;
use crate::formats::trackers::rows::{self, Shape};
use crate::formats::trackers::{STREAMS, records};
use js_sys::{Array, Uint8Array};
use prost::Message;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = isStream)]
pub fn is_stream(format: &str, bytes: &[u8], whole: bool, file: JsValue) -> Result<bool, JsValue> {
    let format = crate::formats::named_among(STREAMS, format)?;
    Ok((format.recognise)(&Head { bytes, whole, file: &from_js(file)? })?)
}

#[wasm_bindgen(js_name = batchOfRecords)]
pub fn batch_of_records(records: JsValue) -> Result<Vec<u8>, JsValue> {
    Ok(records::batch_of(from_js(records)?)?.encode_to_vec())
}

#[wasm_bindgen(js_name = Rows)]
pub struct JsRows {
    shape: Shape,
    out: Output,
}

#[wasm_bindgen(js_class = Rows)]
impl JsRows {
    #[wasm_bindgen(constructor)]
    pub fn new(shape: JsValue) -> Result<Self, JsValue> {
        Ok(Self { shape: from_js(shape)?, out: Output::default() })
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<(), JsValue> {
        Ok(rows::add_rows(self.shape, bytes, &mut self.out)?)
    }

    pub fn finish(&mut self) -> Result<JsValue, JsValue> {
        self.out.report_unlisted();
        let mut batches = rows::by_run(self.out.builder.take())
            .into_iter()
            .map(|(run, batch)| Array::of2(&run.into(), &Uint8Array::from(batch.encode_to_vec().as_slice())).into());
        Ok(object(&[
            ("batches", array(&mut batches)),
            ("notes", to_js(&self.out.notes)?),
            ("problems", to_js(&self.out.problems)?),
        ]))
    }
}
