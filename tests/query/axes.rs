use crate::fixtures::*;
use tensorpane::batch::Builder;
use tensorpane::query::{Axis, CurveQuery, Extent, Member, Selection, Smoothing};
use tensorpane::store::{Scope, Store};

/// The clock is set back before step 20, and step 30 has no time.
fn timed() -> Store {
    let mut builder = Builder::default();
    let rows = [[0.0, 100.0, 1.0], [10.0, 107.0, 2.0], [20.0, 103.0, 3.0], [30.0, NAN, 4.0], [40.0, 110.0, 5.0]];
    log(&mut builder, "loss", rows);
    log(&mut builder, "rate", [[5.0, 0.0, 8.0], [25.0, 0.0, 4.0], [30.0, 0.0, 6.0]]);
    store_from([builder])
}

#[test]
fn each_axis_places_the_points_in_its_own_order() {
    let cases: [(Axis, &[f64], &[f64]); 6] = [
        (Axis::Step, &[0.0, 10.0, 20.0, 30.0, 40.0], &[1.0, 2.0, 3.0, 4.0, 5.0]),
        (Axis::Index, &[0.0, 1.0, 2.0, 3.0, 4.0], &[1.0, 2.0, 3.0, 4.0, 5.0]),
        (Axis::Wall, &[100.0, 103.0, 107.0, 110.0], &[1.0, 3.0, 2.0, 5.0]),
        (Axis::Relative, &[0.0, 3.0, 7.0, 10.0], &[1.0, 3.0, 2.0, 5.0]),
        (Axis::Metric("rate".into()), &[5.0, 6.0, 7.0], &[3.0, 4.0, 2.0]),
        (Axis::Metric("absent".into()), &[], &[]),
    ];
    for (axis, x, y) in cases {
        let found = curve(&timed(), CurveQuery { x: axis.clone(), ..plain() });
        assert_eq!((&found.line.x[..], &found.line.y[..], found.unplaced), (x, y, 5 - x.len()), "{axis:?}");
        let steps: Vec<f64> = y.iter().filter(|_| axis != Axis::Step).map(|y| 10.0 * (y - 1.0)).collect();
        assert_eq!(found.line.step, steps, "{axis:?}");
    }
}

#[test]
fn smoothing_goes_by_step_and_leaves_the_axis_alone() {
    let query = CurveQuery { x: Axis::Metric("rate".into()), smoothing: Smoothing::Weight(0.5), ..plain() };
    let line = curve(&timed(), query).line;
    assert_eq!(line.x, [5.0, 6.0, 7.0]);
    assert_close(&line.y, &[17.0 / 7.0, 49.0 / 15.0, 5.0 / 3.0]);
}

#[test]
fn a_group_adds_up_its_unplaced_points() {
    let lines = vec![Selection::Group(vec![member(0), member(0)])];
    assert_eq!(curve(&timed(), CurveQuery { lines, x: Axis::Wall, ..plain() }).unplaced, 2);
}

#[test]
fn an_unknown_run_tag_or_repeat_is_an_empty_line() {
    let members =
        [member(1), Member { tag: "absent".into(), ..member(0) }, Member { scope: Scope::Repeat(1), ..member(0) }];
    let found = chart(&timed(), CurveQuery { lines: members.map(Selection::One).into(), ..plain() });
    assert_eq!(found.curves.iter().map(|curve| curve.line.x.len()).collect::<Vec<_>>(), [0, 0, 0]);
    assert!(found.x.is_empty() && found.y.is_empty());
}

#[test]
fn superseded_points_are_an_unsmoothed_branch() {
    let steps = [0.0, 1.0, 2.0, 3.0, 4.0, 2.0, 3.0];
    let points: Vec<Point> = steps.into_iter().zip([1.0, 1.0, 7.0, 8.0, 9.0, 1.0, 1.0]).collect();
    let store = store_of(&[points]);
    let query = CurveQuery { superseded: true, smoothing: Smoothing::Weight(0.5), ..plain() };
    let found = chart(&store, query.clone());
    assert_eq!(found.curves[0].line.y, [1.0; 4]);
    let [branch] = &found.curves[0].branches[..] else { panic!("expected one branch") };
    assert_eq!([&branch.x, &branch.y], [&[2.0, 3.0, 4.0], &[7.0, 8.0, 9.0]]);
    assert_eq!((found.x, found.y), (Extent::new(0.0, 4.0), Extent::new(1.0, 9.0)));
    assert!(curve(&store, CurveQuery { x: Axis::Index, ..query }).branches.is_empty());
    assert!(curve(&store, plain()).branches.is_empty());
}

