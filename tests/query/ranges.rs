//! Zooming, the extent of each axis, and outliers.

use crate::fixtures::*;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::query::{Band, CurveQuery, Curves, Extent, Selection, Smoothing};

fn zoomed(values: &[f64], from: f64, to: f64) -> Curves {
    chart(&store_of(&[counted(values)]), CurveQuery { range: Some(Extent::new(from, to)), ..plain() })
}

fn clipped(runs: &[Vec<f64>], log_y: bool) -> Extent {
    let store = store_of(&runs.iter().map(|values| counted(values)).collect::<Vec<_>>());
    let lines = (0..runs.len()).map(member).map(Selection::One).collect();
    chart(&store, CurveQuery { lines, clip_outliers: true, log_y, ..plain() }).y
}

/// For lines of five finite points or more. The percentiles are NumPy's "higher" and "lower".
fn clipped_by_formula(runs: &[Vec<f64>], log_y: bool) -> Extent {
    let scale = |value: f64| if log_y { value.ln() } else { value };
    let runs: Vec<_> = runs.iter().map(|run| sorted(run.iter().copied().filter(|&y| scale(y).is_finite()))).collect();
    let low = runs.iter().map(|run| scale(run[((run.len() - 1) * 5).div_ceil(100)])).fold(INF, f64::min);
    let high = runs.iter().map(|run| scale(run[(run.len() - 1) * 95 / 100])).fold(-INF, f64::max);
    let fence = low - (high - low) / 2.0..=high + (high - low) / 2.0;
    let near = sorted(runs.concat().into_iter().filter(|&y| fence.contains(&scale(y))));
    Extent::new(near[0], near[near.len() - 1])
}

#[test]
fn a_range_keeps_a_neighbour_on_each_side_but_scales_y_without_them() {
    let found = zoomed(&[90.0, 80.0, 3.0, INF, 5.0, -70.0, -60.0], 2.0, 4.0);
    assert_eq!(found.curves[0].line.x, [1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!((found.x, found.y), (Extent::new(0.0, 6.0), Extent::new(3.0, 5.0)));
}

#[test]
fn a_line_that_only_passes_through_is_scaled_by_its_neighbours() {
    assert_eq!(zoomed(&[9.0, 2.0, 4.0, 0.0], 1.2, 1.8).y, Extent::new(2.0, 4.0));
    assert!(zoomed(&[9.0, 2.0], 5.0, 6.0).y.is_empty());
}

#[test]
fn y_covers_the_raw_line_and_the_band() {
    let store = store_of(&[counted(&[1.0, 9.0]), counted(&[-5.0, 3.0])]);
    assert_eq!(chart(&store, CurveQuery { smoothing: Smoothing::Weight(0.5), ..plain() }).y, Extent::new(1.0, 9.0));
    let query = CurveQuery { lines: vec![group(2)], band: Band::MinMax, ..plain() };
    assert_eq!(chart(&store, query.clone()).y, Extent::new(-5.0, 9.0));
    // The first point is gone, and the second has only positive values.
    assert_eq!(chart(&store, CurveQuery { log_y: true, ..query }).y, Extent::new(3.0, 9.0));
}

#[test]
fn a_band_that_reaches_below_zero_does_not_stretch_a_log_axis() {
    let query = CurveQuery { lines: vec![group(2)], band: Band::MinMax, log_y: true, ..plain() };
    assert_eq!(chart(&store_of(&[[(0.0, -1.0)], [(0.0, 5.0)]]), query).y, Extent::new(2.0, 5.0));
}

#[test]
fn a_straight_line_of_any_length_loses_nothing() {
    for last in 0..50 {
        assert_eq!(clipped(&[(0..=last).map(f64::from).collect()], false), Extent::new(0.0, last.into()));
    }
}

#[test]
fn clipping_hides_a_spike_but_never_a_whole_run() {
    let spiked = vec![1.0, 2.0, 1e6, 3.0, 2.0];
    assert_eq!(clipped(std::slice::from_ref(&spiked), false), Extent::new(2.0, 3.0));
    assert_eq!(clipped(&[spiked, vec![500.0], vec![2.0; 1000]], false), Extent::new(1.0, 500.0));
}

#[test]
fn outliers_are_judged_within_the_range() {
    let store = store_of(&[counted(&[900.0, 900.0, 900.0, 1.0, 1.0, 800.0, 2.0, 2.0])]);
    let query = CurveQuery { range: Some(Extent::new(3.0, 7.0)), clip_outliers: true, ..plain() };
    assert_eq!(chart(&store, query).y, Extent::new(1.0, 2.0));
}

#[test]
fn a_period_that_misleads_an_even_sample_changes_nothing() {
    for period in 2..10 {
        let value = |i: i32| f64::from(if i % period == 0 { -i * i } else { i });
        let runs = [(0..2600).map(value).collect::<Vec<_>>()];
        assert_eq!(clipped(&runs, false), clipped_by_formula(&runs, false));
    }
}

/// With heavy tails, so that points lie on both sides of the fence.
fn heavy_tailed(length: std::ops::Range<usize>) -> impl Strategy<Value = Vec<f64>> {
    vec(prop_oneof![50 => (0.01..1.0, 0.01..1.0).prop_map(|(a, b): (f64, f64)| a / b), 1 => Just(NAN)], length)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn clipping_keeps_the_bulk_and_what_is_near(
        runs in vec(prop_oneof![3 => heavy_tailed(12..100), 1 => heavy_tailed(2200..3000)], 1..3),
        log_y in any::<bool>(),
    ) {
        prop_assert_eq!(clipped(&runs, log_y), clipped_by_formula(&runs, log_y));
    }

    #[test]
    fn unclipped_y_covers_every_finite_value_however_few_pixels(run in any_run(5..200, 3), pixels in 1..20u32) {
        let finite = sorted(run.iter().map(|point| point.1).filter(|y| y.is_finite()));
        let found = chart(&store_of(&[run]), CurveQuery { pixels: Some(pixels), ..plain() });
        prop_assert_eq!(found.y, Extent::new(finite[0], finite[finite.len() - 1]));
    }
}
