use super::convert::{array, from_js, object, place_in, to_js};
use crate::base::error::Error;
use crate::batch::GraphPlace;
use crate::formats::file_format::{FileFormat, ReadOptions};
use crate::formats::reader::Reader;
use crate::formats::{self, trackers};
use crate::store::has_room;
use js_sys::Uint8Array;
use prost::Message;
use wasm_bindgen::prelude::*;

/// A module has only the formats of its features.
fn format_named(name: &str) -> Result<&'static FileFormat, Error> {
    let among_streams = || formats::named_among(trackers::STREAMS, name);
    match (cfg!(feature = "logs"), cfg!(feature = "trackers")) {
        (true, true) => formats::named(name).or_else(|_| among_streams()),
        (true, false) => formats::named(name),
        (false, _) => among_streams(),
    }
}

fn graph_place(GraphPlace { tag, form, place }: &GraphPlace) -> JsValue {
    object(&[("tag", tag.into()), ("form", (*form).into()), ("place", place_in(0, *place))])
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
        Ok(Self(format_named(format)?.reader(&options)?))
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
            ("graphs", array(&mut self.0.out.graphs.iter().map(graph_place))),
        ]))
    }
}
