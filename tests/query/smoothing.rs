use crate::fixtures::*;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::query::{CurveQuery, Curves, Selection, Smoothing, smooth};

/// TensorBoard's debiased average in closed form: the mean of the finite values so far, each weighing `weight` times as
/// much as the next.
pub fn smoothed(values: &[f64], weight: f64) -> Vec<f64> {
    let at = |end: usize| {
        let (mut sum, mut total, mut share) = (0.0, 0.0, 1.0);
        for value in values[..=end].iter().rev().filter(|value| value.is_finite()) {
            sum += share * value;
            total += share;
            share *= weight;
        }
        if values[end].is_finite() { sum / total } else { values[end] }
    };
    (0..values.len()).map(at).collect()
}

#[test]
fn a_worked_example() {
    assert_close(&smooth(&[3.0, NAN, 6.0, INF, 1.0], 0.5).unwrap(), &[3.0, NAN, 5.0, INF, 19.0 / 7.0]);
}

#[test]
fn what_smoothing_would_not_change_has_no_raw_column() {
    for (values, weight) in [(&[0.1, NAN, 0.1, 0.1][..], 0.9), (&[1.0, 2.0], 0.0), (&[NAN], 0.9), (&[], 0.9)] {
        let query = CurveQuery { smoothing: Smoothing::Weight(weight), ..plain() };
        let line = curve(&store_of(&[counted(values)]), query).line;
        assert_eq!(format!("{:?}", line.y), format!("{values:?}"));
        assert!(line.raw.is_empty());
    }
}

fn evenly(count: u32, interval: u32) -> Vec<Point> {
    (0..count).map(|i| (f64::from(i * interval), f64::from(i % 7))).collect()
}

fn automatic(runs: &[Vec<Point>]) -> Curves {
    let lines = (0..runs.len()).map(member).map(Selection::One).collect();
    chart(&store_of(runs), CurveQuery { lines, smoothing: Smoothing::Auto, ..plain() })
}

#[test]
fn equal_data_looks_equal_however_long_its_run() {
    let found = automatic(&[evenly(200, 1), evenly(2000, 1), evenly(1, 1)]);
    assert_close(&[found.weight], &[0.9]);
    assert_eq!(found.curves[0].line.y, found.curves[1].line.y[..200]);
}

#[test]
fn a_line_that_is_logged_seldom_is_not_flattened_by_a_dense_one() {
    assert_eq!(automatic(&[evenly(20, 1000), evenly(20_000, 1)]).weight, 0.0);
}

#[test]
fn on_a_log_axis_a_negative_value_takes_no_others_with_it() {
    let store = store_of(&[counted(&[6.0, -1000.0, 3.0, -1.0, 4.0])]);
    let found = curve(&store, CurveQuery { log_y: true, smoothing: Smoothing::Weight(0.9), ..plain() });
    assert_eq!((found.line.x, found.non_positive), (vec![0.0, 2.0, 4.0], 2));
    assert_close(&found.line.y, &smoothed(&[6.0, 3.0, 4.0], 0.9));
}

#[test]
fn on_a_log_axis_zeros_still_count_and_are_gaps_in_the_raw_line() {
    let query = CurveQuery { log_y: true, smoothing: Smoothing::Weight(0.5), ..plain() };
    let found = curve(&store_of(&[counted(&[6.0, 0.0])]), query);
    assert_close(&found.line.y, &[6.0, 2.0]);
    assert_close(&found.line.raw, &[6.0, NAN]);
    assert_eq!(found.non_positive, 1);
}

#[test]
fn the_automatic_weight_follows_the_length() {
    let weights = [0, 200, 400, 2000, 100_000].map(|count| automatic(&[evenly(count, 1)]).weight);
    assert_close(&weights, &[0.0, 0.0, 0.5, 0.9, 0.99]);
    let values: Vec<f64> = (0..400).map(|i| f64::from(i % 7)).collect();
    let line = curve(&store_of(&[counted(&values)]), CurveQuery { smoothing: Smoothing::Auto, ..plain() }).line;
    assert_close(&line.y, &smoothed(&values, 0.5));
    assert_eq!(line.raw, values);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn smoothing_is_tensorboards(values in vec(any_value(), 10..300), weight in 0.01..0.999) {
        assert_close(&smooth(&values, weight).unwrap(), &smoothed(&values, weight));
    }
}
