//! A series of histograms on common bins, and as percentiles over time.

use super::extent::Extent;
use super::line::pick;
use super::load::{Split, split};
use super::request::Member;
use crate::base::error::Result;
use crate::base::order::sort_floats;
use crate::batch::{Kind, Packed};
use crate::store::{Counts, Store};

/// The extremes, the median, and 0.5, 1 and 1.5 standard deviations of a normal distribution, as in TensorBoard.
pub const PERCENTILES: [f64; 9] = [0.0, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 1.0];

/// Besides its bins: the percentiles and the extent, with room for their lists to grow.
const NUMBERS_PER_STEP: usize = 24;

pub struct Distribution {
    /// Ascending.
    pub steps: Vec<f64>,
    /// What the bins cover: every step but the extreme ones.
    pub range: Extent,
    /// For each step, the share of its values in each bin.
    pub shares: Vec<f64>,
    /// For each step, its `PERCENTILES`; NaN if it is empty.
    pub percentiles: Vec<f64>,
    /// Steps that reach beyond the range, or have a bucket that is not finite.
    pub clipped: Vec<f64>,
    pub counts: Counts,
}

#[derive(Clone, Copy)]
struct Bucket {
    left: f64,
    right: f64,
    count: f64,
}

fn percentile(buckets: &[Bucket], share: f64) -> f64 {
    let target = share * buckets.iter().map(|bucket| bucket.count).sum::<f64>();
    let mut below = 0.0;
    for &Bucket { left, right, count } in buckets {
        if below + count > target {
            return left + (right - left) * ((target - below) / count);
        }
        below += count;
    }
    buckets.last().map_or(f64::NAN, |bucket| bucket.right)
}

/// Covers each step whose extent is within ten times the usual width of the usual extent.
fn robust_range(extents: &[Extent]) -> Extent {
    let wide = || extents.iter().filter(|extent| extent.low < extent.high);
    let (mut lows, mut highs): (Vec<f64>, Vec<f64>) = wide().map(|extent| (extent.low, extent.high)).unzip();
    let mut fence = Extent::FINITE;
    if let Some(last) = lows.len().checked_sub(1) {
        sort_floats(&mut lows);
        sort_floats(&mut highs);
        let (low, high) = (lows[last.div_ceil(4)], highs[last - last.div_ceil(4)]);
        if low < high {
            fence = Extent::new(low - 10.0 * (high - low), high + 10.0 * (high - low));
        }
    }
    let mut range = Extent::EMPTY;
    for extent in extents.iter().filter(|extent| fence.contains(extent.low) && fence.contains(extent.high)) {
        range.include(extent.low);
        range.include(extent.high);
    }
    match range {
        _ if range.is_empty() => Extent::new(-1.0, 1.0),
        Extent { low, high } if low == high => {
            Extent::new(low - low.abs().max(1.0) / 2.0, high + high.abs().max(1.0) / 2.0)
        }
        _ => range,
    }
}

/// Spreads each bucket evenly over the bins that it covers.
fn rebin(buckets: &[Bucket], range: Extent, bins: &mut [f64]) {
    let total: f64 = buckets.iter().map(|bucket| bucket.count).sum();
    let last = bins.len() - 1;
    let position = |value: f64| (value - range.low) / (range.high - range.low) * (last + 1) as f64;
    for &Bucket { left, right, count } in buckets {
        let (from, to) = (position(left), position(right));
        if to > from {
            for (bin, share) in bins.iter_mut().enumerate().take((to as usize).saturating_add(1)).skip(from as usize) {
                let overlap = to.min(bin as f64 + 1.0) - from.max(bin as f64);
                *share += count / total * overlap.max(0.0) / (to - from);
            }
        } else if range.contains(left) {
            bins[(from as usize).min(last)] += count / total;
        }
    }
}

/// `bins` is at least one. Superseded steps are left out, unless `every_point` is set.
pub fn distribution(store: &Store, member: &Member, bins: usize, every_point: bool) -> Result<Distribution> {
    let series = store.series(&member.run, &member.tag, Kind::Histogram)?.check_room(bins + NUMBERS_PER_STEP)?;
    let Split { steps, main, counts, .. } = split(series, member.scope, every_point);
    let payloads: Vec<Option<&Packed>> = series.payloads().map(|(_, payload)| payload.numbers.as_ref()).collect();
    // The occupied finite buckets of one step, and whether there were others.
    let buckets = |i: usize| {
        let numbers = payloads[i].map(Packed::to_vec).unwrap_or_default();
        let broken = numbers.iter().any(|number| !number.is_finite());
        let finite = numbers.as_chunks().0.iter().filter(|bucket| bucket.iter().all(|number| number.is_finite()));
        let buckets = finite.map(|&[left, right, count]| Bucket { left, right, count });
        let buckets: Vec<Bucket> = buckets.filter(|bucket| bucket.count > 0.0).collect();
        (buckets, broken)
    };
    let (mut extents, mut percentiles) = (Vec::new(), Vec::new());
    for &i in &main {
        let (buckets, _) = buckets(i);
        let mut extent = Extent::EMPTY;
        for bucket in &buckets {
            extent.include(bucket.left);
            extent.include(bucket.right);
        }
        extents.push(extent);
        percentiles.extend(PERCENTILES.map(|share| percentile(&buckets, share)));
    }
    let range = robust_range(&extents);
    let (mut shares, mut clipped) = (vec![0.0; main.len() * bins], Vec::new());
    for ((&i, extent), row) in main.iter().zip(extents).zip(shares.chunks_mut(bins)) {
        let (buckets, broken) = buckets(i);
        rebin(&buckets, range, row);
        if broken || extent.low < range.low || extent.high > range.high {
            clipped.push(steps[i]);
        }
    }
    Ok(Distribution { steps: pick(&steps, &main), range, shares, percentiles, clipped, counts })
}
