//! TensorBoard's debiased exponential moving average.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Smoothing {
    /// A window of about 1/200 of the series: none up to 200 points, and at most weight 0.99.
    Auto,
    Weight(f64),
}

impl Smoothing {
    pub fn weight(self, count: usize) -> f64 {
        match self {
            Self::Auto => (1.0 - 200.0 / count as f64).clamp(0.0, 0.99),
            Self::Weight(weight) => weight,
        }
    }
}

/// Non-finite values pass through and leave the average as it was. `None` means that smoothing changes nothing.
pub fn smooth(values: &[f64], weight: f64) -> Option<Vec<f64>> {
    let mut finite = values.iter().filter(|value| value.is_finite());
    let first = finite.next()?;
    // Rounding would make a constant series ripple.
    if weight <= 0.0 || finite.all(|value| value == first) {
        return None;
    }
    let (mut average, mut bias) = (0.0, 1.0);
    let mut smoothed = values.to_vec();
    for value in &mut smoothed {
        if value.is_finite() {
            average = weight * average + (1.0 - weight) * *value;
            *value = average;
            if bias > 1e-17 {
                bias *= weight;
                *value /= 1.0 - bias;
            }
        }
    }
    Some(smoothed)
}
