//! Bytes to text, for the files that the front end hands to a library.

use crate::base::text;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = decodeText)]
pub fn decode_text(file: &[u8]) -> String {
    text::decode(file)
}
