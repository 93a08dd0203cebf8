//! What a search for splits takes.

use super::{Held, Operand};
use crate::base::error::Result;
use crate::boosted::{Regularisation, SummaryView};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export type SummaryOperands = Record<'indices' | 'values' | 'shape', Operand>;
export type Penalties = Record<'l1' | 'l2' | 'treeComplexity' | 'minNodeWeight', number>;
";

#[wasm_bindgen]
extern "C" {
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
