#![no_main]

#[path = "../../tests/support/json_document.rs"]
mod json_document;

use json_document::model_from;
use serde_json::Value;
use tensorpane::autotune::json::to_json;

// Whatever the reader accepts has a canonical form, which reads back as itself.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Most inputs are not JSON, or not a model, and to refuse those is right.
    let Ok(json) = serde_json::from_slice::<Value>(bytes) else { return };
    let Ok(model) = model_from(&json) else { return };
    let canonical = serde_json::to_value(to_json(&model)).unwrap();
    let again = model_from(&canonical).unwrap();
    assert_eq!(serde_json::to_value(to_json(&again)).unwrap(), canonical);
});
