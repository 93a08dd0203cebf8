//! The threshold that a sample's error must stay below.

use super::Metric;
use serde::Serialize;

/// `digits × 10^exponent`. A threshold is shown in full, and a product of floats would show a trail of digits.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Decimal {
    pub digits: u32,
    pub exponent: i32,
}

impl Decimal {
    /// The nearest float, as a user who types the number gets it.
    fn value(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().expect("two integers and an e are a float")
    }
}

/// Passing is strict, so an error of 0 needs a threshold above it too.
const ABOVE_ZERO: Decimal = Decimal { digits: 1, exponent: -12 };

/// Lets through an error of `share` of an output's `size`, as [`super::tally::Tally::typical_size`] gives it.
pub fn tolerated(metric: Metric, size: f64, share: f64) -> Decimal {
    round_above(if metric == Metric::MeanSquaredError { size * share * share } else { size * share })
}

/// The next number of two significant digits after `error`, which is finite and not negative.
pub fn round_above(error: f64) -> Decimal {
    let exponent = error.log10().floor() - 1.0;
    let unit = 10f64.powf(exponent);
    if unit == 0.0 {
        return ABOVE_ZERO;
    }
    let mut above = Decimal { digits: (error / unit) as u32 + 1, exponent: exponent as i32 };
    // The division may round down, as 0.29 / 0.01 does.
    if above.value() <= error {
        above.digits += 1;
    }
    above
}

/// How many errors are strictly below `threshold`. NaN never is.
pub fn count_passes(errors: &[f64], threshold: f64) -> usize {
    errors.iter().filter(|&&error| error < threshold).count()
}
