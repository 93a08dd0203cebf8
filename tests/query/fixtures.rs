//! Small stores, queries of them, and random columns.

use crate::support::empty_store;
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::batch::Builder;
use tensorpane::query::{Axis, Band, Center, Curve, CurveQuery, Curves, Member, Selection, Smoothing, curves};
use tensorpane::store::{Scope, Store};

pub const NAN: f64 = f64::NAN;
pub const INF: f64 = f64::INFINITY;

/// A step and a value.
pub type Point = (f64, f64);

/// Runs "0", "1" and so on, of one file each.
pub fn store_from(builders: impl IntoIterator<Item = Builder>) -> Store {
    let mut store = empty_store();
    for (id, mut builder) in builders.into_iter().enumerate() {
        store.open_file(id, &format!("file{id}"), &id.to_string(), "", true);
        store.ingest(id, builder.take()).unwrap();
    }
    store
}

/// Each row is a step, a wall time and a value.
pub fn log(builder: &mut Builder, tag: &str, rows: impl IntoIterator<Item = [f64; 3]>) {
    let column = builder.scalar_column(None, tag).unwrap();
    for row in rows {
        builder.push(column, row);
    }
}

/// Each run has the tag "loss".
pub fn store_of(runs: &[impl AsRef<[Point]>]) -> Store {
    store_from(runs.iter().map(|points| {
        let mut builder = Builder::default();
        log(&mut builder, "loss", points.as_ref().iter().map(|&(step, value)| [step, 0.0, value]));
        builder
    }))
}

/// At steps 0, 1 and so on.
pub fn counted(values: &[f64]) -> Vec<Point> {
    (0..).map(f64::from).zip(values.iter().copied()).collect()
}

pub fn member(run: usize) -> Member {
    Member { run: run.to_string(), tag: "loss".into(), scope: Scope::Whole }
}

pub fn group(runs: usize) -> Selection {
    Selection::Group((0..runs).map(member).collect())
}

/// Every point of run 0, by step.
pub fn plain() -> CurveQuery {
    CurveQuery {
        lines: vec![Selection::One(member(0))],
        x: Axis::Step,
        smoothing: Smoothing::Weight(0.0),
        range: None,
        pixels: None,
        log_x: false,
        log_y: false,
        clip_outliers: false,
        superseded: false,
        every_point: false,
        ragged_ends: true,
        center: Center::Mean,
        band: Band::None,
    }
}

pub fn chart(store: &Store, query: CurveQuery) -> Curves {
    curves(store, &query).unwrap()
}

pub fn curve(store: &Store, query: CurveQuery) -> Curve {
    chart(store, query).curves.remove(0)
}

/// To within rounding. NaN matches NaN.
#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len(), "{actual:?} against {expected:?}");
    for (i, (&a, &e)) in actual.iter().zip(expected).enumerate() {
        let close = a == e || (a.is_nan() && e.is_nan()) || (e.is_finite() && (a - e).abs() <= 1e-9 * e.abs().max(1.0));
        assert!(close, "item {i} is {a}; expected {e}");
    }
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// With many ties, and now and then one that is not finite.
pub fn any_value() -> impl Strategy<Value = f64> {
    prop_oneof![40 => -100.0..100.0, 20 => (-3..4).prop_map(f64::from), 1 => prop::sample::select(&[NAN, INF, -INF][..])]
}

/// Steps rise from above zero, by 1 to `longest_gap`.
pub fn any_run(length: std::ops::Range<usize>, longest_gap: u32) -> impl Strategy<Value = Vec<Point>> {
    vec((1..=longest_gap, any_value()), length).prop_map(|points| {
        let mut step = 0.0;
        let place = |(gap, value)| {
            step += f64::from(gap);
            (step, value)
        };
        points.into_iter().map(place).collect()
    })
}
