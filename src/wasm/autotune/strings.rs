//! Texts that cross the boundary again and again.

use js_sys::JsString;
use wasm_bindgen::prelude::*;

/// A few texts in both forms. Thousands of nodes share a few names, and converting one costs far more
/// than comparing it.
#[derive(Default)]
pub struct Strings(Vec<(String, JsValue)>);

impl Strings {
    const MAX: usize = 16;

    pub fn write(&mut self, text: &str) -> &JsValue {
        let index = self.0.iter().position(|(known, _)| known == text);
        let index = index.unwrap_or_else(|| self.remember(text.into(), text.into()));
        &self.0[index].1
    }

    pub fn read(&mut self, value: JsValue) -> &str {
        let index = self.0.iter().position(|(_, known)| *known == value);
        let index = index.unwrap_or_else(|| self.remember(value.unchecked_ref::<JsString>().into(), value));
        &self.0[index].0
    }

    /// Once the list is full, each new text takes the last place.
    fn remember(&mut self, text: String, value: JsValue) -> usize {
        self.0.truncate(Self::MAX - 1);
        self.0.push((text, value));
        self.0.len() - 1
    }
}