#[test]
fn only_the_latest_200_branches_are_returned() {
    let attempts = (0..250).flat_map(|attempt| [10.0, 11.0].map(|step| (step, f64::from(attempt))));
    let points: Vec<Point> = [(0.0, 0.0)].into_iter().chain(attempts).collect();
    let branches = curve(&store_of(&[points]), CurveQuery { superseded: true, ..plain() }).branches;
    assert_eq!(sorted(branches.iter().map(|branch| branch.y[0])), sorted((49..249).map(f64::from)));
}

#[test]
fn a_log_axis_leaves_out_and_counts_what_is_not_positive() {
    let store = store_of(&[counted(&[NAN, 4.0, 0.0, -1.0, INF, 2.0])]);
    let cases: [(bool, bool, &[f64], &[f64]); 3] = [
        (true, false, &[1.0, 2.0, 3.0, 4.0, 5.0], &[4.0]),
        (false, true, &[0.0, 1.0, 4.0, 5.0], &[0.0, 4.0]),
        (true, true, &[1.0, 4.0, 5.0], &[4.0]),
    ];
    for (log_x, log_y, x, non_finite) in cases {
        let found = curve(&store, CurveQuery { log_x, log_y, ..plain() });
        assert_eq!((&found.line.x[..], &found.non_finite.x[..], found.non_positive), (x, non_finite, 6 - x.len()));
    }
}

#[test]
fn superseded_points_can_join_the_line() {
    let store = store_of(&[[(0.0, 1.0), (1.0, 2.0), (2.0, 3.0), (1.0, 4.0), (2.0, 5.0)]]);
    let found = curve(&store, CurveQuery { superseded: true, every_point: true, ..plain() });
    assert_eq!((found.line.y, found.branches.len(), found.counts.superseded), (vec![1.0, 2.0, 4.0, 3.0, 5.0], 0, 2));
}

/// A tracker counts its own rows, and the script logs the true step beside each loss.
fn counted_by(counter: &[f64]) -> Store {
    let mut builder = Builder::default();
    log(&mut builder, "loss", (0..counter.len()).map(|row| [row as f64, 0.0, row as f64]));
    log(&mut builder, "counter", counter.iter().enumerate().map(|(row, &step)| [row as f64, 0.0, step]));
    store_from([builder])
}

#[test]
fn a_counter_that_goes_back_supersedes_what_was_redone() {
    let store = counted_by(&[0.0, 10.0, 20.0, 30.0, 20.0, 30.0, 40.0]);
    let by_counter = || CurveQuery { x: Axis::Counter("counter".into()), superseded: true, ..plain() };
    let found = curve(&store, by_counter());
    assert_eq!((found.line.x, found.line.y), (vec![0.0, 10.0, 20.0, 30.0, 40.0], vec![0.0, 1.0, 4.0, 5.0, 6.0]));
    assert_eq!((&found.branches[0].y, found.counts.kept, found.counts.superseded), (&vec![2.0, 3.0], 5, 2));
    assert_eq!(curve(&store, CurveQuery { every_point: true, ..by_counter() }).line.y.len(), 7);
}

#[test]
fn a_final_point_at_zero_supersedes_nothing_and_a_run_without_the_counter_keeps_its_steps() {
    let store = counted_by(&[10.0, 20.0, 30.0, 0.0]);
    let x_by = |tag: &str| curve(&store, CurveQuery { x: Axis::Counter(tag.into()), ..plain() }).line.x;
    assert_eq!(x_by("counter"), [0.0, 10.0, 20.0, 30.0]);
    assert_eq!(x_by("absent"), [0.0, 1.0, 2.0, 3.0]);
}
