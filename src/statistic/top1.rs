//! Metrics on the position of each row's largest value.

use super::{check_not_empty, exceeds, paired_readers};
use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView, shape_text};

/// The share of rows, along the last axis, in which `x` and `y` have the same argmax.
pub fn agreement(x: TensorView, y: TensorView) -> Result<f64> {
    let (xs, ys) = paired_readers(x, y)?;
    let mut xs = Values::new(xs, x.size());
    let mut ys = Values::new(ys, y.size());
    let classes = x.shape().last().copied().unwrap_or(1);
    let rows = x.size() / classes;
    let hits = (0..rows).filter(|_| xs.argmax(classes) == ys.argmax(classes)).count();
    Ok(hits as f64 / rows as f64)
}

/// The share of rows of `scores` whose argmax is their label.
pub fn accuracy(scores: TensorView, labels: TensorView) -> Result<f64> {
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
    let mut scores = Values::new(Reader::new("x", scores)?, scores.size());
    let mut labels = Values::new(Reader::new("y", labels)?, rows);
    let hits = (0..rows).filter(|_| scores.argmax(classes) as f64 == labels.take(1)[0]).count();
    Ok(hits as f64 / rows as f64)
}

/// The last axis that is longer than 1: a convolutional head leaves axes of length 1 after the classes.
pub fn class_count(shape: &[usize]) -> usize {
    shape.iter().copied().rfind(|&length| length > 1).unwrap_or(1)
}

/// A tensor's values in order, for rows that do not line up with chunks.
struct Values<'a> {
    reader: Reader<'a>,
    size: usize,
    position: usize,
}

impl<'a> Values<'a> {
    fn new(reader: Reader<'a>, size: usize) -> Self {
        Self { reader, size, position: 0 }
    }

    /// The next values: at least one, and at most `wanted`.
    fn take(&mut self, wanted: usize) -> &[f64] {
        let start = self.position % Reader::CHUNK;
        if start == 0 {
            self.reader.read(self.position..self.size.min(self.position + Reader::CHUNK));
        }
        let count = wanted.min(Reader::CHUNK - start);
        self.position += count;
        &self.reader.last_read()[start..start + count]
    }

    /// The position of the first maximum among the next `length` values.
    fn argmax(&mut self, length: usize) -> usize {
        let mut best = 0;
        let mut largest = f64::NEG_INFINITY;
        let mut seen = 0;
        while seen < length {
            for &value in self.take(length - seen) {
                if exceeds(value, largest) {
                    best = seen;
                    largest = value;
                }
                seen += 1;
            }
        }
        best
    }
}
