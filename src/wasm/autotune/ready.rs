//! Reads a node that the inspector has found to be ready. Typed getters need no handle and no check for each value, which
//! makes this several times faster than the reader of any document.

use super::strings::Strings;
use crate::autotune::proto::{NODE_CLASSES, Node, Parameter};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type JsNode;
    #[wasm_bindgen(method, getter)]
    fn id(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter)]
    fn name(this: &JsNode) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn autotune(this: &JsNode) -> bool;
    #[wasm_bindgen(method, getter = bufferedBytes)]
    fn buffered_bytes(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = bufferedElements)]
    fn buffered_elements(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = bytesConsumed)]
    fn bytes_consumed(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = bytesProduced)]
    fn bytes_produced(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = numElements)]
    fn num_elements(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = processingTime)]
    fn processing_time(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter = recordMetrics)]
    fn record_metrics(this: &JsNode) -> bool;
    #[wasm_bindgen(method, getter)]
    fn parameters(this: &JsNode) -> Array;
    #[wasm_bindgen(method, getter = inputProcessingTimeSum)]
    fn input_processing_time_sum(this: &JsNode) -> f64;
    #[wasm_bindgen(method, getter = inputProcessingTimeCount)]
    fn input_processing_time_count(this: &JsNode) -> i64;
    #[wasm_bindgen(method, getter)]
    fn inputs(this: &JsNode) -> Ids;
    #[wasm_bindgen(method, getter = nodeClass)]
    fn node_class(this: &JsNode) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn ratio(this: &JsNode) -> f64;
    #[wasm_bindgen(method, getter = memoryRatio)]
    fn memory_ratio(this: &JsNode) -> f64;

    type JsParameter;
    #[wasm_bindgen(method, getter)]
    fn name(this: &JsParameter) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn value(this: &JsParameter) -> f64;
    #[wasm_bindgen(method, getter = stateValue)]
    fn state_value(this: &JsParameter) -> f64;
    #[wasm_bindgen(method, getter)]
    fn min(this: &JsParameter) -> f64;
    #[wasm_bindgen(method, getter)]
    fn max(this: &JsParameter) -> f64;
    #[wasm_bindgen(method, getter)]
    fn tunable(this: &JsParameter) -> bool;

    /// An array of bigints.
    type Ids;
    #[wasm_bindgen(method, getter)]
    fn length(this: &Ids) -> u32;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Ids, index: u32) -> i64;
}

/// None if the node's class has no known name.
pub fn read_node(value: &JsValue, strings: &mut Strings) -> Option<Node> {
    let node: &JsNode = value.unchecked_ref();
    let class = strings.read(node.node_class());
    let node_class = NODE_CLASSES.iter().position(|&name| name == class)? as i32;
    let inputs = node.inputs();
    Some(Node {
        id: node.id(),
        name: strings.read(node.name()).into(),
        autotune: node.autotune(),
        buffered_bytes: node.buffered_bytes(),
        buffered_elements: node.buffered_elements(),
        bytes_consumed: node.bytes_consumed(),
        bytes_produced: node.bytes_produced(),
        num_elements: node.num_elements(),
        processing_time: node.processing_time(),
        record_metrics: node.record_metrics(),
        parameters: node.parameters().iter().map(|item| read_parameter(item.unchecked_ref(), strings)).collect(),
        input_processing_time_sum: node.input_processing_time_sum(),
        input_processing_time_count: node.input_processing_time_count(),
        inputs: (0..inputs.length()).map(|index| inputs.get(index)).collect(),
        node_class,
        ratio: node.ratio(),
        memory_ratio: node.memory_ratio(),
    })
}

fn read_parameter(parameter: &JsParameter, strings: &mut Strings) -> Parameter {
    Parameter {
        name: strings.read(parameter.name()).into(),
        value: parameter.value(),
        state_value: parameter.state_value(),
        min: parameter.min(),
        max: parameter.max(),
        tunable: parameter.tunable(),
    }
}
