use crate::fixtures::*;
use crate::support::seeded;
use proptest::prelude::*;
use tensorpane::query::{Center, Mark, Selection, Summary, summarize};

fn summary(runs: &[Vec<Point>], selection: Selection, center: Center) -> Summary {
    summarize(&store_of(runs), &[selection], center).unwrap().remove(0)
}

fn mark(step: f64, value: f64, runs: f64) -> Option<Mark> {
    Some(Mark { step, value, runs })
}

#[test]
fn a_group_is_summarised_by_its_centre() {
    let runs = [counted(&[0.0, 2.0]), counted(&[0.0, 2.0]), counted(&[30.0, 2.0, 5.0])];
    let last = mark(2.0, 5.0, 1.0);
    let by_mean = Summary { last, min: mark(1.0, 2.0, 3.0), max: mark(0.0, 10.0, 3.0) };
    assert_eq!(summary(&runs, group(3), Center::Mean), by_mean);
    assert_eq!(summary(&runs, group(3), Center::Median), Summary { last, min: mark(0.0, 0.0, 3.0), max: last });
}

#[test]
fn superseded_points_set_no_record() {
    let run = vec![(0.0, 3.0), (1.0, 2.0), (2.0, -9.0), (3.0, 9.0), (2.0, 1.0), (3.0, 2.0)];
    let expected = Summary { last: mark(3.0, 2.0, 1.0), min: mark(2.0, 1.0, 1.0), max: mark(0.0, 3.0, 1.0) };
    assert_eq!(summary(&[run], Selection::One(member(0)), Center::Mean), expected);
}

#[test]
fn a_line_with_no_finite_value_has_no_extremes() {
    let expected = Summary { last: mark(0.0, INF, 1.0), ..Summary::default() };
    assert_eq!(summary(&[counted(&[INF])], Selection::One(member(0)), Center::Mean), expected);
    assert_eq!(summary(&[], group(2), Center::Mean), Summary::default());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_earliest_finite_extremes_count(run in any_run(0..40, 3)) {
        let run: Vec<Point> = run.into_iter().map(|(step, value)| (step, (value / 40.0).round() + 0.5)).collect();
        let finite = || run.iter().filter(|point| point.1.is_finite());
        let marked = |point: Option<&Point>| point.and_then(|&(step, value)| mark(step, value, 1.0));
        let expected = Summary {
            last: marked(run.last()),
            min: marked(finite().find(|point| finite().all(|other| point.1 <= other.1))),
            max: marked(finite().find(|point| finite().all(|other| point.1 >= other.1))),
        };
        let found = summary(std::slice::from_ref(&run), Selection::One(member(0)), Center::Mean);
        // As text, so that NaN equals itself.
        prop_assert_eq!(format!("{found:?}"), format!("{expected:?}"));
    }
}
