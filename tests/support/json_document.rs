//! serde_json's values as a document, where the package has JavaScript's. The fuzz target uses this too.

use serde_json::Value;
use std::marker::PhantomData;
use tensorpane::autotune::json::{Document, read_model};
use tensorpane::autotune::proto::ModelProto;
use tensorpane::base::error::Result;

pub fn model_from(json: &Value) -> Result<ModelProto> {
    read_model(&Parsed::default(), &json)
}

#[derive(Default)]
pub struct Parsed<'a>(PhantomData<&'a Value>);

impl<'a> Document for Parsed<'a> {
    type Value = &'a Value;

    fn is_absent(&self, value: &&'a Value) -> bool {
        value.is_null()
    }

    fn boolean(&self, value: &&'a Value) -> Option<bool> {
        value.as_bool()
    }

    fn number(&self, value: &&'a Value) -> Option<f64> {
        value.as_f64()
    }

    fn bigint(&self, _: &&'a Value) -> Option<i128> {
        None
    }

    fn parse_decimal(&self, text: &str) -> f64 {
        text.parse().expect("the reader passes on only numbers")
    }

    fn text(&self, value: &&'a Value) -> Option<String> {
        value.as_str().map(String::from)
    }

    fn items(&self, value: &&'a Value) -> Option<impl ExactSizeIterator<Item = &'a Value>> {
        value.as_array().map(|items| items.iter())
    }

    fn is_object(&self, value: &&'a Value) -> bool {
        value.is_object()
    }

    fn field(&self, object: &&'a Value, name: &'static str) -> Option<&'a Value> {
        object.get(name).filter(|value| !value.is_null())
    }

    fn entries(&self, object: &&'a Value) -> impl ExactSizeIterator<Item = (String, &'a Value)> {
        let object = object.as_object().expect("the reader asks only objects for their entries");
        object.iter().map(|(key, value)| (key.clone(), value))
    }

    fn describe(&self, value: &&'a Value) -> String {
        value.to_string()
    }
}
