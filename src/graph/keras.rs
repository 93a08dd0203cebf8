//! Reads the summary of a Keras model, which is its `to_json()`, in the forms of Keras 2 and 3.

use super::node::{Input, Node, Nodes, damaged, oversized, printable, shape_text};
use crate::base::error::Result;
use serde_json::Value;
use std::collections::HashMap;

/// Parsed JSON takes many times its size.
const JSON_BYTES: usize = 16 << 20;

fn shape_of(sizes: &Value) -> Option<String> {
    let sizes = sizes.as_array().filter(|sizes| sizes.iter().all(|size| size.is_null() || size.is_i64()))?;
    Some(shape_text(sizes.iter().map(Value::as_i64)))
}

fn name_of(layer: &Value) -> &str {
    layer["name"].as_str().or(layer["config"]["name"].as_str()).unwrap_or("layer")
}

fn layers_of(model: &Value) -> &[Value] {
    model["config"]["layers"].as_array().map_or(&[], Vec::as_slice)
}

fn calls_of(layer: &Value) -> &[Value] {
    layer["inbound_nodes"].as_array().map_or(&[], Vec::as_slice)
}

fn attributes_of(layer: &Value) -> Vec<(String, String)> {
    let settings = layer["config"].as_object().into_iter().flatten();
    let text = |value: &Value| match (value.as_str(), value["class_name"].as_str()) {
        (Some(text), _) => text.into(),
        // An initialiser, a policy or the like, without the module that it is from.
        (_, Some(class)) if value["config"].is_object() => format!("{class} {}", value["config"]),
        _ => value.to_string(),
    };
    let shown = settings.filter(|(key, value)| !value.is_null() && !matches!(key.as_str(), "name" | "layers"));
    shown.map(|(key, value)| (printable(key), printable(&text(value)))).collect()
}

/// A layer that is called several times has a node for each call.
fn call_name(prefix: &str, layer: &str, call: usize) -> String {
    if call == 0 { format!("{prefix}{layer}") } else { format!("{prefix}{layer} ({})", call + 1) }
}

/// A tensor, which is written as its layer, the number of that layer's call, and the number of its output.
struct Reference<'a> {
    layer: &'a str,
    call: usize,
    port: usize,
    shape: Option<String>,
}

fn reference(value: &Value) -> Option<Reference<'_>> {
    let [layer, call, port, ..] = value.as_array()?.as_slice() else { return None };
    Some(Reference {
        layer: layer.as_str()?,
        call: call.as_u64()? as usize,
        port: port.as_u64()? as usize,
        shape: None,
    })
}

fn references_in(value: &Value) -> Vec<Reference<'_>> {
    if let Some(found) = reference(&value["keras_history"]) {
        return vec![Reference { shape: shape_of(&value["shape"]), ..found }];
    }
    match (reference(value), value) {
        // Keras 2 has the call's other arguments after the three.
        (Some(found), _) => std::iter::once(found).chain(references_in(&value[3])).collect(),
        (None, Value::Array(items)) => items.iter().flat_map(references_in).collect(),
        (None, Value::Object(fields)) => fields.values().flat_map(references_in).collect(),
        (None, _) => Vec::new(),
    }
}

/// The layers of a functional model.
struct Siblings<'a> {
    prefix: &'a str,
    /// By name, the number of its first listed call. Some nested models count their own making as a call.
    first_calls: HashMap<&'a str, usize>,
}

impl<'a> Siblings<'a> {
    fn of(model: &'a Value, prefix: &'a str) -> Self {
        let layers = layers_of(model);
        let mut last_calls = HashMap::new();
        let lists = layers.iter().map(|layer| &layer["inbound_nodes"]).chain([&model["config"]["output_layers"]]);
        for Reference { layer, call, .. } in lists.flat_map(references_in) {
            let last = last_calls.entry(layer).or_insert(call);
            *last = call.max(*last);
        }
        let first_call = |layer: &'a Value| {
            let last = last_calls.get(name_of(layer)).copied().unwrap_or(0);
            (name_of(layer), last.saturating_sub(calls_of(layer).len().saturating_sub(1)))
        };
        Self { prefix, first_calls: layers.iter().map(first_call).collect() }
    }

    fn tensors_in(&self, value: &Value) -> Vec<Input> {
        let input = |Reference { layer, call, port, shape }| {
            let call = call.saturating_sub(*self.first_calls.get(layer)?);
            Some(Input { port, shape, ..Input::of(call_name(self.prefix, layer, call)) })
        };
        references_in(value).into_iter().filter_map(input).collect()
    }
}

fn read_layer(layer: &Value, name: String, mut inputs: Vec<Input>, nodes: &mut Nodes) -> Result<()> {
    if let [only] = inputs.as_mut_slice() {
        only.shape = only.shape.take().or_else(|| shape_of(&layer["build_config"]["input_shape"]));
    }
    let is_inlined = !layers_of(layer).is_empty();
    if is_inlined {
        inputs = read_model(layer, &format!("{name}/"), inputs, nodes)?;
    }
    let op = layer["class_name"].as_str().unwrap_or("Layer").to_string();
    let declared = ["batch_shape", "batch_input_shape"].iter().find_map(|key| shape_of(&layer["config"][key]));
    let shapes = if op == "InputLayer" { vec![declared] } else { Vec::new() };
    nodes.push(Node { name, op, inputs, attributes: attributes_of(layer), shapes, is_inlined, ..Node::default() })
}

/// Gives its outputs. `given` is what a nested model is called with.
fn read_model(model: &Value, prefix: &str, given: Vec<Input>, nodes: &mut Nodes) -> Result<Vec<Input>> {
    let layers = layers_of(model);
    if model["config"]["output_layers"].is_null() {
        let mut previous = given;
        for layer in layers {
            let name = call_name(prefix, name_of(layer), 0);
            read_layer(layer, name.clone(), previous, nodes)?;
            previous = vec![Input::of(name)];
        }
        return Ok(previous);
    }
    let siblings = Siblings::of(model, prefix);
    let entrances = siblings.tensors_in(&model["config"]["input_layers"]);
    let fed: HashMap<String, Input> = entrances.into_iter().map(|entrance| entrance.node).zip(given).collect();
    for layer in layers {
        if calls_of(layer).is_empty() {
            let name = call_name(prefix, name_of(layer), 0);
            let inputs = fed.get(&name).cloned().into_iter().collect();
            read_layer(layer, name, inputs, nodes)?;
        }
        for (call, arguments) in calls_of(layer).iter().enumerate() {
            read_layer(layer, call_name(prefix, name_of(layer), call), siblings.tensors_in(arguments), nodes)?;
        }
    }
    Ok(siblings.tensors_in(&model["config"]["output_layers"]))
}

pub fn read(json: &[u8], nodes: &mut Nodes) -> Result<()> {
    if json.len() > JSON_BYTES {
        return Err(oversized("a Keras model's summary is over 16 MiB"));
    }
    let model: Value = serde_json::from_slice(json).map_err(damaged)?;
    if !model["class_name"].is_string() {
        return Err(damaged("it is no Keras model"));
    }
    // A subclass of Model does not list its layers.
    if layers_of(&model).is_empty() {
        return read_layer(&model, name_of(&model).into(), Vec::new(), nodes);
    }
    read_model(&model, "", Vec::new(), nodes).map(drop)
}
