//! TensorBoard's debiased exponential moving average.

use super::scan::bounds;
use crate::base::names::Names;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Smoothing {
    /// One weight for the whole chart, by `automatic_weight`.
    Auto,
    Weight(f64),
}

/// How many points one run has of a tag, and over how many steps.
pub struct Length<'a> {
    pub tag: &'a str,
    pub points: f64,
    pub steps: f64,
}

/// A window of about 1/200 of the line that is logged least often: none up to 200 points, and at most weight 0.99.
///
/// A weight that suits a dense line would flatten a sparse one. A run that is short only because it has not come as far
/// as others is counted as if it had.
pub fn automatic_weight(lengths: &[Length]) -> f64 {
    let mut tags = Names::default();
    let mut farthest = vec![0.0; lengths.len()];
    for length in lengths {
        let tag = tags.intern(&[length.tag.as_bytes()]);
        farthest[tag] = length.steps.max(farthest[tag]);
    }
    let mut full_length = |length: &Length| {
        let farthest = farthest[tags.intern(&[length.tag.as_bytes()])];
        if 0.0 < length.steps && length.steps < farthest {
            1.0 + (length.points - 1.0) * (farthest / length.steps)
        } else {
            length.points
        }
    };
    let fewest = lengths.iter().filter(|length| length.points > 1.0).map(&mut full_length).reduce(f64::min);
    fewest.map_or(0.0, |points| (1.0 - 200.0 / points).clamp(0.0, 0.99))
}

/// As `smooth`, for a log axis. Negative values pass through too, and so drag no others off it. Zeros count, or a rate of
/// success would always be 1.
pub fn smooth_above_zero(values: &[f64], weight: f64) -> Option<Vec<f64>> {
    if weight <= 0.0 || bounds(values).low >= 0.0 {
        return smooth(values, weight);
    }
    let others: Vec<f64> = values.iter().map(|&value| if value < 0.0 { f64::NAN } else { value }).collect();
    let smoothed = smooth(&others, weight)?;
    Some(values.iter().zip(smoothed).map(|(&value, smoothed)| if value < 0.0 { value } else { smoothed }).collect())
}

/// Non-finite values pass through and leave the average as it was. `None` means that smoothing changes nothing.
pub fn smooth(values: &[f64], weight: f64) -> Option<Vec<f64>> {
    let mut finite = values.iter().filter(|value| value.is_finite());
    let first = finite.next()?;
    // Rounding would make a constant series ripple.
    if weight <= 0.0 || finite.all(|value| value == first) {
        return None;
    }
    let mut smoothed = vec![0.0; values.len()];
    let mut average = 0.0;
    let mut bias = 1.0;
    let mut i = 0;
    while i < values.len() {
        if bias == 0.0 {
            i += settled(&values[i..], weight, &mut average, &mut smoothed[i..]);
        }
        let Some(&value) = values.get(i) else { break };
        smoothed[i] = value;
        if value.is_finite() {
            average = weight * average + (1.0 - weight) * value;
            bias = if bias > 1e-17 { bias * weight } else { 0.0 };
            smoothed[i] = average / (1.0 - bias);
        }
        i += 1;
    }
    Some(smoothed)
}

/// Smooths four values at a time, for as long as they are finite, and returns how many. Expanding the recurrence lets
/// the four be worked out side by side.
#[inline(never)]
fn settled(values: &[f64], w: f64, average: &mut f64, out: &mut [f64]) -> usize {
    let (blocks, out) = (values.as_chunks::<4>().0, out.as_chunks_mut::<4>().0);
    let fresh = 1.0 - w;
    let w2 = w * w;
    let mut m = *average;
    let mut i = 0;
    while i < blocks.len().min(out.len()) {
        let [a, b, c, d] = blocks[i];
        let (a, c) = (fresh * a, fresh * c);
        let (ab, cd) = (w * a + fresh * b, w * c + fresh * d);
        let (second, fourth) = (w2 * m + ab, w2 * w2 * m + (w2 * ab + cd));
        if !fourth.is_finite() {
            break;
        }
        out[i] = [w * m + a, second, w * second + c, fourth];
        m = fourth;
        i += 1;
    }
    *average = m;
    4 * i
}
