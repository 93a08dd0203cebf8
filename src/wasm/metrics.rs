use super::convert::{array, object};
use crate::base::natural;
use crate::metrics::{self, Nested};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells maps from leaves, which is a matter of JavaScript's types: see `www/lib/nested.ts`.
    pub type Maps;
    #[wasm_bindgen(method)]
    fn entries(this: &Maps, value: &JsValue) -> Option<Array>;
    #[wasm_bindgen(method)]
    fn rebuild(this: &Maps, like: &JsValue, entries: JsValue) -> JsValue;
}

#[derive(Clone)]
struct Node<'a>(&'a Maps, JsValue);

fn pairs(entries: Vec<(String, Node)>) -> JsValue {
    array(&mut entries.into_iter().map(|(key, node)| Array::of2(&key.into(), &node.1).into()))
}

impl Nested for Node<'_> {
    fn entries(&self) -> Option<Vec<(String, Self)>> {
        let entry = |pair: JsValue| {
            let pair: Array = pair.unchecked_into();
            (pair.get(0).as_string().unwrap_or_default(), Node(self.0, pair.get(1)))
        };
        Some(self.0.entries(&self.1)?.iter().map(entry).collect())
    }

    fn is_null(&self) -> bool {
        self.1.is_null() || self.1.is_undefined()
    }

    fn with_entries(&self, entries: Vec<(String, Self)>) -> Self {
        Node(self.0, self.0.rebuild(&self.1, pairs(entries)))
    }
}

#[wasm_bindgen(js_name = rewrapMetrics)]
pub fn rewrap_metrics(maps: &Maps, metrics: JsValue, path: Vec<String>) -> Result<JsValue, JsValue> {
    Ok(metrics::rewrap(&Node(maps, metrics), &path)?.1)
}

#[wasm_bindgen(js_name = flattenMetrics)]
pub fn flatten_metrics(maps: &Maps, metrics: JsValue) -> Result<JsValue, JsValue> {
    Ok(pairs(metrics::flatten(&Node(maps, metrics))?))
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn indices(indices: Vec<usize>) -> JsValue {
    array(&mut indices.into_iter().map(|index| (index as u32).into()))
}

#[wasm_bindgen(js_name = naturalOrder)]
pub fn natural_order(names: Vec<String>) -> JsValue {
    indices(natural::natural_order(&borrowed(&names)))
}

#[wasm_bindgen(js_name = groupTags)]
pub fn group_tags(tags: Vec<String>) -> JsValue {
    let groups = metrics::group_tags(&borrowed(&tags));
    array(
        &mut groups.into_iter().map(|(name, members)| object(&[("name", name.into()), ("members", indices(members))])),
    )
}
