//! Queries of the store. Columns of results cross as typed arrays.

use super::convert::{array, floats, from_js, object, to_js};
use super::store::JsStore;
use crate::query::{self, Curve, CurveQuery, Extent, Line, ScoreQuery};
use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;

fn extent(extent: Extent) -> JsValue {
    if extent.is_empty() {
        JsValue::UNDEFINED
    } else {
        array(&mut [extent.low, extent.high].into_iter().map(JsValue::from))
    }
}

/// Columns as views of one buffer, which a worker can hand over without a copy.
struct Slab {
    numbers: Float64Array,
    used: u32,
}

impl Slab {
    fn for_curves(curves: &[Curve]) -> Self {
        let mut len = 0;
        for curve in curves {
            len += curve.line.columns().iter().map(|column| column.len()).sum::<usize>();
            len += curve.branches.iter().chain([&curve.non_finite]).map(|line| 2 * line.x.len()).sum::<usize>();
        }
        Self { numbers: Float64Array::new_with_length(len as u32), used: 0 }
    }

    fn column(&mut self, column: &[f64]) -> JsValue {
        let view = self.numbers.subarray(self.used, self.used + column.len() as u32);
        view.copy_from(column);
        self.used += column.len() as u32;
        view.into()
    }

    fn optional(&mut self, column: &[f64]) -> JsValue {
        if column.is_empty() { JsValue::UNDEFINED } else { self.column(column) }
    }

    fn points(&mut self, line: &Line) -> JsValue {
        object(&[("x", self.column(&line.x)), ("y", self.column(&line.y))])
    }

    fn curve(&mut self, curve: &Curve) -> Result<JsValue, JsValue> {
        let Line { x, y, raw, step, low, high, count } = &curve.line;
        Ok(object(&[
            ("x", self.column(x)),
            ("y", self.column(y)),
            ("raw", self.optional(raw)),
            ("step", self.optional(step)),
            ("low", self.optional(low)),
            ("high", self.optional(high)),
            ("runs", self.optional(count)),
            ("branches", array(&mut curve.branches.iter().map(|branch| self.points(branch)))),
            (
                "nonFinite",
                if curve.non_finite.x.is_empty() { JsValue::UNDEFINED } else { self.points(&curve.non_finite) },
            ),
            ("nonPositive", (curve.non_positive as u32).into()),
            ("unplaced", (curve.unplaced as u32).into()),
            ("counts", to_js(&curve.counts)?),
        ]))
    }
}

#[wasm_bindgen(js_class = Store)]
impl JsStore {
    pub fn curves(&self, request: JsValue) -> Result<JsValue, JsValue> {
        let result = query::curves(&self.0, &from_js(request)?)?;
        let mut slab = Slab::for_curves(&result.curves);
        let curves: Array = result.curves.iter().map(|curve| slab.curve(curve)).collect::<Result<_, _>>()?;
        Ok(object(&[
            ("curves", curves.into()),
            ("xRange", extent(result.x)),
            ("yRange", extent(result.y)),
            ("smoothing", result.weight.into()),
        ]))
    }

    pub fn summarize(&self, request: JsValue) -> Result<JsValue, JsValue> {
        let query: CurveQuery = from_js(request)?;
        to_js(&query::summarize(&self.0, &query.lines, query.center)?)
    }

    pub fn scores(&self, request: JsValue) -> Result<JsValue, JsValue> {
        let query: ScoreQuery = from_js(request)?;
        to_js(&query::scores(&self.0, &query)?)
    }

    pub fn distribution(&self, member: JsValue, bins: usize, every_point: bool) -> Result<JsValue, JsValue> {
        let result = query::distribution(&self.0, &from_js(member)?, bins, every_point)?;
        Ok(object(&[
            ("steps", floats(&result.steps)),
            ("range", extent(result.range)),
            ("shares", floats(&result.shares)),
            ("percentiles", floats(&result.percentiles)),
            ("clippedSteps", floats(&result.clipped)),
            ("counts", to_js(&result.counts)?),
        ]))
    }
}
