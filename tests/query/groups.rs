use crate::fixtures::*;
use crate::smoothing::smoothed;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tensorpane::query::{Band, Center, CurveQuery, Extent, Line, Smoothing};

/// What a run contributes at a step.
fn value_at(run: &[Point], step: f64) -> Option<f64> {
    let &(x0, y0) = run.iter().rfind(|point| point.0 <= step)?;
    let &(x1, y1) = run.iter().find(|point| point.0 >= step)?;
    let value = if x0 == step { y0 } else { (y0 * (x1 - step) + y1 * (step - x0)) / (x1 - x0) };
    value.is_finite().then_some(value)
}

/// NumPy's default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    sorted[rank.floor() as usize] * (1.0 - rank.fract()) + sorted[rank.ceil() as usize] * rank.fract()
}

/// The centre, and the low and high edge.
fn statistics(sorted: &[f64], center: Center, band: Band) -> [f64; 3] {
    if sorted.is_empty() {
        return [NAN; 3];
    }
    let n = sorted.len() as f64;
    let mean = sorted.iter().sum::<f64>() / n;
    let squares: f64 = sorted.iter().map(|value| (value - mean).powi(2)).sum();
    let deviation = if n > 1.0 { (squares / (n - 1.0)).sqrt() } else { 0.0 };
    let middle = if center == Center::Mean { mean } else { quantile(sorted, 0.5) };
    match band {
        Band::None | Band::Bootstrap => [middle, NAN, NAN],
        Band::Deviation => [middle, middle - deviation, middle + deviation],
        Band::StandardError => [middle, middle - deviation / n.sqrt(), middle + deviation / n.sqrt()],
        Band::MinMax => [middle, quantile(sorted, 0.0), quantile(sorted, 1.0)],
        Band::Quartiles => [middle, quantile(sorted, 0.25), quantile(sorted, 0.75)],
    }
}

fn contributions(runs: &[Vec<Point>], step: f64) -> Vec<f64> {
    sorted(runs.iter().filter_map(|run| value_at(run, step)))
}

fn check(runs: &[Vec<Point>], center: Center, band: Band) {
    let line = curve(&store_of(runs), CurveQuery { lines: vec![group(runs.len())], center, band, ..plain() }).line;
    let mut steps = sorted(runs.iter().flatten().map(|point| point.0));
    steps.dedup();
    assert_eq!(line.x, steps);
    for (i, &step) in steps.iter().enumerate() {
        let values = contributions(runs, step);
        let edge = |column: &[f64]| column.get(i).copied().unwrap_or(NAN);
        assert_close(&[line.y[i], edge(&line.low), edge(&line.high)], &statistics(&values, center, band));
        assert_eq!(line.count[i], values.len() as f64);
    }
}

fn any_center() -> impl Strategy<Value = Center> {
    select(&[Center::Mean, Center::Median][..])
}

fn any_band() -> impl Strategy<Value = Band> {
    select(&[Band::None, Band::Deviation, Band::StandardError, Band::MinMax, Band::Quartiles][..])
}

#[test]
fn a_worked_example() {
    let store = store_of(&[vec![(0.0, 0.0), (4.0, 8.0)], vec![(1.0, 4.0), (2.0, NAN), (6.0, 1.0)]]);
    // The third run does not exist.
    let found = curve(&store, CurveQuery { lines: vec![group(3)], band: Band::StandardError, ..plain() });
    assert_eq!(found.line.x, [0.0, 1.0, 2.0, 4.0, 6.0]);
    assert_eq!(found.line.y, [0.0, 3.0, 4.0, 8.0, 1.0]);
    assert_eq!(found.line.high, [0.0, 4.0, 4.0, 8.0, 1.0]);
    assert_eq!(found.line.count, [1.0, 2.0, 1.0, 1.0, 1.0]);
    assert_eq!(found.non_finite.x, [2.0]);
}

#[test]
fn equal_runs_have_exactly_their_value_and_no_spread() {
    let query = CurveQuery { lines: vec![group(3)], band: Band::Deviation, ..plain() };
    let line = curve(&store_of(&[[(0.0, 0.1)]; 3]), query).line;
    assert_eq!([line.y, line.low, line.high], [[0.1]; 3]);
}

#[test]
fn the_last_of_a_repeated_step_counts_wherever_it_falls() {
    for repeated in [0, 1, 254, 255, 256, 299] {
        let mut run = counted(&[1.0; 300]);
        run.insert(repeated + 1, (repeated as f64, 5.0));
        check(&[run, counted(&[2.0; 300])], Center::Mean, Band::None);
    }
}

