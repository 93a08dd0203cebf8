//! Appended metrics may hold 16-bit floats, which JavaScript keeps as their bits.

use half::{bf16, f16};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = fromFloat16)]
pub fn from_float16(bits: u16) -> f64 {
    f16::from_bits(bits).to_f64()
}

#[wasm_bindgen(js_name = fromBfloat16)]
pub fn from_bfloat16(bits: u16) -> f64 {
    bf16::from_bits(bits).to_f64()
}
