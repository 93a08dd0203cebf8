use super::convert::{array, floats, from_js, object, to_js};
use super::store::JsStore;
use crate::query::{self, Axis, Band, Center, Curve, CurveQuery, Extent, Line, Smoothing, Source};
use js_sys::Float64Array;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// As `www/lib/logs/query.ts` has checked and completed them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    /// For each line its sources, and whether they form a group.
    lines: Vec<(Vec<RawSource>, bool)>,
    x: String,
    x_tag: String,
    /// Negative for automatic.
    smoothing: f64,
    range: Option<(f64, f64)>,
    /// Zero for every point.
    pixels: f64,
    log_x: bool,
    log_y: bool,
    clip_outliers: bool,
    superseded: bool,
    median: bool,
    band: String,
}

/// Run, tag and repeat, which is -1 for the whole run.
type RawSource = (String, String, f64);
type Lines = Vec<(Vec<Source>, bool)>;

fn parse(options: JsValue) -> Result<(Lines, CurveQuery), JsValue> {
    let options: Options = from_js(options)?;
    let source = |(run, tag, repeat): RawSource| Source { run, tag, repeat: (repeat >= 0.0).then_some(repeat as u32) };
    let lines =
        options.lines.into_iter().map(|(sources, grouped)| (sources.into_iter().map(source).collect(), grouped));
    let query = CurveQuery {
        x: match options.x.as_str() {
            "step" => Axis::Step,
            "relative" => Axis::Relative,
            "wall" => Axis::Wall,
            "index" => Axis::Index,
            _ => Axis::Metric(options.x_tag),
        },
        smoothing: if options.smoothing < 0.0 { Smoothing::Auto } else { Smoothing::Weight(options.smoothing) },
        range: options.range.map(|(from, to)| Extent(from, to)),
        pixels: (options.pixels > 0.0).then_some(options.pixels as u32),
        log_x: options.log_x,
        log_y: options.log_y,
        clip_outliers: options.clip_outliers,
        superseded: options.superseded,
        center: if options.median { Center::Median } else { Center::Mean },
        band: match options.band.as_str() {
            "std" => Band::Deviation,
            "stderr" => Band::StandardError,
            "minmax" => Band::MinMax,
            "quartiles" => Band::Quartiles,
            _ => Band::None,
        },
    };
    Ok((lines.collect(), query))
}

fn extent(extent: Extent) -> JsValue {
    if extent.is_empty() { JsValue::UNDEFINED } else { array(&mut [extent.0, extent.1].into_iter().map(JsValue::from)) }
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

    fn curve(&mut self, curve: &Curve) -> JsValue {
        let Line { x, y, raw, step, low, high, count } = &curve.line;
        object(&[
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
        ])
    }
}

#[wasm_bindgen(js_class = Store)]
impl JsStore {
    pub fn curves(&self, options: JsValue) -> Result<JsValue, JsValue> {
        let (lines, query) = parse(options)?;
        let result = query::curves(&self.0, &lines, &query)?;
        let mut slab = Slab::for_curves(&result.curves);
        let curves = array(&mut result.curves.iter().map(|curve| slab.curve(curve)));
        Ok(object(&[("curves", curves), ("xRange", extent(result.x)), ("yRange", extent(result.y))]))
    }

    pub fn summarize(&self, options: JsValue) -> Result<JsValue, JsValue> {
        let (lines, query) = parse(options)?;
        let mut summaries = Vec::new();
        for (sources, grouped) in &lines {
            summaries.push(query::summarize(&self.0, sources, *grouped, query.center)?);
        }
        to_js(&summaries)
    }

    pub fn distribution(&self, run: &str, tag: &str, bins: usize) -> Result<JsValue, JsValue> {
        let result = query::distribution(self.find(run, tag, "histogram")?.check_room(bins + 24)?, bins);
        Ok(object(&[
            ("steps", floats(&result.steps)),
            ("range", extent(result.range)),
            ("shares", floats(&result.shares)),
            ("percentiles", floats(&result.percentiles)),
            ("clippedSteps", floats(&result.clipped)),
        ]))
    }
}
