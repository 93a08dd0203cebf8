use super::convert::{array, from_js, object, to_js};
use super::store::kind_named;
use crate::batch::{Column, Kind, Place};
use crate::formats::events::value;
use crate::formats::file_format::{Head, ReadOptions};
use crate::formats::reader::Reader;
use crate::formats::{self, FORMATS};
use crate::store::has_room;
use js_sys::Uint8Array;
use prost::Message;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = fileFormats)]
pub fn file_formats() -> Result<JsValue, JsValue> {
    to_js(FORMATS)
}

#[wasm_bindgen]
pub fn sniff(bytes: &[u8], whole: bool, file: JsValue) -> Result<JsValue, JsValue> {
    to_js(&formats::sniff::sniff(&Head { bytes, whole, file: &from_js(file)? })?)
}

/// In this module, so that a survey of logs does not need the pipelines' own.
#[wasm_bindgen(js_name = startsLikeSnapshot)]
pub fn starts_like_snapshot(head: &[u8]) -> bool {
    crate::autotune::looks_like_snapshot(head)
}

#[wasm_bindgen(js_name = embeddingFiles)]
pub fn embedding_files(config: &[u8]) -> JsValue {
    array(&mut formats::projector::embedding_files(config).into_iter().map(JsValue::from))
}

#[wasm_bindgen]
pub fn splice(format: &str, assumed: &[u8], actual: &[u8], after: &[u8]) -> Result<Option<Vec<u8>>, JsValue> {
    Ok(formats::named(format)?.splice(assumed, actual, after)?)
}

#[wasm_bindgen(js_name = mediaSample)]
pub fn media_sample(
    payload: Vec<u8>,
    checksum: u32,
    index: u32,
    image: bool,
    sample: usize,
) -> Result<Vec<u8>, JsValue> {
    let place = Place { checksum, index, ..Place::default() };
    Ok(value::media_sample(payload, place, if image { Kind::Image } else { Kind::Audio }, sample)?)
}

/// The payload in the bytes of a place, for `Store.supply`. Several can be joined.
#[wasm_bindgen]
pub fn reread(
    format: &str,
    kind: &str,
    bytes: Vec<u8>,
    offset: f64,
    checksum: u32,
    index: u32,
) -> Result<Vec<u8>, JsValue> {
    let place = Place { offset: offset as u64, length: bytes.len() as u32, checksum, index };
    let payloads = vec![formats::named(format)?.reread(bytes, place, kind_named(kind)?)?];
    Ok(Column { payloads, ..Column::default() }.encode_to_vec())
}

#[wasm_bindgen(js_name = Reader)]
pub struct JsReader(Reader);

#[wasm_bindgen(js_class = Reader)]
impl JsReader {
    /// The state comes apart from the other options, since serde would copy it a byte at a time.
    #[wasm_bindgen(constructor)]
    pub fn new(format: &str, options: JsValue, state: Vec<u8>) -> Result<Self, JsValue> {
        // Growing the memory once is much faster than growing it for each column.
        has_room(16 << 20);
        let options = ReadOptions { state, ..from_js(options)? };
        Ok(Self(formats::named(format)?.reader(&options)?))
    }

    /// Room for the next bytes. Fill it before any other call into this module, then call `advance`.
    pub fn space(&mut self, len: usize) -> Uint8Array {
        let space = self.0.window.space(len);
        // SAFETY: the bytes are owned by the reader, and stay where they are until its next method is called.
        unsafe { Uint8Array::view_mut_raw(space.as_mut_ptr(), space.len()) }
    }

    pub fn advance(&mut self, filled: usize, last: bool) -> bool {
        self.0.window.fill(filled);
        self.0.advance(last)
    }

    #[wasm_bindgen(js_name = takeBatches)]
    pub fn take_batches(&mut self) -> JsValue {
        array(&mut self.0.take_batches().iter().map(|batch| Uint8Array::from(batch.encode_to_vec().as_slice()).into()))
    }

    #[wasm_bindgen(js_name = namedRuns)]
    pub fn named_runs(&self) -> JsValue {
        array(&mut self.0.out.builder.named_runs().into_iter().map(JsValue::from))
    }

    pub fn outcome(&self) -> Result<JsValue, JsValue> {
        let position = self.0.position();
        Ok(object(&[
            ("next", position.next.map(|offset| offset as f64).into()),
            ("first", position.first.map(|offset| offset as f64).into()),
            ("state", Uint8Array::from(position.state.as_slice()).into()),
            ("head", Uint8Array::from(self.0.window.head.as_slice()).into()),
            ("tail", Uint8Array::from(self.0.window.tail.as_slice()).into()),
            ("crc", self.0.crc32().into()),
            ("firstStep", self.0.out.first_step.into()),
            ("lastStep", self.0.out.last_step.into()),
            ("columns", (self.0.out.builder.column_count() as u32).into()),
            ("problems", to_js(&self.0.out.problems)?),
            ("notes", to_js(&self.0.out.notes)?),
        ]))
    }
}
