//! Users' regular expressions. The matcher is most of the metrics module.

use crate::metrics::Pattern;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = Pattern)]
pub struct JsPattern(Pattern);

#[wasm_bindgen(js_class = Pattern)]
impl JsPattern {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str) -> Result<Self, JsValue> {
        Ok(Self(Pattern::new(source)?))
    }

    pub fn capture(&self, text: &str) -> Option<String> {
        self.0.capture(text)
    }
}
