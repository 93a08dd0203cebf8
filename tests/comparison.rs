//! What the Compare panel works out, against NumPy and against the definitions.

use serde::Deserialize;
use tensorpane::statistic::Metric;
use tensorpane::statistic::labels::{self, Accuracy};
use tensorpane::statistic::quantised::dequantise;
use tensorpane::statistic::samples::{SampleValues, Spread, ValuePair, measure_each, values_of};
use tensorpane::statistic::threshold::{Decimal, count_passes, round_above};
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

fn dequantised(stored: &Tensor, scale: f64, zero_point: f64) -> Vec<f64> {
    let mut real = Vec::new();
    dequantise(stored.view().unwrap(), scale, zero_point, &mut |chunk| real.extend_from_slice(chunk)).unwrap();
    real
}

fn accuracy(x: &Tensor, y: &Tensor, classes: &[f64]) -> Option<Accuracy> {
    labels::accuracy(x.view().unwrap(), y.view().unwrap(), list(classes).view().unwrap()).unwrap()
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
    assert_eq!(dequantised(&stored, case.scale, case.zero_point), case.x);
}

#[test]
fn dequantising_covers_every_chunk() {
    let stored: Vec<i32> = (0..2 * Reader::CHUNK as i32 + 1).collect();
    let expected: Vec<f64> = stored.iter().map(|&value| f64::from(value - 3) / 2.0).collect();
    assert_eq!(dequantised(&tensor(DType::Int32, &[stored.len()], &stored), 0.5, 3.0), expected);
}

#[test]
fn the_spread_of_errors_equals_numpy() {
    let case = numpy();
    let x = floats(&case.shape, &case.x);
    let y = floats(&case.shape, &case.y);
    let errors = measure_each(Metric::MeanAbsoluteError, x.view().unwrap(), y.view().unwrap()).unwrap();
    assert_close(&errors, &case.errors);
    assert_eq!(count_passes(&errors, 0.25), case.below_quarter);

    let Spread { distribution, worst, threshold } = Spread::new(errors, case.counts.len(), case.worst.len());
    assert_eq!(distribution.counts, case.counts);
    assert_close(&[distribution.median, distribution.percentile95, distribution.largest], &case.percentiles);
    assert_eq!(worst, case.worst);
    assert_eq!(threshold, Decimal { digits: (100.0 * case.percentiles[1]).ceil() as u32, exponent: -2 });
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
    let [candidate, reference] = case.accuracy;
    let found = accuracy(&floats(&case.shape, &case.x), &floats(&case.shape, &case.y), &case.labels);
    assert_eq!(found, Some(Accuracy { candidate, reference }));
}

#[test]
fn labels_fit_only_rows_of_class_scores() {
    let scores = floats(&[2, 3, 1], &[0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
    assert_eq!(accuracy(&scores, &scores, &[2.0, 1.0]), Some(Accuracy { candidate: 0.5, reference: 0.5 }));
    assert_eq!(accuracy(&scores, &scores, &[3.0, 1.0]), None);
    assert_eq!(accuracy(&scores, &scores, &[2.0, 1.0, 0.0]), None);
    let single = floats(&[1, 1], &[1.0]);
    assert_eq!(accuracy(&single, &single, &[0.0]), None);
}

#[test]
fn labels_are_whole_numbers() {
    assert_eq!(labels::check(list(&[0.0, -100.0, 7.0]).view().unwrap()), Ok(()));
    for label in [0.5, f64::NAN, f64::INFINITY] {
        assert_eq!(labels::check(list(&[1.0, label]).view().unwrap()).unwrap_err().code, "INVALID_LABELS");
    }
    assert_eq!(labels::highest(list(&[3.0, 7.0, -100.0]).view().unwrap()), Ok(7.0));
    assert_eq!(labels::highest(list(&[-1.0]).view().unwrap()), Ok(0.0));
}

#[test]
fn the_threshold_is_the_next_number_of_two_digits() {
    assert_eq!(round_above(0.1234), Decimal { digits: 13, exponent: -2 });
    assert_eq!(round_above(250.0), Decimal { digits: 26, exponent: 1 });
    assert_eq!(round_above(9.95e-31), Decimal { digits: 100, exponent: -32 });
    assert_eq!(round_above(0.0), Decimal { digits: 1, exponent: -6 });
}

#[test]
fn passing_is_strict_and_nan_never_passes() {
    assert_eq!(count_passes(&[0.0, 0.25, f64::NAN, f64::INFINITY], 0.25), 1);
}
