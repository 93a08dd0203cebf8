//! Series that are listed first, and filled, judged and emptied later.

use tensorpane::batch::{About, Finished, Kind};
use tensorpane::store::{Scope, Store, Verdict};

const STEPS: [f64; 5] = [0.0, 1.0, 2.0, 0.0, 1.0];

fn listed(limit: usize, repeats: Option<u32>) -> Store {
    let mut store = Store::new(limit);
    store.open_file(0, "table", "table", "", false);
    store.declare_run(0, "run", repeats);
    store.declare(0, "run", "loss", Kind::Scalar, "scalars", About::default()).unwrap();
    store
}

/// Two trainings, of three points and of two.
fn with_verdicts(verdicts: Vec<Verdict>) -> Store {
    let mut store = listed(1 << 30, Some(2));
    let points = Finished { steps: &STEPS, values: &STEPS, superseded: &[1, 1, 1, 0, 0], ..Finished::default() };
    store.add_scalars(0, "run", "loss", points).unwrap();
    for verdict in verdicts {
        store.add_verdict(0, "run", "loss", Kind::Scalar, verdict);
    }
    store
}

fn of(points: std::ops::Range<usize>) -> Verdict {
    Verdict { out_of_order: 0, points, superseded: Vec::new(), shifts: Vec::new() }
}

fn seen(store: &Store, scope: Scope) -> (Vec<f64>, Vec<u8>) {
    let records = store.series("run", "loss", Kind::Scalar).unwrap().records(scope);
    (records.steps, records.superseded)
}

#[test]
fn a_series_is_in_the_catalog_before_it_has_points() {
    let store = listed(1 << 30, Some(3));
    let catalog = store.catalog();
    assert_eq!((catalog.runs[0].name, catalog.runs[0].repeats, catalog.tags[0].tag), ("run", 3, "loss"));
    assert_eq!(seen(&store, Scope::Whole), (vec![], vec![]));
}

#[test]
fn emptying_a_series_makes_room_to_fill_it_again() {
    let mut store = listed(100_000, None);
    let steps: Vec<f64> = (0..8000).map(f64::from).collect();
    let values: Vec<f64> = steps.iter().map(|step| step.sin()).collect();
    let points = Finished { steps: &steps, values: &values, ..Finished::default() };
    for _ in 0..10 {
        store.empty(0, "run", "loss", Kind::Scalar);
        store.add_scalars(0, "run", "loss", points).unwrap();
        assert_eq!(store.series("run", "loss", Kind::Scalar).unwrap().values(), values);
    }
    assert_eq!(store.add_scalars(0, "run", "loss", points).unwrap_err().code, "OUT_OF_MEMORY");
}

#[test]
fn each_scope_follows_its_verdict() {
    let joined = Verdict { superseded: vec![2, 3], shifts: vec![3.0, 0.0, 2.0], ..of(0..5) };
    let store = with_verdicts(vec![of(0..5), joined, of(0..3), of(3..5)]);
    assert_eq!(seen(&store, Scope::Whole), (STEPS.to_vec(), vec![1, 1, 1, 0, 0]));
    assert_eq!(seen(&store, Scope::Joined), (vec![0.0, 1.0, 2.0, 2.0, 3.0], vec![0, 0, 1, 0, 0]));
    assert_eq!(seen(&store, Scope::Repeat(0)), (vec![0.0, 1.0, 2.0], vec![0, 0, 0]));
    assert_eq!(seen(&store, Scope::Repeat(1)), (vec![0.0, 1.0], vec![0, 0]));
    assert_eq!(seen(&store, Scope::Repeat(2)), (vec![], vec![]));
}

#[test]
fn a_verdict_that_does_not_fit_its_series_is_cut_to_it() {
    let wild = Verdict { superseded: vec![9, 2, 4, 99, 7], shifts: vec![-1.0, f64::MIN, f64::MAX, 1e99], ..of(0..99) };
    let (steps, superseded) = seen(&with_verdicts(vec![of(0..5), wild]), Scope::Joined);
    assert!(steps.iter().all(|step| step.is_finite()));
    assert_eq!(superseded, [0, 0, 0, 0, 1]);
}
