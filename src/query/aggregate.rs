//! Several runs as one line with a band.
//!
//! The group has a point at every x that any member has. A member contributes there if that x lies between its own
//! first and last, by linear interpolation, and if the result is finite. Nothing is extrapolated.

use super::line::{Cursor, Line};
use crate::order::{quantile, sort_floats};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Center {
    Mean,
    Median,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Band {
    None,
    /// The centre plus and minus the sample standard deviation.
    Deviation,
    StandardError,
    MinMax,
    Quartiles,
}

/// When members share few x values, as with wall times, their union is thinned evenly to bound the work. It never has
/// fewer points than the longest member.
const MAX_EVALUATIONS: usize = 8_000_000;

fn union(members: &[Line]) -> Vec<f64> {
    let mut all = Vec::new();
    for (i, member) in members.iter().enumerate() {
        if i == 0 || member.x != members[i - 1].x {
            all.extend_from_slice(&member.x);
        }
    }
    sort_floats(&mut all);
    all.dedup();
    let longest = members.iter().map(|member| member.x.len()).max().unwrap_or(0);
    let most = (MAX_EVALUATIONS / members.len().max(1)).max(longest).max(2) as u64;
    let last = all.len().saturating_sub(1) as u64;
    if last < most { all } else { (0..most).map(|i| all[(i * last / (most - 1)) as usize]).collect() }
}

/// The centre and the band's edges. `values` is not empty.
#[inline(always)]
fn describe(values: &mut [f64], center: Center, band: Band) -> [f64; 3] {
    let n = values.len() as f64;
    // Relative to the first, so that equal values have exactly that mean.
    let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / n;
    if center == Center::Median || matches!(band, Band::MinMax | Band::Quartiles) {
        sort_floats(values);
    }
    let middle = if center == Center::Mean { mean } else { quantile(values, 0.5) };
    match band {
        Band::None => [middle; 3],
        Band::MinMax => [middle, values[0], values[values.len() - 1]],
        Band::Quartiles => [middle, quantile(values, 0.25), quantile(values, 0.75)],
        Band::Deviation | Band::StandardError => {
            let variance = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (n - 1.0).max(1.0);
            let spread = if band == Band::Deviation { variance } else { variance / n }.sqrt();
            [middle, middle - spread, middle + spread]
        }
    }
}

pub fn aggregate(members: &[Line], center: Center, band: Band) -> Line {
    let x = union(members);
    let mut values = Vec::with_capacity(members.len());
    let mut each_x = |column: fn(&Line) -> &[f64], band: Band, emit: &mut dyn FnMut([f64; 3], usize)| {
        let mut cursors: Vec<(Cursor, &[f64])> =
            members.iter().map(|line| (Cursor::new(&line.x), column(line))).collect();
        for &at in &x {
            values.clear();
            for (cursor, y) in &mut cursors {
                let value = cursor.read(at, y);
                if value.is_finite() {
                    values.push(value);
                }
            }
            emit(if values.is_empty() { [f64::NAN; 3] } else { describe(&mut values, center, band) }, values.len());
        }
    };
    let mut group = Line::default();
    each_x(|line| &line.y, band, &mut |[middle, low, high], count| {
        group.y.push(middle);
        group.count.push(count as f64);
        if band != Band::None {
            group.low.push(low);
            group.high.push(high);
        }
    });
    if members.iter().any(|line| !line.raw.is_empty()) {
        let unsmoothed: fn(&Line) -> &[f64] = |line| if line.raw.is_empty() { &line.y } else { &line.raw };
        each_x(unsmoothed, Band::None, &mut |[middle, ..], _| group.raw.push(middle));
    }
    Line { x, ..group }
}
