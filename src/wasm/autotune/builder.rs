//! A model and the nodes of an analysis as JavaScript objects, at one call for each object. serde-wasm-bindgen makes
//! several calls for each field, and takes six times as long.

use super::strings::Strings;
use crate::autotune::NodeShare;
use crate::autotune::proto::{ALGORITHMS, ModelProto, NODE_CLASSES, Node, OptimizationParams, Parameter, enum_name};
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// www/lib/pipeline/builder.ts.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Builder;
    #[wasm_bindgen(method)]
    fn model(
        this: &Builder,
        nodes: &Slots,
        output: i64,
        id_counter: i64,
        optimization_params: JsValue,
        gap_times: &Array,
        dataset_name: &str,
    ) -> JsValue;
    #[wasm_bindgen(method, js_name = optimizationParams)]
    fn optimization_params(
        this: &Builder,
        algorithm: &JsValue,
        cpu_budget: i64,
        ram_budget: i64,
        model_input_time: f64,
    ) -> JsValue;
    #[wasm_bindgen(method)]
    fn node(
        this: &Builder,
        id: i64,
        name: &JsValue,
        autotune: bool,
        buffered_bytes: i64,
        buffered_elements: i64,
        bytes_consumed: i64,
        bytes_produced: i64,
        num_elements: i64,
        processing_time: i64,
        record_metrics: bool,
        parameters: &Array,
        input_processing_time_sum: f64,
        input_processing_time_count: i64,
        inputs: &Slots,
        node_class: &JsValue,
        ratio: f64,
        memory_ratio: f64,
    ) -> JsValue;
    #[wasm_bindgen(method)]
    fn parameter(
        this: &Builder,
        name: &JsValue,
        value: f64,
        state_value: f64,
        min: f64,
        max: f64,
        tunable: bool,
    ) -> JsValue;
    #[wasm_bindgen(method, js_name = nodeShare)]
    fn node_share(
        this: &Builder,
        node_id: i64,
        name: &JsValue,
        self_time: f64,
        time_share: f64,
        parallelism: f64,
    ) -> JsValue;

    /// An object or an array.
    type Slots;
    #[wasm_bindgen(method, indexing_setter)]
    fn set_by_number(this: &Slots, key: i32, value: &JsValue);
    #[wasm_bindgen(method, indexing_setter)]
    fn set_by_bigint(this: &Slots, key: i64, value: &JsValue);
    #[wasm_bindgen(method, indexing_setter)]
    fn set_id(this: &Slots, index: u32, id: i64);
}

pub struct Writer<'a> {
    builder: &'a Builder,
    names: Strings,
    enums: Strings,
}

impl<'a> Writer<'a> {
    pub fn new(builder: &'a Builder) -> Self {
        Self { builder, names: Strings::default(), enums: Strings::default() }
    }

    pub fn model(&mut self, model: &ModelProto) -> JsValue {
        let nodes: Slots = Object::new().unchecked_into();
        for entry in &model.nodes {
            let node = self.node(&entry.value);
            // A bigint key goes by way of a string.
            match i32::try_from(entry.key) {
                Ok(key) => nodes.set_by_number(key, &node),
                Err(_) => nodes.set_by_bigint(entry.key, &node),
            }
        }
        let params = model.optimization_params.map(|params| self.optimization_params(&params));
        let gap_times = array(&model.gap_times, |&gap| gap.into());
        self.builder.model(&nodes, model.output, model.id_counter, params.into(), &gap_times, &model.dataset_name)
    }

    pub fn node_shares(&mut self, shares: &[NodeShare]) -> Array {
        array(shares, |share| {
            let name = self.names.write(share.name);
            self.builder.node_share(share.id, name, share.self_time, share.time_share, share.parallelism)
        })
    }

    fn optimization_params(&mut self, params: &OptimizationParams) -> JsValue {
        let algorithm = self.enumeration(&ALGORITHMS, params.algorithm);
        self.builder.optimization_params(&algorithm, params.cpu_budget, params.ram_budget, params.model_input_time)
    }

    fn node(&mut self, node: &Node) -> JsValue {
        let parameters = array(&node.parameters, |parameter| self.parameter(parameter));
        let inputs: Slots = Array::new_with_length(node.inputs.len() as u32).unchecked_into();
        for (index, &id) in (0..).zip(&node.inputs) {
            inputs.set_id(index, id);
        }
        let node_class = self.enumeration(&NODE_CLASSES, node.node_class);
        self.builder.node(
            node.id,
            self.names.write(&node.name),
            node.autotune,
            node.buffered_bytes,
            node.buffered_elements,
            node.bytes_consumed,
            node.bytes_produced,
            node.num_elements,
            node.processing_time,
            node.record_metrics,
            &parameters,
            node.input_processing_time_sum,
            node.input_processing_time_count,
            &inputs,
            &node_class,
            node.ratio,
            node.memory_ratio,
        )
    }

    fn parameter(&mut self, parameter: &Parameter) -> JsValue {
        let &Parameter { ref name, value, state_value, min, max, tunable } = parameter;
        self.builder.parameter(self.names.write(name), value, state_value, min, max, tunable)
    }

    fn enumeration(&mut self, names: &[&'static str], number: i32) -> JsValue {
        enum_name(names, number).map_or_else(|| number.into(), |name| self.enums.write(name).clone())
    }
}

/// Of the exact length: an array that is pushed to takes room for 17 items.
fn array<T>(items: &[T], mut write: impl FnMut(&T) -> JsValue) -> Array {
    let array = Array::new_with_length(items.len() as u32);
    for (index, item) in (0..).zip(items) {
        array.set(index, write(item));
    }
    array
}
