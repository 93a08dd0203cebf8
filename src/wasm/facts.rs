use super::convert::{array, object, to_js};
use super::store::JsStore;
use crate::batch::{Hparam, HparamSet, Payload};
use crate::store::FileHparams;
use js_sys::Array;
use wasm_bindgen::prelude::*;

fn pair(hparam: &Hparam) -> JsValue {
    let value = hparam.value.clone().unwrap_or_default();
    let value = value.number.map(JsValue::from).or(value.text.map(JsValue::from)).or(value.flag.map(JsValue::from));
    Array::of2(&hparam.name.as_str().into(), &value.unwrap_or(JsValue::NULL)).into()
}

fn pairs(set: &HparamSet) -> JsValue {
    array(&mut set.hparams.iter().map(pair))
}

fn text(text: &Payload) -> JsValue {
    object(&[
        ("shape", array(&mut text.shape.iter().map(|&size| size.into()))),
        ("strings", array(&mut text.strings.iter().map(|bytes| (&*String::from_utf8_lossy(bytes)).into()))),
    ])
}

fn file_hparams(file: FileHparams) -> JsValue {
    object(&[
        ("firstRepeat", file.first_repeat.into()),
        ("lastRepeat", file.last_repeat.into()),
        ("sets", array(&mut file.sets.iter().map(pairs))),
        ("texts", array(&mut file.texts.into_iter().map(text))),
    ])
}

#[wasm_bindgen(js_class = Store)]
impl JsStore {
    pub fn hparams(&self, run: &str) -> Result<JsValue, JsValue> {
        Ok(array(&mut self.0.hparams(run)?.into_iter().map(file_hparams)))
    }

    #[wasm_bindgen(js_name = hasOnlyResults)]
    pub fn has_only_results(&self, run: &str) -> Result<bool, JsValue> {
        Ok(self.0.has_only_results(run)?)
    }

    pub fn layout(&self, run: &str) -> Result<JsValue, JsValue> {
        to_js(&self.0.layout(run)?.categories)
    }

    pub fn tally(&self, run: &str) -> Vec<f64> {
        self.0.tally(run)
    }

    #[wasm_bindgen(js_name = tagsChangedSince)]
    pub fn tags_changed_since(&self, run: &str, tally: &[f64]) -> JsValue {
        let tags = self.0.tags_changed_since(run, tally);
        tags.map(|tags| array(&mut tags.into_iter().map(JsValue::from))).into()
    }

    #[wasm_bindgen(js_name = stepName)]
    pub fn step_name(&self, run: &str) -> Result<Option<String>, JsValue> {
        Ok(self.0.step_name(run)?.map(String::from))
    }
}
