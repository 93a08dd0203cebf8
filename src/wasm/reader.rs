use super::convert::{array, object, to_js};
use crate::batch::{Kind, Place};
use crate::formats::events::{Events, value};
use crate::formats::pack::Pack;
use crate::formats::reader::Reader;
use crate::formats::tables::{Options, Table};
use crate::store::has_room;
use js_sys::Uint8Array;
use prost::Message;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn sniff(
    head: &[u8],
    whole: bool,
    step_column: Option<String>,
    direct: bool,
    named_lines: bool,
) -> Result<String, JsValue> {
    Ok(crate::formats::sniff::sniff(head, whole, &Options { step_column, direct, named_lines })?.into())
}

#[wasm_bindgen(js_name = spliceTable)]
pub fn splice_table(assumed: &[u8], actual: &[u8], after: &[u8]) -> Option<Vec<u8>> {
    crate::formats::tables::splice(assumed, actual, after)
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

#[wasm_bindgen(js_name = Reader)]
pub struct JsReader(Reader);

#[wasm_bindgen(js_class = Reader)]
impl JsReader {
    pub fn events(start: f64, stop: f64, aligned: bool) -> Self {
        // Growing the memory once is much faster than growing it for each column.
        has_room(16 << 20);
        Self(Reader::new(Box::new(Events::new(stop as u64, aligned)), start as u64))
    }

    pub fn table(
        start: f64,
        stop: f64,
        aligned: bool,
        state: &[u8],
        step_column: Option<String>,
        direct: bool,
        named_lines: bool,
    ) -> Self {
        let table = Table::new(Options { step_column, direct, named_lines }, state).part(stop as u64, aligned);
        Self(Reader::new(Box::new(table), start as u64))
    }

    pub fn pack() -> Self {
        Self(Reader::new(Box::new(Pack::default()), 0))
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

    pub fn outcome(&self) -> Result<JsValue, JsValue> {
        let position = self.0.position();
        Ok(object(&[
            ("next", position.next.map(|offset| offset as f64).into()),
            ("first", position.first.map(|offset| offset as f64).into()),
            ("state", Uint8Array::from(position.state.as_slice()).into()),
            ("head", Uint8Array::from(self.0.window.head.as_slice()).into()),
            ("tail", Uint8Array::from(self.0.window.tail.as_slice()).into()),
            ("columns", (self.0.out.builder.column_count() as u32).into()),
            ("problems", to_js(&self.0.out.problems)?),
            ("notes", to_js(&self.0.out.notes)?),
        ]))
    }
}
