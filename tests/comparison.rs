//! What the Compare panel works out, against NumPy and against the definitions.

use serde::Deserialize;
use tensorpane::statistic::Metric;
use tensorpane::statistic::extent::Extent;
use tensorpane::statistic::labels::{Hits, count_hits};
use tensorpane::statistic::quantised::dequantise;
use tensorpane::statistic::samples::{SampleValues, Spread, ValuePair, values_of};
use tensorpane::statistic::tally::Tally;
use tensorpane::statistic::threshold::{Decimal, count_passes, round_above, tolerated};
use tensorpane::tensor::{DType, Reader, Tensor};

/// Written by `comparison.py`, beside it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    shape: Vec<usize>,
    scale: f64,
    zero_point: f64,
    stored: Vec<i8>,
    x: Vec<f64>,
    y: Vec<f64>,
    labels: Vec<f64>,
    accuracy: [f64; 2],
    errors: Vec<f64>,
    counts: Vec<u32>,
    percentiles: [f64; 3],
    worst: Vec<usize>,
    below_quarter: usize,
    differing_indices: Vec<Vec<usize>>,
    differing_x: Vec<f64>,
    differing_y: Vec<f64>,
}

fn numpy() -> Case {
    serde_json::from_str(include_str!("fixtures/vectors/numpy/comparison.json")).unwrap()
}

fn tensor<T: bytemuck::Pod>(dtype: DType, shape: &[usize], values: &[T]) -> Tensor {
    Tensor { dtype, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values).to_vec(), strings: Vec::new() }
}

fn floats(shape: &[usize], values: &[f64]) -> Tensor {
    tensor(DType::Float64, shape, values)
}

fn list(values: &[f64]) -> Tensor {
    floats(&[values.len()], values)
}

fn dequantised(stored: &Tensor, scale: &Tensor, zero_point: &Tensor) -> Vec<f64> {
    let mut real = Vec::new();
    let [stored, scale, zero_point] = [stored, scale, zero_point].map(|tensor| tensor.view().unwrap());
    dequantise(stored, scale, zero_point, &mut |chunk| real.extend_from_slice(chunk)).unwrap();
    real
}

fn tally(x: &Tensor, y: &Tensor) -> Tally {
    let mut tally = Tally::default();
    tally.add(x.view().unwrap(), y.view().unwrap(), true).unwrap();
    tally
}

fn hits(scores: &Tensor, labels: &[f64]) -> Hits {
    count_hits(scores.view().unwrap(), list(labels).view().unwrap(), -100.0, 0.5).unwrap()
}

/// NumPy sums in another order.
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < 1e-14, "{found} is not {expected}");
    }
}

#[test]
fn dequantising_equals_numpy() {
    let case = numpy();
    let stored = tensor(DType::Int8, &case.shape, &case.stored);
    assert_eq!(dequantised(&stored, &floats(&[1; 3], &[case.scale]), &floats(&[1; 3], &[case.zero_point])), case.x);
}

#[test]
fn dequantising_covers_every_chunk() {
    let stored: Vec<i32> = (0..2 * Reader::CHUNK as i32 + 1).collect();
    let expected: Vec<f64> = stored.iter().map(|&value| f64::from(value - 3) / 2.0).collect();
    assert_eq!(dequantised(&tensor(DType::Int32, &[stored.len()], &stored), &list(&[0.5]), &list(&[3.0])), expected);
}

#[test]
fn the_spread_of_errors_equals_numpy() {
    let case = numpy();
    let x = floats(&case.shape, &case.x);
    let y = floats(&case.shape, &case.y);
    let errors = tally(&x, &y).errors(Metric::MeanAbsoluteError).unwrap();
    assert_close(&errors, &case.errors);
    assert_eq!(count_passes(&errors, 0.25), case.below_quarter);

    let Spread { distribution, worst } = Spread::new(errors, case.counts.len(), case.worst.len());
    assert_eq!(distribution.counts, case.counts);
    assert_close(&[distribution.median, distribution.percentile95, distribution.largest], &case.percentiles);
    assert_eq!(worst, case.worst);
}

#[test]
fn the_values_that_differ_most_equal_numpy() {
    let case = numpy();
    let x = floats(&case.shape, &case.x);
    let y = floats(&case.shape, &case.y);
    let found = values_of(x.view().unwrap(), y.view().unwrap(), case.worst[0], 4).unwrap();
    let row = |i: usize| ValuePair {
        index: case.differing_indices[i].clone(),
        x: case.differing_x[i],
        y: case.differing_y[i],
    };
    assert_eq!(found, SampleValues { size: 12, rows: (0..4).map(row).collect() });
}

#[test]
fn a_small_sample_is_listed_in_order() {
    let x = floats(&[2, 2], &[0.0, 0.0, 1.0, 9.0]);
    let y = floats(&[2, 2], &[0.0, 0.0, 2.0, 3.0]);
    let values = |sample| values_of(x.view().unwrap(), y.view().unwrap(), sample, 2);
    let rows = [ValuePair { index: vec![0], x: 1.0, y: 2.0 }, ValuePair { index: vec![1], x: 9.0, y: 3.0 }];
    assert_eq!(values(1).unwrap().rows, rows);
    assert_eq!(values(2).unwrap_err().code, "OUT_OF_RANGE");
}

