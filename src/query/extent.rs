//! A closed interval on one axis.

use serde::Deserialize;

/// The least and greatest of some finite numbers.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

impl Extent {
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const FINITE: Self = Self::new(f64::MIN, f64::MAX);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub fn include(&mut self, value: f64) {
        if value.is_finite() {
            self.low = self.low.min(value);
            self.high = self.high.max(value);
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}
