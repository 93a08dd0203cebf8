//! Seeded percentile bootstrap intervals of a group's centre.

use super::aggregate::Center;
use super::line::{Cursor, Line};
use crate::base::order::{quantile, sort_floats};

const SEED: u64 = 0;
/// At each x of a line.
const RESAMPLES: usize = 1000;

impl Center {
    pub(super) fn of(self, sorted: &[f64]) -> f64 {
        let trimmed = match self {
            Self::Mean => 0,
            Self::Median => (sorted.len() - 1) / 2,
            Self::Iqm => sorted.len() / 4,
        };
        let middle = &sorted[trimmed..sorted.len() - trimmed];
        // Relative to the first, so that equal values have exactly that mean.
        middle[0] + middle.iter().map(|value| value - middle[0]).sum::<f64>() / middle.len() as f64
    }
}

/// The middle 95% of the averages of samples that are drawn with replacement.
pub fn interval(sorted: &[f64], average: Center, resamples: usize) -> [f64; 2] {
    if sorted.len() < 2 {
        return [sorted.first().copied().unwrap_or(f64::NAN); 2];
    }
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut draws = vec![0; sorted.len()];
    let mut sample = Vec::with_capacity(sorted.len());
    let mut averages = Vec::with_capacity(resamples);
    for _ in 0..resamples {
        // Counting the draws gives a sorted sample without sorting.
        draws.fill(0);
        for _ in sorted {
            draws[random.u32(..sorted.len() as u32) as usize] += 1;
        }
        sample.clear();
        for (&value, &times) in sorted.iter().zip(&draws) {
            sample.extend(std::iter::repeat_n(value, times));
        }
        averages.push(average.of(&sample));
    }
    sort_floats(&mut averages);
    [quantile(&averages, 0.025), quantile(&averages, 0.975)]
}

/// Gives a group's line its band.
pub fn add_intervals(line: &mut Line, members: &[Line], center: Center) {
    let mut cursors: Vec<Cursor> = members.iter().map(|member| Cursor::new(&member.x)).collect();
    let mut values = Vec::new();
    for &x in &line.x {
        values.clear();
        for (cursor, member) in cursors.iter_mut().zip(members) {
            let value = cursor.read(x, &member.y);
            if value.is_finite() {
                values.push(value);
            }
        }
        sort_floats(&mut values);
        let [low, high] = interval(&values, center, RESAMPLES);
        line.low.push(low);
        line.high.push(high);
    }
}