#[test]
fn a_scalar_is_one_sample_of_one_value() {
    let found = values_of(floats(&[], &[1.0]).view().unwrap(), floats(&[], &[2.0]).view().unwrap(), 0, 10).unwrap();
    assert_eq!(found, SampleValues { size: 1, rows: vec![ValuePair { index: vec![], x: 1.0, y: 2.0 }] });
}

#[test]
fn accuracy_equals_numpy() {
    let case = numpy();
    let found = [&case.x, &case.y].map(|scores| hits(&floats(&case.shape, scores), &case.labels));
    assert_eq!(found.map(|found| found.hits as f64 / found.counted as f64), case.accuracy);
}

#[test]
fn a_lone_score_is_cut_and_nan_misses_and_ignored_labels_do_not_count() {
    let scores = list(&[0.9, 0.5, 0.2, f64::NAN, 0.9]);
    assert_eq!(hits(&scores, &[1.0, 0.0, 1.0, 0.0, -100.0]), Hits { hits: 2, counted: 4 });
    assert_eq!(hits(&floats(&[1, 2], &[f64::NAN, 0.0]), &[0.0]), Hits { hits: 0, counted: 1 });
}

#[test]
fn scales_and_zero_points_vary_along_their_own_axes() {
    let stored = tensor(DType::Uint8, &[2, 2, 2], &[1u8, 2, 3, 4, 5, 6, 7, 8]);
    let found = dequantised(&stored, &floats(&[2, 1, 2], &[1.0, 2.0, 3.0, 4.0]), &floats(&[1, 2, 1], &[0.0, 1.0]));
    assert_eq!(found, [1.0, 4.0, 2.0, 6.0, 15.0, 24.0, 18.0, 28.0]);
    let misfit = list(&[1.0, 2.0]);
    let refused = dequantise(stored.view().unwrap(), misfit.view().unwrap(), misfit.view().unwrap(), &mut |_| {});
    assert_eq!(refused.unwrap_err().code, "SHAPE_MISMATCH");
}

#[test]
fn a_nan_fails_its_sample_and_leaves_the_figures_of_the_rest() {
    let x = floats(&[3, 2], &[f64::NAN, 2.0, f64::NEG_INFINITY, 4.0, 1.0, 1.0]);
    let y = floats(&[3, 2], &[1.0, 1.0, f64::NEG_INFINITY, 1.0, 1.0, 1.0]);
    let tally = tally(&x, &y);
    let figures = tally.figures();
    assert_eq!((figures.pairs, figures.not_finite, figures.identical), (4.0, 1, false));
    assert_eq!([figures.mean_absolute_error, figures.mean_squared_error, figures.max_absolute_error], [1.0, 2.5, 3.0]);
    let errors = tally.errors(Metric::MeanAbsoluteError).unwrap();
    assert!(errors[0].is_nan());
    assert_eq!(errors[1..], [3.0, 0.0]);
}

#[test]
fn the_fit_finds_a_scale_and_zero_point() {
    let figures = tally(&list(&[1.0, 3.0, 7.0]), &list(&[-1.0, 0.0, 2.0])).figures();
    assert_close(&[figures.fitted_scale, figures.fitted_zero_point], &[0.5, 3.0]);
}

#[test]
fn the_tolerance_follows_the_reference_and_not_its_masks() {
    let y = floats(&[3, 2], &[2.0, -1e9, 3.0, -5.0, 900.0, 900.0]);
    assert_eq!(tally(&y, &y).typical_size(Metric::MeanAbsoluteError), Ok(4.0));
    assert_eq!(tolerated(Metric::MeanAbsoluteError, 4.1, 0.05), Decimal { digits: 21, exponent: -2 });
    assert_eq!(tolerated(Metric::MeanSquaredError, 4.1, 0.05), Decimal { digits: 11, exponent: -3 });
}

#[test]
fn an_extent_tells_whole_numbers() {
    let extent = |values: &[f64]| Extent::of(list(values).view().unwrap(), Some(-100.0)).unwrap();
    assert_eq!(extent(&[3.0, -100.0, 7.0]), Extent { lowest: 3.0, highest: 7.0, whole: true });
    for value in [0.5, f64::NAN, f64::INFINITY] {
        assert!(!extent(&[1.0, value]).whole);
    }
}

#[test]
fn the_threshold_is_the_next_number_of_two_digits() {
    assert_eq!(round_above(0.1234), Decimal { digits: 13, exponent: -2 });
    assert_eq!(round_above(250.0), Decimal { digits: 26, exponent: 1 });
    assert_eq!(round_above(9.95e-31), Decimal { digits: 100, exponent: -32 });
    assert_eq!(round_above(0.0), Decimal { digits: 1, exponent: -12 });
}

#[test]
fn passing_is_strict_and_nan_never_passes() {
    assert_eq!(count_passes(&[0.0, 0.25, f64::NAN, f64::INFINITY], 0.25), 1);
}
