//! Metrics between a candidate tensor `x` and a reference `y`, and how their errors spread over samples.
//!
//! Values are widened to float64 first. Tensors are read a chunk at a time.

mod equality;
pub mod extent;
pub mod labels;
pub mod quantised;
mod reduce;
pub mod samples;
pub mod tally;
pub mod threshold;
pub mod top1;

use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView, shape_text};
use reduce::Reduction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Equality,
    MeanFloat,
    MeanAbsoluteError,
    MeanSquaredError,
    MaxAbsoluteError,
    CosineSimilarity,
    SqnrDb,
    Top1Agreement,
    /// Here `y` holds labels.
    Top1Accuracy,
}

impl Metric {
    pub fn measure(self, x: TensorView, y: TensorView) -> Result<f64> {
        let size = x.size() as f64;
        Ok(match self {
            Self::Equality => f64::from(!equality::equal(x, y)?),
            Self::MeanFloat => totals(x, y, &[Reduction::Difference])?[0] / size,
            Self::MeanAbsoluteError => totals(x, y, &[Reduction::AbsoluteDifference])?[0] / size,
            Self::MeanSquaredError => totals(x, y, &[Reduction::SquaredDifference])?[0] / size,
            Self::MaxAbsoluteError => totals(x, y, &[Reduction::LargestDifference])?[0],
            Self::CosineSimilarity => {
                let [xy, xx, yy] = totals(x, y, &[Reduction::Product, Reduction::SquaredX, Reduction::SquaredY])?;
                cosine(xy, xx, yy)
            }
            Self::SqnrDb => {
                let [signal, noise, _] = totals(x, y, &[Reduction::SquaredY, Reduction::SquaredDifference])?;
                decibels(signal, noise)
            }
            Self::Top1Agreement => top1::agreement(x, y)?,
            Self::Top1Accuracy => top1::accuracy(x, y, None)?,
        })
    }
}

/// Rounding can carry the quotient just past ±1.
fn cosine(xy: f64, xx: f64, yy: f64) -> f64 {
    (xy / (xx.sqrt() * yy.sqrt())).clamp(-1.0, 1.0)
}

fn decibels(signal: f64, noise: f64) -> f64 {
    10.0 * (signal / noise).log10()
}

/// Up to three reductions in one pass over the pair.
fn totals(x: TensorView, y: TensorView, reductions: &[Reduction]) -> Result<[f64; 3]> {
    let (mut xs, mut ys) = paired_readers(x, y)?;
    let mut totals = [0.0; 3];
    for range in Reader::chunks(x.size()) {
        let xs = xs.read(range.clone());
        let ys = ys.read(range);
        for (total, reduction) in totals.iter_mut().zip(reductions) {
            *total = reduction.extend(*total, xs, ys);
        }
    }
    Ok(totals)
}

fn paired_readers<'a>(x: TensorView<'a>, y: TensorView<'a>) -> Result<(Reader<'a>, Reader<'a>)> {
    check_pair(x, y)?;
    Ok((Reader::new("x", x)?, Reader::new("y", y)?))
}

fn check_pair(x: TensorView, y: TensorView) -> Result<()> {
    if x.shape() != y.shape() {
        let x = shape_text(x.shape());
        let y = shape_text(y.shape());
        return Err(Error::value("SHAPE_MISMATCH", format!("x has shape {x} and y has {y}; expected equal shapes")));
    }
    check_not_empty(x)
}

fn check_not_empty(x: TensorView) -> Result<()> {
    if x.size() == 0 {
        let message = format!("x has shape {}; expected at least one value", shape_text(x.shape()));
        return Err(Error::value("EMPTY_TENSOR", message));
    }
    Ok(())
}

/// The order of `numpy.argmax`, in which NaN is above everything else.
#[inline(always)]
fn exceeds(value: f64, other: f64) -> bool {
    value > other || (value.is_nan() && !other.is_nan())
}
