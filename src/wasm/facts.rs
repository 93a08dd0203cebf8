use super::convert::{array, to_js};
use super::store::JsStore;
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_class = Store)]
impl JsStore {
    /// As pairs of name and value.
    pub fn hparams(&self, run: &str) -> Result<JsValue, JsValue> {
        Ok(array(&mut self.0.hparams(run)?.map(|hparam| {
            let value = hparam.value.clone().unwrap_or_default();
            let value =
                value.number.map(JsValue::from).or(value.text.map(JsValue::from)).or(value.flag.map(JsValue::from));
            Array::of2(&hparam.name.as_str().into(), &value.unwrap_or(JsValue::NULL)).into()
        })))
    }

    pub fn layout(&self, run: &str) -> Result<JsValue, JsValue> {
        to_js(self.0.layout(run)?.map_or(&[][..], |layout| &layout.categories))
    }

    #[wasm_bindgen(js_name = stepName)]
    pub fn step_name(&self, run: &str) -> Result<Option<String>, JsValue> {
        Ok(self.0.step_name(run)?.map(String::from))
    }
}
