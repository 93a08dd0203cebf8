//! Metrics on the portable kernels against their definitions, and errors by sample.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tensorpane::statistic::Metric;
use tensorpane::statistic::samples::{Distribution, largest_differences, worst};
use tensorpane::statistic::tally::Tally;
use tensorpane::tensor::{DType, Tensor};

fn floats(shape: &[usize], values: &[f32]) -> Tensor {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    Tensor { dtype: DType::Float32, shape: shape.to_vec(), bytes, strings: Vec::new() }
}

#[test]
fn samples_run_along_the_first_axis() {
    let x = floats(&[3, 2], &[1.0, 3.0, 0.0, 0.0, -8.0, 2.0]);
    let y = floats(&[3, 2], &[0.0; 6]);
    let x = x.view().unwrap();
    let y = y.view().unwrap();
    let mut tally = Tally::default();
    tally.add(x, y, true).unwrap();
    assert_eq!(tally.errors(Metric::MeanAbsoluteError).unwrap(), [2.0, 0.0, 5.0]);
    assert_eq!(largest_differences(x, y, 3).unwrap(), [4, 1, 5]);
}

#[test]
fn nan_is_worst_and_ties_keep_their_order() {
    assert_eq!(worst(&[1.0, 3.0, f64::NAN, 3.0, f64::INFINITY, 2.0], 4), [2, 4, 1, 3]);
    assert_eq!(worst(&[1.0], 4), [0]);
}

#[test]
fn a_distribution_sets_aside_what_is_not_finite() {
    let found = Distribution::new(vec![4.0, f64::NAN, 0.0, 1.0, 2.0, 4.0, f64::INFINITY], 4);
    let expected =
        Distribution { counts: vec![1, 1, 1, 2], median: 2.0, percentile95: 4.0, largest: 4.0, not_finite: 2 };
    assert_eq!(found, expected);
    assert_eq!(Distribution::new(vec![0.0; 3], 2).counts, [3, 0]);
    assert_eq!(Distribution::new(vec![f64::NAN], 2).counts, [0, 0]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Short rows share a chunk, and long ones span several.
    #[test]
    fn top1_finds_the_first_maximum_of_each_row(
        classes in prop_oneof![2..9usize, 2040..2056usize, Just(5000)],
        scores in vec(any::<i16>(), 10_000),
    ) {
        let rows = scores.len() / classes;
        let scores: Vec<f32> = scores[..rows * classes].iter().copied().map(f32::from).collect();
        let mut labels = Vec::new();
        for row in scores.chunks(classes) {
            let largest = row.iter().copied().fold(f32::MIN, f32::max);
            labels.push(row.iter().position(|&score| score == largest).unwrap() as f32);
        }
        labels[rows - 1] += 1.0;
        let scores = floats(&[rows, classes], &scores);
        let accuracy = Metric::Top1Accuracy.measure(scores.view().unwrap(), floats(&[rows], &labels).view().unwrap());
        prop_assert_eq!(accuracy.unwrap(), (rows - 1) as f64 / rows as f64);
    }

    /// With whole numbers every sum is exact, whatever its order.
    #[test]
    fn metrics_equal_their_definitions(pairs in vec((1..100i8, -100..0i8), 1..5000)) {
        let (xs, ys): (Vec<f32>, Vec<f32>) = pairs.iter().map(|&(x, y)| (f32::from(x), f32::from(y + 50))).unzip();
        let terms = |term: fn(f64, f64) -> f64| xs.iter().zip(&ys).map(move |(&x, &y)| term(x.into(), y.into()));
        let sum = |term| terms(term).sum::<f64>();
        let argmax = |values: &[f32]| values.iter().position(|a| values.iter().all(|b| a >= b));
        let size = xs.len() as f64;
let noise = sum(|x, y| (x - y) * (x - y));
let signal = sum(|_, y| y * y);
        let x = floats(&[xs.len()], &xs);
let y = floats(&[ys.len()], &ys);
        for (metric, expected) in [
            (Metric::Equality, f64::from(xs != ys)),
            (Metric::MeanFloat, sum(|x, y| x - y) / size),
            (Metric::MeanAbsoluteError, sum(|x, y| (x - y).abs()) / size),
            (Metric::MeanSquaredError, noise / size),
            (Metric::MaxAbsoluteError, terms(|x, y| (x - y).abs()).fold(0.0, f64::max)),
            (Metric::CosineSimilarity, sum(|x, y| x * y) / (sum(|x, _| x * x).sqrt() * signal.sqrt())),
            (Metric::SqnrDb, 10.0 * (signal / noise).log10()),
            (Metric::Top1Agreement, f64::from(argmax(&xs) == argmax(&ys))),
        ] {
            prop_assert_eq!(metric.measure(x.view().unwrap(), y.view().unwrap()).unwrap(), expected, "{:?}", metric);
        }
    }
}

#[test]
fn an_error_of_two_digits_passes_its_own_threshold() {
    for exponent in -12..6 {
        for digits in 10..100 {
            let error: f64 = format!("{digits}e{exponent}").parse().unwrap();
            let above = tensorpane::statistic::threshold::round_above(error);
            assert_eq!((above.digits, above.exponent), (digits + 1, exponent), "{error}");
        }
    }
}
