//! The boosted-tree kernels.

use super::convert::set;
use super::operand::{Held, Operand};
use crate::base::error::Result;
use crate::boosted::{self, Batch, Regularisation, Scope, Split, SummaryView};
use js_sys::{Array, Float32Array, Int32Array, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export type BatchOperands =
    Record<'nodeIds' | 'gradients' | 'hessians' | 'featureIndices' | 'featureValues' | 'featureShape', Operand>;
export type SummaryOperands = Record<'indices' | 'values' | 'shape', Operand>;
export type Penalties = Record<'l1' | 'l2' | 'treeComplexity' | 'minNodeWeight', number>;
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

    #[wasm_bindgen(typescript_type = "SummaryOperands")]
    pub type SummaryOperands;
    #[wasm_bindgen(method, getter)]
    fn indices(this: &SummaryOperands) -> Operand;
    #[wasm_bindgen(method, getter)]
    fn values(this: &SummaryOperands) -> Operand;
    #[wasm_bindgen(method, getter)]
    fn shape(this: &SummaryOperands) -> Operand;

    #[wasm_bindgen(typescript_type = "Penalties")]
    pub type Penalties;
    #[wasm_bindgen(method, getter)]
    fn l1(this: &Penalties) -> f32;
    #[wasm_bindgen(method, getter)]
    fn l2(this: &Penalties) -> f32;
    #[wasm_bindgen(method, getter, js_name = treeComplexity)]
    fn tree_complexity(this: &Penalties) -> f32;
    #[wasm_bindgen(method, getter, js_name = minNodeWeight)]
    fn min_node_weight(this: &Penalties) -> f32;
}

/// What a [`SummaryView`] borrows.
pub struct HeldSummary {
    indices: Held,
    values: Held,
    shape: Held,
}

impl SummaryOperands {
    pub fn hold(&self) -> HeldSummary {
        HeldSummary { indices: self.indices().hold(), values: self.values().hold(), shape: self.shape().hold() }
    }
}

impl HeldSummary {
    pub fn view(&self) -> Result<SummaryView<'_>> {
        Ok(SummaryView { indices: self.indices.view()?, values: self.values.view()?, shape: self.shape.view()? })
    }
}

impl From<&Penalties> for Regularisation {
    fn from(penalties: &Penalties) -> Self {
        Self {
            l1: penalties.l1(),
            l2: penalties.l2(),
            tree_complexity: penalties.tree_complexity(),
            min_node_weight: penalties.min_node_weight(),
        }
    }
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
