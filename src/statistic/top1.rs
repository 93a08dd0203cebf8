//! Metrics on the position of each row's largest value.

use super::{check_not_empty, exceeds, paired_readers};
use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView, shape_text};
use ndarray::ArrayView2;
use std::ops::Range;

/// The share of rows, along the last axis, in which `x` and `y` have the same argmax.
pub fn agreement(x: TensorView, y: TensorView) -> Result<f64> {
    let (mut xs, mut ys) = paired_readers(x, y)?;
    let classes = x.shape().last().copied().unwrap_or(1);
    let rows = x.size() / classes;
    let mut hits = 0;
    for block in blocks(rows, classes) {
        let ours = maxima(&mut xs, block.clone(), classes);
        let theirs = maxima(&mut ys, block, classes);
        hits += ours.iter().zip(&theirs).filter(|(ours, theirs)| ours.column == theirs.column).count();
    }
    Ok(hits as f64 / rows as f64)
}

/// The share of rows of `scores` whose argmax is their label, among those whose label is not `ignored`.
pub fn accuracy(scores: TensorView, labels: TensorView, ignored: Option<f64>) -> Result<f64> {
    check_not_empty(scores)?;
    let rows = labels.size();
    let one_score_each = rows == scores.size() && scores.shape().last() == Some(&1);
    let classes = if one_score_each { 1 } else { class_count(scores.shape()) };
    if scores.size() / classes != rows {
        let shape = shape_text(scores.shape());
        let expected = scores.size() / classes;
        let message = format!("scores of shape {shape} need one label for each row: {expected}, not {rows}");
        return Err(Error::value("SHAPE_MISMATCH", message));
    }
    let mut scores = Reader::new("x", scores)?;
    let mut labels = Reader::new("y", labels)?;
    let mut hits = 0;
    let mut counted = 0usize;
    for block in blocks(rows, classes) {
        let found = maxima(&mut scores, block.clone(), classes);
        for (found, &label) in found.iter().zip(labels.read(block)).filter(|&(_, &label)| Some(label) != ignored) {
            hits += usize::from(found.column as f64 == label);
            counted += 1;
        }
    }
    Ok(hits as f64 / counted as f64)
}

/// The last axis that is longer than 1: a convolutional head leaves axes of length 1 after the classes.
fn class_count(shape: &[usize]) -> usize {
    shape.iter().copied().rfind(|&length| length > 1).unwrap_or(1)
}

/// Consecutive ranges of rows: as many as fit a chunk, or one that is longer than a chunk.
pub(super) fn blocks(rows: usize, classes: usize) -> impl Iterator<Item = Range<usize>> {
    let length = (Reader::CHUNK / classes).max(1);
    (0..rows).step_by(length).map(move |start| start..rows.min(start + length))
}

#[derive(Clone, Copy)]
pub(super) struct Maximum {
    pub column: usize,
    pub value: f64,
}

/// The first maximum of each row in one of the [`blocks`].
pub(super) fn maxima(reader: &mut Reader, block: Range<usize>, classes: usize) -> Vec<Maximum> {
    let mut maxima = vec![Maximum { column: 0, value: f64::NEG_INFINITY }; block.len()];
    // A row takes several passes only if it is alone in its block, so the values of a pass are contiguous.
    for columns in Reader::chunks(classes) {
        let start = block.start * classes + columns.start;
        let values = reader.read(start..start + block.len() * columns.len());
        let scores = ArrayView2::from_shape((block.len(), columns.len()), values).expect("so many values were read");
        for (row, maximum) in scores.outer_iter().zip(&mut maxima) {
            *maximum = first_maximum(*maximum, row.to_slice().expect("a row is contiguous"), columns.start);
        }
    }
    maxima
}

/// Continues the search of a row with its values from `column` on.
fn first_maximum(mut maximum: Maximum, values: &[f64], column: usize) -> Maximum {
    for (column, &value) in (column..).zip(values) {
        if exceeds(value, maximum.value) {
            maximum = Maximum { column, value };
        }
    }
    maximum
}
