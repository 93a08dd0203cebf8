//! The boosted-tree kernels.

use super::convert::set;
use super::operand::Operand;
use super::operand::summary::{Penalties, SummaryOperands};
use crate::base::error::Result;
use crate::boosted::{self, Batch, Scope, Split};
use js_sys::{Array, Float32Array, Int32Array, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export type BatchOperands =
    Record<'nodeIds' | 'gradients' | 'hessians' | 'featureIndices' | 'featureValues' | 'featureShape', Operand>;
";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "BatchOperands")]
    pub type BatchOperands;
    #[wasm_bindgen(method, getter, js_name = nodeIds)]
    fn node_ids(this: &BatchOperands) -> Operand;
    #[wasm_bindgen(method, getter)]
    fn gradients(this: &BatchOperands) -> Operand;
    #[wasm_bindgen(method, getter)]
    fn hessians(this: &BatchOperands) -> Operand;
    #[wasm_bindgen(method, getter, js_name = featureIndices)]
    fn feature_indices(this: &BatchOperands) -> Operand;
    #[wasm_bindgen(method, getter, js_name = featureValues)]
    fn feature_values(this: &BatchOperands) -> Operand;
    #[wasm_bindgen(method, getter, js_name = featureShape)]
    fn feature_shape(this: &BatchOperands) -> Operand;
}

#[wasm_bindgen(
    js_name = sparseAggregate,
    unchecked_return_type = "{ indices: Int32Array; values: Float32Array; shape: Int32Array }"
)]
pub fn sparse_aggregate(batch: &BatchOperands, max_splits: i32, num_buckets: i32) -> Result<Object> {
    let summary = boosted::aggregate(&Batch {
        node_ids: batch.node_ids().hold().view()?,
        gradients: batch.gradients().hold().view()?,
        hessians: batch.hessians().hold().view()?,
        feature_indices: batch.feature_indices().hold().view()?,
        feature_values: batch.feature_values().hold().view()?,
        feature_shape: batch.feature_shape().hold().view()?,
        max_splits,
        num_buckets,
    })?;
    let result = Object::new();
    set(&result, "indices", Int32Array::from(summary.indices.as_flattened()));
    set(&result, "values", Float32Array::from(&summary.values[..]));
    set(&result, "shape", Int32Array::from(&summary.shape[..]));
    Ok(result)
}

#[wasm_bindgen(
    js_name = sparseBestSplits,
    unchecked_return_type = "Record<'nodes' | 'features' | 'thresholds', Int32Array> &
        Record<'gains' | 'leftWeights' | 'rightWeights', Float32Array> & { defaultLeft: boolean[] }"
)]
pub fn sparse_best_splits(summary: &SummaryOperands, node_id_range: &Operand, penalties: &Penalties) -> Result<Object> {
    let splits =
        boosted::best_splits(&summary.hold().view()?, node_id_range.hold().view()?, penalties.into(), Scope::Node)?;
    let integers = |field: fn(&Split) -> i32| Int32Array::from(&splits.iter().map(field).collect::<Vec<_>>()[..]);
    let floats = |field: fn(&Split) -> f32| Float32Array::from(&splits.iter().map(field).collect::<Vec<_>>()[..]);
    let default_left: Array = splits.iter().map(|split| JsValue::from(split.default_left)).collect();
    let result = Object::new();
    set(&result, "nodes", integers(|split| split.node));
    set(&result, "features", integers(|split| split.feature));
    set(&result, "thresholds", integers(|split| split.threshold));
    set(&result, "defaultLeft", default_left);
    set(&result, "gains", floats(|split| split.gain));
    set(&result, "leftWeights", floats(|split| split.left_weight));
    set(&result, "rightWeights", floats(|split| split.right_weight));
    Ok(result)
}
