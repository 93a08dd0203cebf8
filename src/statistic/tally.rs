//! The figures of one output, gathered sample by sample. Samples may differ in shape.

use super::extent::Extent;
use super::{Metric, cosine, decibels, equality, paired_readers};
use crate::base::error::{Error, Result};
use crate::base::order::{quantile, sort_floats};
use crate::tensor::{Reader, TensorView, reserve};
use serde::Serialize;

/// Models mask a score by setting it to this or below. Where both sides do, it says nothing of the output's size.
const MASK: f64 = -1e4;

/// Sums over the absolute values of some numbers.
#[derive(Clone, Copy, Default)]
struct Size {
    count: f64,
    sum: f64,
    squares: f64,
    largest: f64,
}

impl Size {
    #[inline(always)]
    fn add(&mut self, value: f64) {
        let value = value.abs();
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
        if value > self.largest {
            self.largest = value;
        }
    }

    fn join(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
        self.largest = self.largest.max(other.largest);
    }

    fn by(&self, metric: Metric) -> Result<f64> {
        match metric {
            Metric::MeanAbsoluteError => Ok(self.sum / self.count.max(1.0)),
            Metric::MeanSquaredError => Ok(self.squares / self.count.max(1.0)),
            Metric::MaxAbsoluteError => Ok(self.largest),
            _ => Err(Error::value("INVALID_OPTIONS", "the metric is not an error of each sample")),
        }
    }
}

#[derive(Default)]
struct Sample {
    error: Size,
    reference: Size,
    /// Whether it has a NaN, or an infinity that the other side lacks.
    broken: bool,
}

#[derive(Default)]
struct Moments {
    x: f64,
    y: f64,
    difference: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

#[derive(Default)]
pub struct Tally {
    samples: Vec<Sample>,
    error: Size,
    moments: Moments,
    x: Extent,
    y: Extent,
    not_finite: usize,
    differs: bool,
}

/// Over the pairs of values in which both are finite.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub pairs: f64,
    /// The pairs with a NaN, or with an infinity that the other side lacks.
    pub not_finite: usize,
    pub identical: bool,
    pub mean_absolute_error: f64,
    pub mean_squared_error: f64,
    pub max_absolute_error: f64,
    pub bias: f64,
    pub cosine_similarity: f64,
    pub sqnr_db: f64,
    /// The candidate's Euclidean length over the reference's.
    pub gain: f64,
    pub candidate: Extent,
    pub reference: Extent,
    /// The scale and zero point that would bring the candidate nearest to the reference, by least squares.
    pub fitted_scale: f64,
    pub fitted_zero_point: f64,
}

impl Tally {
    /// Takes in one sample, or with `stacked` one for each slice along the first axis.
    pub fn add(&mut self, x: TensorView, y: TensorView, stacked: bool) -> Result<()> {
        let (mut xs, mut ys) = paired_readers(x, y)?;
        self.differs = self.differs || !equality::equal(x, y)?;
        let count = if stacked { x.slices().len() } else { 1 };
        let size = x.size() / count;
        reserve(&mut self.samples, count)?;
        for start in (0..x.size()).step_by(size) {
            let mut sample = Sample::default();
            for chunk in Reader::chunks(size) {
                let range = start + chunk.start..start + chunk.end;
                self.add_values(&mut sample, xs.read(range.clone()), ys.read(range));
            }
            self.error.join(sample.error);
            self.samples.push(sample);
        }
        Ok(())
    }

    fn add_values(&mut self, sample: &mut Sample, xs: &[f64], ys: &[f64]) {
        for (&x, &y) in xs.iter().zip(ys) {
            if !(x.is_finite() && y.is_finite()) {
                self.not_finite += usize::from(x != y);
                sample.broken |= x != y;
                continue;
            }
            sample.error.add(x - y);
            if x > MASK || y > MASK || x != y {
                sample.reference.add(y);
            }
            self.x.add(x);
            self.y.add(y);
            self.moments.x += x;
            self.moments.y += y;
            self.moments.difference += x - y;
            self.moments.xx += x * x;
            self.moments.xy += x * y;
            self.moments.yy += y * y;
        }
    }

    pub fn figures(&self) -> Figures {
        let Self { error, moments, .. } = self;
        let pairs = error.count;
        let covariance = moments.xy - moments.x * moments.y / pairs;
        let fitted_scale = covariance / (moments.xx - moments.x * moments.x / pairs);
        Figures {
            pairs,
            not_finite: self.not_finite,
            identical: !self.differs,
            mean_absolute_error: error.sum / pairs,
            mean_squared_error: error.squares / pairs,
            max_absolute_error: if pairs > 0.0 { error.largest } else { f64::NAN },
            bias: moments.difference / pairs,
            cosine_similarity: cosine(moments.xy, moments.xx, moments.yy),
            sqnr_db: decibels(moments.yy, error.squares),
            gain: (moments.xx / moments.yy).sqrt(),
            candidate: self.x,
            reference: self.y,
            fitted_scale,
            fitted_zero_point: (moments.x - moments.y / fitted_scale) / pairs,
        }
    }

    /// Of each sample. It is NaN for one with a NaN, or with an infinity that the other side lacks.
    pub fn errors(&self, metric: Metric) -> Result<Vec<f64>> {
        self.samples.iter().map(|sample| if sample.broken { Ok(f64::NAN) } else { sample.error.by(metric) }).collect()
    }

    /// The error that an output of zeros would have: its median over the samples where that is above 0.
    pub fn typical_size(&self, metric: Metric) -> Result<f64> {
        let mut sizes = self.samples.iter().map(|sample| sample.reference.by(metric)).collect::<Result<Vec<_>>>()?;
        sizes.retain(|&size| size > 0.0 && size.is_finite());
        sort_floats(&mut sizes);
        Ok(if sizes.is_empty() { 0.0 } else { quantile(&sizes, 0.5) })
    }
}
