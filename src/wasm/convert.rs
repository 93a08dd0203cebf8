//! Errors, options and small results. Bulk data crosses as typed arrays instead.

use crate::base::error::{Error, ErrorKind};
use crate::batch::Place;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let js: js_sys::Error = match error.kind {
            ErrorKind::Type => js_sys::TypeError::new(&error.message).into(),
            _ => js_sys::Error::new(&error.message),
        };
        js.set_name(error.kind.name());
        set(&js, "code", error.code);
        js.into()
    }
}

/// Sets a property of an object that this crate made.
pub fn set(object: &js_sys::Object, key: &str, value: impl Into<JsValue>) {
    // Only frozen objects and proxies can refuse.
    let _ = js_sys::Reflect::set(object, &key.into(), &value.into());
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Error> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| {
        let cause: js_sys::Error = JsValue::from(cause).unchecked_into();
        Error::new(ErrorKind::Type, "INVALID_OPTIONS", format!("invalid options: {}", String::from(cause.message())))
    })
}

/// `i64` and `u64` become bigints, and so does `usize`: use `u32` or `f64` for a JavaScript number.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> Result<JsValue, JsValue> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    Ok(value.serialize(&serializer)?)
}

/// A copy, which stays valid when memory grows.
pub fn floats(numbers: &[f64]) -> JsValue {
    js_sys::Float64Array::from(numbers).into()
}

pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    properties.iter().for_each(|(key, value)| set(&object, key, value));
    object.into()
}

pub fn array(items: &mut dyn Iterator<Item = JsValue>) -> JsValue {
    items.collect::<js_sys::Array>().into()
}

/// `file` is the store's number for it.
pub fn place_in(file: usize, place: Place) -> JsValue {
    object(&[
        ("file", (file as u32).into()),
        ("offset", (place.offset as f64).into()),
        ("length", place.length.into()),
        ("checksum", place.checksum.into()),
        ("index", place.index.into()),
    ])
}
