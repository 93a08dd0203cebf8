//! Bytes to text, for the files that the front end hands to a library.

use crate::base::text;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = textOfFile)]
pub fn text_of_file(file: &[u8]) -> String {
    text::decode(file)
}