/// A thousand runs at steps that no two share. Every tenth step has a spike, up or down.
fn staggered() -> Vec<Vec<Point>> {
    let value = |step: i32| [50.0, -50.0].get(step as usize % 20 / 10).filter(|_| step % 10 == 3).map_or(0.0, |&y| y);
    let run = |run: i32| (0..10).map(|i| 1000 * i + run).map(|step| (f64::from(step), value(step))).collect();
    (0..1000).map(run).collect()
}

#[test]
fn thinning_bounds_the_work_and_keeps_every_spike() {
    let query = CurveQuery { lines: vec![group(1000)], band: Band::MinMax, ..plain() };
    let line = curve(&store_of(&staggered()), query).line;
    assert!(line.x.len() <= 8000 && line.x.windows(2).all(|pair| pair[0] < pair[1]));
    assert_eq!((line.x[0], line.x[line.x.len() - 1]), (0.0, 9999.0));
    for step in (3..10_000).step_by(10) {
        let i = line.x.partition_point(|&x| x < f64::from(step));
        let (edge, spike) = if step % 20 == 3 { (line.high[i], 50.0) } else { (line.low[i], -50.0) };
        assert_eq!((line.x[i], edge), (f64::from(step), spike));
    }
}

#[test]
fn a_zoomed_group_is_not_thinned() {
    let query = CurveQuery { lines: vec![group(1000)], range: Some(Extent::new(5000.0, 5100.0)), ..plain() };
    let found = chart(&store_of(&staggered()), query.clone());
    assert_eq!(found.curves[0].line.x, (4999..=5101).map(f64::from).collect::<Vec<_>>());
    assert_eq!(found.x, Extent::new(0.0, 9999.0));
    assert_eq!(chart(&store_of(&staggered()), CurveQuery { log_x: true, ..query }).x, Extent::new(1.0, 9999.0));
}

fn level(steps: std::ops::RangeInclusive<i32>, value: f64) -> Vec<Point> {
    steps.map(|step| (f64::from(step), value)).collect()
}

fn with_even_ends(runs: &[Vec<Point>]) -> Line {
    curve(&store_of(runs), CurveQuery { lines: vec![group(runs.len())], ragged_ends: false, ..plain() }).line
}

#[test]
fn a_group_does_not_jump_where_its_runs_end_a_few_steps_apart() {
    for (first, last) in [(2, 100), (0, 97), (5, 95)] {
        let line = with_even_ends(&[level(0..=100, 1.0), level(first..=last, 3.0)]);
        assert_eq!((line.y, line.count), (vec![2.0; 101], vec![2.0; 101]));
    }
    assert_eq!(with_even_ends(&[level(0..=14, 1.0), level(0..=13, 3.0)]).y, [2.0; 15]);
    assert_eq!(with_even_ends(&[level(0..=5000, 1.0), level(0..=4950, 3.0)]).y, [2.0; 5001]);
}

#[test]
fn a_run_that_really_ends_early_or_starts_late_stops_counting() {
    let line = with_even_ends(&[level(0..=100, 1.0), level(6..=94, 3.0)]);
    assert_eq!([line.count[5], line.count[6], line.count[94], line.count[95]], [1.0, 2.0, 2.0, 1.0]);
    assert_eq!(with_even_ends(&[level(0..=9, 1.0), level(0..=8, 3.0)]).y[9], 1.0);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn runs_with_unequal_steps(runs in vec(any_run(0..25, 4), 0..7), center in any_center(), band in any_band()) {
        check(&runs, center, band);
    }

    #[test]
    fn many_runs(runs in vec(any_run(4..6, 1), 30..40), center in any_center(), band in any_band()) {
        check(&runs, center, band);
    }

    #[test]
    fn runs_are_smoothed_before_they_are_combined(runs in vec(any_run(8..20, 3), 1..4), center in any_center()) {
        let query = CurveQuery { lines: vec![group(runs.len())], smoothing: Smoothing::Weight(0.6), center, ..plain() };
        let line = curve(&store_of(&runs), query).line;
        let smooth = |run: &Vec<Point>| {
            let (steps, values): (Vec<f64>, Vec<f64>) = run.iter().copied().unzip();
            steps.into_iter().zip(smoothed(&values, 0.6)).collect()
        };
        let centers = |runs: &[Vec<Point>]| -> Vec<f64> {
            line.x.iter().map(|&step| statistics(&contributions(runs, step), center, Band::None)[0]).collect()
        };
        assert_close(&line.y, &centers(&runs.iter().map(smooth).collect::<Vec<_>>()));
        assert_close(&line.raw, &centers(&runs));
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn long_runs_at_the_same_steps(runs in vec(any_run(200..700, 1), 2..5), center in any_center(), band in any_band()) {
        check(&runs, center, band);
    }
}
