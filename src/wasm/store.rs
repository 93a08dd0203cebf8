use super::convert::{array, floats, from_js, object, place_in, to_js};
use crate::base::error::Error;
use crate::batch::{Batch, Column, Kind, Output, Payload};
use crate::formats::events::decode_bare_tensors;
use crate::formats::pack::Packer;
use crate::query::Member;
use crate::store::{Scope, SeriesRef, Store, check_room_to_supply};
use js_sys::{Array, Uint8Array};
use prost::bytes::Bytes;
use prost::{DecodeError, Message};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = Store)]
pub struct JsStore(pub(super) Store);

pub(super) fn kind_named(name: &str) -> Result<Kind, Error> {
    Kind::named(name).ok_or_else(|| Error::value("INTERNAL", format!("there is no kind \"{name}\"")))
}

fn payload(kind: Kind, payload: &Payload) -> JsValue {
    let mut texts =
        payload.strings.iter().filter(|_| kind == Kind::Text).map(|text| (&*String::from_utf8_lossy(text)).into());
    object(&[
        ("shape", array(&mut payload.shape.iter().map(|&size| size.into()))),
        ("numbers", payload.numbers.as_ref().map(|numbers| floats(&numbers.to_vec())).into()),
        ("strings", array(&mut texts)),
        ("labels", array(&mut payload.labels.iter().map(JsValue::from))),
    ])
}

fn undecodable(cause: DecodeError) -> Error {
    Error::value("INTERNAL", format!("a batch does not decode: {cause}"))
}

pub(super) fn decode_batch(bytes: Vec<u8>) -> Result<Batch, Error> {
    Batch::decode(Bytes::from(bytes)).map_err(undecodable)
}

#[wasm_bindgen(js_class = Store)]
impl JsStore {
    #[wasm_bindgen(constructor)]
    pub fn new(limit: f64) -> Self {
        Self(Store::new(limit as usize).with_tensor_decoder(decode_bare_tensors))
    }

    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&mut self, id: usize, name: &str, run: &str, prefix: &str, listed: bool) {
        self.0.open_file(id, name, run, prefix, listed);
    }

    #[wasm_bindgen(js_name = removeFile)]
    pub fn remove_file(&mut self, id: usize) {
        self.0.remove_file(id);
    }

    #[wasm_bindgen(js_name = moveFile)]
    pub fn move_file(&mut self, id: usize, run: String) {
        self.0.move_file(id, run);
    }

    pub fn ingest(&mut self, id: usize, batch: Vec<u8>) -> Result<JsValue, JsValue> {
        to_js(&self.0.ingest(id, decode_batch(batch)?)?)
    }

    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&mut self, id: usize, bytes: f64) {
        self.0.set_budget(id, bytes as usize);
    }

    /// The places of a series' payloads that are only in their files.
    pub fn missing(&self, run: &str, tag: &str, kind: &str) -> Result<JsValue, JsValue> {
        Ok(array(&mut self.find(run, tag, kind)?.missing().map(|(file, place)| place_in(file, place))))
    }

    /// `column` is what `reread` gave for `count` of those places in one file.
    pub fn supply(
        &mut self,
        run: &str,
        tag: &str,
        kind: &str,
        file: usize,
        count: usize,
        column: &Uint8Array,
    ) -> Result<(), JsValue> {
        check_room_to_supply(count, column.length() as usize)?;
        let payloads = Column::decode(Bytes::from(column.to_vec())).map_err(undecodable)?.payloads;
        Ok(self.0.supply(run, tag, kind_named(kind)?, file, payloads)?)
    }

    pub fn append(
        &mut self,
        id: usize,
        step: f64,
        time: f64,
        tags: Vec<String>,
        values: &[f64],
    ) -> Result<JsValue, JsValue> {
        let mut out = Output::default();
        out.skip_long_names();
        for (tag, &value) in tags.iter().zip(values) {
            let column = out.builder.scalar_column(None, tag)?;
            out.builder.push(column, [step, time, value]);
        }
        // Only bare values give the store problems to report.
        self.0.ingest(id, out.builder.take())?;
        out.report_long_names(0, None);
        to_js(&out.problems)
    }

    pub fn structure(&mut self) -> u32 {
        self.0.structure()
    }

    pub fn catalog(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.catalog())
    }

    fn find(&self, run: &str, tag: &str, kind: &str) -> Result<SeriesRef<'_>, Error> {
        self.0.series(run, tag, kind_named(kind)?)?.check_room(0)
    }

    pub fn series(&self, member: JsValue, kind: &str) -> Result<JsValue, JsValue> {
        let Member { run, tag, scope } = from_js(member)?;
        let records = self.find(&run, &tag, kind)?.records(scope);
        let values = match kind_named(kind)? {
            Kind::Scalar => floats(&records.values),
            kind => array(&mut records.payloads.iter().map(|item| payload(kind, item))),
        };
        Ok(object(&[
            ("steps", floats(&records.steps)),
            ("wallTimes", floats(&records.times)),
            ("values", values),
            ("superseded", Uint8Array::from(records.superseded.as_slice()).into()),
        ]))
    }

    /// A sample's bytes, or its place in a file; undefined if there is no such sample, or it is not of `step`.
    pub fn media(
        &self,
        member: JsValue,
        kind: &str,
        index: usize,
        sample: usize,
        step: Option<f64>,
    ) -> Result<JsValue, JsValue> {
        let Member { run, tag, scope } = from_js(member)?;
        let series = self.find(&run, &tag, kind)?;
        if step.is_some() && series.records(scope).steps.get(index) != step.as_ref() {
            return Ok(JsValue::UNDEFINED);
        }
        let found = series.payload(scope, index);
        let Some((file, payload)) = found.filter(|(_, payload)| sample < payload.shape[2] as usize) else {
            return Ok(JsValue::UNDEFINED);
        };
        let Some(place) = payload.place else { return Ok(Uint8Array::from(payload.strings[sample].as_slice()).into()) };
        Ok(place_in(file, place))
    }
}

#[wasm_bindgen(js_name = Packer)]
#[derive(Default)]
pub struct JsPacker(Packer);

#[wasm_bindgen(js_class = Packer)]
impl JsPacker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The pack's first bytes, which list these runs.
    pub fn start(runs: Vec<String>) -> Vec<u8> {
        let mut packer = Packer::opening();
        runs.into_iter().for_each(|run| packer.run(run));
        packer.take()
    }

    /// `media` has a list of samples at the index of each image or audio point to keep. With `repeat`, only that
    /// one is packed, and with `name` the run is called so.
    #[allow(clippy::too_many_arguments, reason = "JavaScript may leave out the last two")]
    pub fn series(
        &mut self,
        store: &JsStore,
        run: &str,
        tag: &str,
        kind: &str,
        media: &Array,
        name: Option<String>,
        repeat: Option<u32>,
    ) -> Result<Vec<u8>, JsValue> {
        let samples = |index: usize| {
            let samples = media.get(index as u32);
            let samples = samples.dyn_ref::<Array>()?;
            Some(samples.iter().map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec()).collect())
        };
        let records = store.find(run, tag, kind)?.records(repeat.map_or(Scope::Whole, Scope::Repeat));
        self.0.series(name.as_deref().unwrap_or(run), tag, kind_named(kind)?, &records, &samples);
        Ok(self.0.take())
    }

    pub fn finish(mut self, note: String) -> Vec<u8> {
        self.0.note(note);
        self.0.end();
        self.0.take()
    }
}
