//! Arithmetic on every point of a series: align on x, smooth, aggregate across runs, then decimate.

mod aggregate;
mod curves;
mod decimate;
mod distribution;
mod line;
mod outliers;
mod scan;
mod smooth;
mod summary;

pub use aggregate::{Band, Center};
pub use curves::{Curve, CurveQuery, Curves, curves};
pub use distribution::{Distribution, PERCENTILES, distribution};
pub use line::{Axis, Line, Source};
pub use smooth::{Smoothing, smooth};
pub use summary::{Mark, Summary, summarize};

/// The least and greatest of some finite numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent(pub f64, pub f64);

impl Extent {
    pub const EMPTY: Self = Self(f64::INFINITY, f64::NEG_INFINITY);

    pub fn include(&mut self, value: f64) {
        if value.is_finite() {
            *self = Self(self.0.min(value), self.1.max(value));
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 > self.1
    }

    pub fn contains(self, value: f64) -> bool {
        self.0 <= value && value <= self.1
    }
}

fn pick(values: &[f64], indices: &[usize]) -> Vec<f64> {
    let mut picked = vec![0.0; if values.is_empty() { 0 } else { indices.len() }];
    for i in 0..picked.len().min(indices.len()) {
        picked[i] = values[indices[i]];
    }
    picked
}
