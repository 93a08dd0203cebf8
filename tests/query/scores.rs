use crate::fixtures::*;
use tensorpane::query::{Center, Member, ScoreQuery, Selection, Statistic, scores};

/// The value and its interval, and each run's step and value.
fn score(runs: &[Vec<Point>], line: Selection, of: Statistic, center: Center) -> ([f64; 3], Vec<Point>) {
    let query = ScoreQuery { lines: vec![line], of, center };
    let found = scores(&store_of(runs), &query).unwrap().remove(0);
    ([found.value, found.low, found.high], found.runs.iter().map(|run| (run.step, run.value)).collect())
}

fn of_last(values: &[f64], center: Center) -> [f64; 3] {
    let runs: Vec<Vec<Point>> = values.iter().map(|&value| vec![(0.0, value)]).collect();
    score(&runs, group(runs.len()), Statistic::Last, center).0
}

#[test]
fn each_run_is_summarised_before_they_are_combined() {
    let runs = [counted(&[1.0, 9.0, 4.0]), counted(&[7.0, 3.0, 5.0, 6.0])];
    for (of, value, own) in [
        (Statistic::Last, 5.0, [(2.0, 4.0), (3.0, 6.0)]),
        (Statistic::Min, 2.0, [(0.0, 1.0), (1.0, 3.0)]),
        (Statistic::Max, 8.0, [(1.0, 9.0), (0.0, 7.0)]),
    ] {
        // A quarter of the samples of two are both the lesser, and a quarter both the greater.
        assert_eq!(score(&runs, group(2), of, Center::Mean), ([value, value - 1.0, value + 1.0], own.to_vec()));
    }
}

#[test]
fn the_interquartile_mean_cuts_a_quarter_rounded_down() {
    let values = [64.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 128.0, 256.0];
    let expected = [(3, 67.0 / 3.0, 2.0), (4, 3.0, 3.0), (7, 62.0 / 5.0, 8.0), (8, 15.0, 12.0), (9, 124.0 / 5.0, 16.0)];
    for (count, iqm, median) in expected {
        let found = [Center::Iqm, Center::Median].map(|center| of_last(&values[..count], center)[0]);
        assert_close(&found, &[iqm, median]);
    }
}

#[test]
fn the_interval_is_that_of_the_binomial_distribution() {
    // Of 20 draws, at most 5 are ones in 2.07% of samples and at most 6 in 5.77%. The upper tail mirrors that.
    let values: Vec<f64> = (0..20).map(|i| f64::from(i % 2)).collect();
    assert_close(&of_last(&values, Center::Mean), &[0.5, 0.3, 0.7]);
}

#[test]
fn the_order_of_the_runs_does_not_matter() {
    assert_eq!(of_last(&[0.3, 5.0, 1.7, 2.2, 9.1], Center::Mean), of_last(&[9.1, 1.7, 0.3, 2.2, 5.0], Center::Mean));
}

#[test]
fn a_diverged_run_is_listed_and_not_averaged() {
    let runs = [counted(&[1.0, INF]), counted(&[3.0, 2.0]), counted(&[INF, INF])];
    let (numbers, own) = score(&runs, group(4), Statistic::Last, Center::Mean);
    assert_eq!((numbers, own), ([2.0; 3], vec![(1.0, INF), (1.0, 2.0), (1.0, INF)]));
    let (numbers, own) = score(&runs, group(4), Statistic::Min, Center::Mean);
    assert_eq!((numbers[0], own), (1.5, vec![(0.0, 1.0), (1.0, 2.0), (1.0, INF)]));

    let absent = Selection::One(Member { tag: "absent".into(), ..member(0) });
    let (numbers, own) = score(&runs, absent, Statistic::Max, Center::Median);
    assert_close(&numbers, &[NAN; 3]);
    assert_eq!(own, []);
}
