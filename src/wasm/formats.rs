use super::convert::{from_js, to_js};
use super::store::kind_named;
use crate::batch::{Column, Kind, Place};
use crate::formats::events::value;
use crate::formats::file_format::Head;
use crate::formats::{self, FORMATS};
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
