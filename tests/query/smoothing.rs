use crate::fixtures::*;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::query::{CurveQuery, Smoothing, smooth};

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

#[test]
fn the_automatic_weight_follows_the_length() {
    let weights = [0, 200, 400, 2000, 1_000_000].map(|count| Smoothing::Auto.weight(count));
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
