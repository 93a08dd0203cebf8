//! A panic is a bug of ours. Left alone it would be a bare trap, which tells a bug report nothing.

use js_sys::WebAssembly::RuntimeError;
use wasm_bindgen::prelude::*;

/// Throws what a trap would, so that callers know the instance is spoilt, but with the panic's place and message.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(RuntimeError::new(&format!("tensorpane {panic}")).into());
    }));
}
