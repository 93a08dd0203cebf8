//! Class labels, and the accuracy that they give to the outputs which they fit.

use super::top1;
use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView};
use ndarray::aview1;
use serde::Serialize;

/// The top-1 accuracy of both sides of a comparison.
#[derive(Debug, PartialEq, Serialize)]
pub struct Accuracy {
    pub candidate: f64,
    pub reference: f64,
}

/// Fails unless every value is a whole number.
pub fn check(labels: TensorView) -> Result<()> {
    let mut whole = true;
    Reader::new("the tensor", labels)?.for_each_chunk(&mut |chunk| {
        whole &= chunk.iter().all(|label| label.fract() == 0.0);
    });
    if !whole {
        return Err(Error::value("INVALID_LABELS", "they are not all whole numbers"));
    }
    Ok(())
}

/// The highest label, and at least 0.
pub fn highest(labels: TensorView) -> Result<f64> {
    let mut highest = 0.0;
    Reader::new("the tensor", labels)?.for_each_chunk(&mut |chunk| {
        highest = aview1(chunk).fold(highest, |highest, &label| if label > highest { label } else { highest });
    });
    Ok(highest)
}

/// `None` unless the outputs have one row for each label, with a score for each of at least two classes.
pub fn accuracy(x: TensorView, y: TensorView, labels: TensorView) -> Result<Option<Accuracy>> {
    let classes = top1::class_count(x.shape());
    if classes < 2 || x.size() / classes != labels.size() || highest(labels)? >= classes as f64 {
        return Ok(None);
    }
    Ok(Some(Accuracy { candidate: top1::accuracy(x, labels)?, reference: top1::accuracy(y, labels)? }))
}
