//! Several runs as one line with a band.
//!
//! The group has a point at every x that any member has. A member contributes there if that x lies between its own
//! first and last, by linear interpolation, and if the result is finite. Nothing is extrapolated.

use super::align::union;
use super::extent::Extent;
use super::line::{Cursor, Line};
use crate::base::order::sort_floats;
use crate::base::simd::F64x2;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Center {
    Mean,
    Median,
    /// The mean of what is left when a quarter, rounded down, is cut from each end.
    Iqm,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    None,
    /// The centre plus and minus the sample standard deviation.
    #[serde(rename = "std")]
    Deviation,
    #[serde(rename = "stderr")]
    StandardError,
    MinMax,
    Quartiles,
    /// A 95% interval of the centre. It costs too much for every x, so it is added after decimation.
    Bootstrap,
}

/// Sorts each lane by itself.
#[inline(always)]
fn sort(values: &mut [F64x2]) {
    if values.len() > 32 {
        return sort_many(values);
    }
    for i in 1..values.len() {
        let mut new = values[i];
        for old in &mut values[..i] {
            let greater = new.greater(*old);
            *old = old.lesser(new);
            new = greater;
        }
        values[i] = new;
    }
}

#[inline(never)]
fn sort_many(values: &mut [F64x2]) {
    let [a, b] = [0, 1].map(|lane| {
        let mut lane: Vec<f64> = values.iter().map(|pair| pair.to_array()[lane]).collect();
        sort_floats(&mut lane);
        lane
    });
    values.iter_mut().enumerate().for_each(|(i, pair)| *pair = F64x2::new([a[i], b[i]]));
}

/// Interpolated linearly, as NumPy does by default.
#[inline(always)]
fn quartile(sorted: &[F64x2], quarters: usize) -> F64x2 {
    let position = quarters * (sorted.len() - 1);
    let (below, share) = (sorted[position / 4], f64::from(position as i32 % 4) / 4.0);
    below.plus(sorted[position.div_ceil(4)].minus(below).times(F64x2::splat(share)))
}

#[inline(never)]
fn interquartile_mean(sorted: &[F64x2]) -> F64x2 {
    let middle = &sorted[sorted.len() / 4..sorted.len() - sorted.len() / 4];
    let above_first = middle.iter().fold(F64x2::splat(0.0), |sum, value| sum.plus(value.minus(middle[0])));
    middle[0].plus(above_first.over(F64x2::splat(middle.len() as f64)))
}

/// The centre and the band's edges, at two x at once. `values` is finite and not empty.
#[inline(always)]
fn describe(values: &mut [F64x2], center: Center, band: Band) -> [F64x2; 3] {
    let first = values[0];
    let count = f64::from(values.len() as i32);
    let zero = F64x2::splat(0.0);
    let n = F64x2::splat(count);
    // Relative to the first, so that equal values have exactly that mean.
    let mean = first.plus(values.iter().fold(zero, |sum, value| sum.plus(value.minus(first))).over(n));
    if center != Center::Mean || matches!(band, Band::MinMax | Band::Quartiles) {
        sort(values);
    }
    let middle = match center {
        Center::Mean => mean,
        Center::Median => quartile(values, 2),
        Center::Iqm => interquartile_mean(values),
    };
    match band {
        Band::None | Band::Bootstrap => [middle, middle, middle],
        Band::MinMax => [middle, values[0], values[values.len() - 1]],
        Band::Quartiles => [middle, quartile(values, 1), quartile(values, 3)],
        Band::Deviation | Band::StandardError => {
            let squares = values.iter().fold(zero, |sum, value| sum.plus(value.minus(mean).times(value.minus(mean))));
            let variance = squares.over(F64x2::splat(count - 1.0).greater(F64x2::splat(1.0)));
            let spread = if band == Band::Deviation { variance } else { variance.over(n) }.sqrt();
            [middle, middle.minus(spread), middle.plus(spread)]
        }
    }
}

/// As `describe`, with the count of finite values last, where some are not finite.
#[inline(never)]
fn describe_with_gaps(values: &[F64x2], finite: &mut Vec<F64x2>, center: Center, band: Band) -> [F64x2; 4] {
    let mut lanes = [[f64::NAN; 2]; 4];
    for lane in 0..2 {
        finite.clear();
        finite.extend(values.iter().map(|pair| pair.to_array()[lane]).filter(|y| y.is_finite()).map(F64x2::splat));
        lanes[3][lane] = finite.len() as f64;
        if !finite.is_empty() {
            for (both, result) in lanes.iter_mut().zip(describe(finite, center, band)) {
                both[lane] = result.to_array()[0];
            }
        }
    }
    lanes.map(F64x2::new)
}

/// How many x are aligned at a time. It is even.
const BLOCK: usize = 256;

/// Centre, low edge, high edge and count at each of `x`.
fn combine(members: &[Line], column: fn(&Line) -> &[f64], x: &[f64], center: Center, band: Band) -> [Vec<f64>; 4] {
    let mut cursors: Vec<Cursor> = members.iter().map(|line| Cursor::new(&line.x)).collect();
    let mut rows = vec![[0.0; BLOCK]; members.len()];
    let (mut values, mut finite) = (vec![F64x2::splat(0.0); members.len()], Vec::new());
    let mut results = [(); 4].map(|()| Vec::with_capacity(x.len()));
    let mut block = [[0.0; BLOCK]; 4];
    let everyone = F64x2::splat(members.len() as f64);
    for x in x.chunks(BLOCK) {
        for ((member, cursor), row) in members.iter().zip(&mut cursors).zip(&mut rows) {
            let y = column(member);
            match cursor.pass_exactly(x) {
                Some(range) => row[..x.len()].copy_from_slice(&y[range]),
                None => row.iter_mut().zip(x).for_each(|(value, &at)| *value = cursor.read(at, y)),
            }
        }
        for pair in 0..x.len().div_ceil(2).min(BLOCK / 2) {
            let mut broken = F64x2::splat(0.0);
            for i in 0..values.len().min(rows.len()) {
                values[i] = F64x2::load(&rows[i].as_chunks().0[pair]);
                broken = broken.or(values[i].nan_unless_finite());
            }
            let [middle, low, high, count] = if broken.any_bit() {
                describe_with_gaps(&values, &mut finite, center, band)
            } else {
                let [middle, low, high] = describe(&mut values, center, band);
                [middle, low, high, everyone]
            };
            let mut store = |result: F64x2, i: usize| result.store(&mut block[i].as_chunks_mut().0[pair]);
            store(middle, 0);
            store(low, 1);
            store(high, 2);
            store(count, 3);
        }
        results.iter_mut().zip(&block).for_each(|(all, block)| all.extend_from_slice(&block[..x.len()]));
    }
    results
}

/// Outside `range`, the line may have only its ends.
pub fn aggregate(members: &[Line], center: Center, band: Band, range: Option<Extent>) -> Line {
    let x = union(members, range);
    let [y, low, high, count] = combine(members, |line| &line.y, &x, center, band);
    let mut group = Line { y, count, ..Line::default() };
    if !matches!(band, Band::None | Band::Bootstrap) {
        group.low = low;
        group.high = high;
    }
    if members.iter().any(|line| !line.raw.is_empty()) {
        let unsmoothed: fn(&Line) -> &[f64] = |line| if line.raw.is_empty() { &line.y } else { &line.raw };
        [group.raw, ..] = combine(members, unsmoothed, &x, center, Band::None);
    }
    Line { x, ..group }
}
