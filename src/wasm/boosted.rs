//! The boosted-tree kernels.

use super::convert::set;
use super::tensor::{Held, Operand};
use crate::base::error::Result;
use crate::boosted::{self, Batch, Regularisation, Scope, Split, SummaryView};
use js_sys::{Array, Float32Array, Int32Array, Object};
use wasm_bindgen::prelude::*;

fn hold(tensors: &Array, index: u32) -> Held {
    tensors.get(index).unchecked_ref::<Operand>().hold()
}

/// `tensors` are in the order of [`Batch`].
#[wasm_bindgen(
    js_name = sparseAggregate,
    unchecked_return_type = "{ indices: Int32Array; values: Float32Array; shape: Int32Array }"
)]
pub fn sparse_aggregate(
    #[wasm_bindgen(unchecked_param_type = "Operand[]")] tensors: &Array,
    max_splits: i32,
    num_buckets: i32,
) -> Result<Object> {
    let summary = boosted::aggregate(&Batch {
        node_ids: hold(tensors, 0).view()?,
        gradients: hold(tensors, 1).view()?,
        hessians: hold(tensors, 2).view()?,
        feature_indices: hold(tensors, 3).view()?,
        feature_values: hold(tensors, 4).view()?,
        feature_shape: hold(tensors, 5).view()?,
        max_splits,
        num_buckets,
    })?;
    let result = Object::new();
    set(&result, "indices", Int32Array::from(summary.indices.as_flattened()));
    set(&result, "values", Float32Array::from(&summary.values[..]));
    set(&result, "shape", Int32Array::from(&summary.shape[..]));
    Ok(result)
}

/// `tensors` are the node range, then the summary's indices, values and shape.
#[wasm_bindgen(
    js_name = sparseBestSplits,
    unchecked_return_type = "Record<'nodes' | 'features' | 'thresholds' | 'defaultLeft', Int32Array> &
        Record<'gains' | 'leftWeights' | 'rightWeights', Float32Array>"
)]
pub fn sparse_best_splits(
    #[wasm_bindgen(unchecked_param_type = "Operand[]")] tensors: &Array,
    l1: f32,
    l2: f32,
    tree_complexity: f32,
    min_node_weight: f32,
    per_feature: bool,
) -> Result<Object> {
    let splits = boosted::best_splits(
        &SummaryView {
            indices: hold(tensors, 1).view()?,
            values: hold(tensors, 2).view()?,
            shape: hold(tensors, 3).view()?,
        },
        hold(tensors, 0).view()?,
        Regularisation { l1, l2, tree_complexity, min_node_weight },
        if per_feature { Scope::Feature } else { Scope::Node },
    )?;
    let integers = |field: fn(&Split) -> i32| Int32Array::from(&splits.iter().map(field).collect::<Vec<_>>()[..]);
    let floats = |field: fn(&Split) -> f32| Float32Array::from(&splits.iter().map(field).collect::<Vec<_>>()[..]);
    let result = Object::new();
    set(&result, "nodes", integers(|split| split.node));
    set(&result, "features", integers(|split| split.feature));
    set(&result, "thresholds", integers(|split| split.threshold));
    set(&result, "defaultLeft", integers(|split| split.default_left.into()));
    set(&result, "gains", floats(|split| split.gain));
    set(&result, "leftWeights", floats(|split| split.left_weight));
    set(&result, "rightWeights", floats(|split| split.right_weight));
    Ok(result)
}
