//! How often an output gives the class that a label names.

use super::top1::{blocks, maxima};
use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView};
use serde::Serialize;

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hits {
    pub hits: usize,
    /// The labels that are not ignored.
    pub counted: usize,
}

/// `scores` has a row for each label. A row of one score gives class 1 if that is above `cut`. A row with a NaN misses.
pub fn count_hits(scores: TensorView, labels: TensorView, ignored: f64, cut: f64) -> Result<Hits> {
    let rows = labels.size();
    if scores.size() == 0 || !scores.size().is_multiple_of(rows) {
        return Err(Error::value("SHAPE_MISMATCH", "the scores do not have a row for each label"));
    }
    let classes = scores.size() / rows;
    let mut scores = Reader::new("x", scores)?;
    let mut labels = Reader::new("y", labels)?;
    let mut found = Hits::default();
    for block in blocks(rows, classes) {
        for (best, &label) in maxima(&mut scores, block.clone(), classes).iter().zip(labels.read(block)) {
            let class = if classes == 1 { usize::from(best.value > cut) } else { best.column };
            found.hits += usize::from(label != ignored && class as f64 == label && !best.value.is_nan());
            found.counted += usize::from(label != ignored);
        }
    }
    Ok(found)
}
