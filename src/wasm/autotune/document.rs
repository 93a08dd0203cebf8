//! JavaScript values, as the reader of models sees them.

use super::ready::read_node;
use super::room::make_room;
use super::strings::Strings;
use crate::autotune::json::Document;
use crate::autotune::proto::Node;
use js_sys::{Array, JsString, Object};
use std::cell::RefCell;
use wasm_bindgen::convert::TryFromJsValue;
use wasm_bindgen::prelude::*;

/// About what a node takes once it is read and analysed.
const MEMORY_PER_NODE: usize = 1500;

#[wasm_bindgen(typescript_custom_section)]
const INSPECTOR: &str = "export interface Inspector {
  describe(value: unknown): string;
  isPlainObject(value: unknown): boolean;
  isReadyNode(value: unknown): boolean;
}";

#[wasm_bindgen]
extern "C" {
    /// Questions that JavaScript answers in one call: www/lib/pipeline/inspector.ts.
    #[wasm_bindgen(typescript_type = "Inspector")]
    pub type Inspector;
    #[wasm_bindgen(method)]
    fn describe(this: &Inspector, value: &JsValue) -> String;
    #[wasm_bindgen(method, js_name = isPlainObject)]
    fn is_plain_object(this: &Inspector, value: &JsValue) -> bool;
    #[wasm_bindgen(method, js_name = isReadyNode)]
    fn is_ready_node(this: &Inspector, value: &JsValue) -> bool;

    type Record;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Record, key: &JsValue) -> JsValue;
}

pub struct JsDocument<'a> {
    inspector: &'a Inspector,
    /// The names of fields, each of which is made into a JavaScript string once.
    keys: RefCell<Vec<(&'static str, JsValue)>>,
    strings: RefCell<Strings>,
}

impl<'a> JsDocument<'a> {
    pub fn new(inspector: &'a Inspector) -> Self {
        Self { inspector, keys: RefCell::default(), strings: RefCell::default() }
    }
}

impl Document for JsDocument<'_> {
    type Value = JsValue;

    fn is_absent(&self, value: &JsValue) -> bool {
        value.is_null_or_undefined()
    }

    fn boolean(&self, value: &JsValue) -> Option<bool> {
        value.as_bool()
    }

    fn number(&self, value: &JsValue) -> Option<f64> {
        // JSON has its integers as strings, and this test is the cheaper one.
        if value.is_string() { None } else { value.as_f64() }
    }

    fn bigint(&self, value: &JsValue) -> Option<i128> {
        if !value.is_bigint() {
            return None;
        }
        let signed = i64::try_from_js_value_ref(value);
        signed.map(i128::from).or_else(|| u64::try_from_js_value_ref(value).map(i128::from))
    }

    /// Rust's own parser would add 13 KB to the download.
    fn parse_decimal(&self, text: &str) -> f64 {
        js_sys::parse_float(text)
    }

    fn text(&self, value: &JsValue) -> Option<String> {
        value.as_string()
    }

    fn items(&self, value: &JsValue) -> Option<impl ExactSizeIterator<Item = JsValue>> {
        value.dyn_ref::<Array>().map(|array| array.clone().into_iter())
    }

    fn is_object(&self, value: &JsValue) -> bool {
        self.inspector.is_plain_object(value)
    }

    fn field(&self, object: &JsValue, name: &'static str) -> Option<JsValue> {
        let mut keys = self.keys.borrow_mut();
        let index = keys.iter().position(|&(known, _)| std::ptr::eq(known, name)).unwrap_or_else(|| {
            keys.push((name, name.into()));
            keys.len() - 1
        });
        Some(object.unchecked_ref::<Record>().get(&keys[index].1)).filter(|value| !self.is_absent(value))
    }

    fn entries(&self, object: &JsValue) -> impl ExactSizeIterator<Item = (String, JsValue)> {
        let keys = Object::keys(object.unchecked_ref::<Object>());
        make_room((keys.length() as usize).saturating_mul(MEMORY_PER_NODE));
        keys.into_iter().map(|key: JsValue| {
            let value = object.unchecked_ref::<Record>().get(&key);
            (key.unchecked_into::<JsString>().into(), value)
        })
    }

    fn describe(&self, value: &JsValue) -> String {
        self.inspector.describe(value)
    }

    fn ready_node(&self, value: &JsValue) -> Option<Node> {
        if self.inspector.is_ready_node(value) { read_node(value, &mut self.strings.borrow_mut()) } else { None }
    }
}
