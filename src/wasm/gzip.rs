//! In the logs module, since the workers that read compressed logs have no other.

use crate::base::gzip::Gunzip;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = Gunzip)]
#[derive(Default)]
pub struct JsGunzip(Gunzip);

#[wasm_bindgen(js_class = Gunzip)]
impl JsGunzip {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn read(&mut self) -> Uint8Array {
        self.0.read().into()
    }

    #[wasm_bindgen(js_name = isDamaged)]
    pub fn is_damaged(&self) -> bool {
        self.0.is_damaged()
    }

    #[wasm_bindgen(js_name = isWhole)]
    pub fn is_whole(&self) -> bool {
        self.0.is_whole()
    }
}
