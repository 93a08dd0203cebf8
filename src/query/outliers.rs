//! The range of a chart's y axis, with or without its outliers.

use super::decimate::visible;
use super::extent::Extent;
use super::line::Line;
use super::scan::{all_finite, bounds};

fn select(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

const SAMPLE: usize = 512;

/// With fewer points than this, even the ends of a straight line would lie beyond the fence.
const FEWEST_TO_CLIP: usize = 5;

/// The values with `trim` others below and above them, found among the tails alone. An even sample says where the tails
/// should end; `None` if it was wrong.
fn from_tails(values: &[f64], trim: usize) -> Option<[f64; 2]> {
    let stride = Some(values.len() / SAMPLE).filter(|&stride| stride >= 4)?;
    let mut sample: Vec<f64> = values.iter().copied().step_by(stride).collect();
    let (margin, last) = (sample.len() / 13, sample.len() - 1);
    let (low, high) = (select(&mut sample, margin), select(&mut sample, last - margin));
    let mut tails = vec![0.0; values.len()];
    let mut count = 0;
    for &value in values {
        tails[count] = value;
        count += usize::from((value <= low) | (value >= high));
    }
    let (tails, top) = (&mut tails[..count], count.checked_sub(trim + 1).filter(|&top| top >= trim)?);
    Some([select(tails, trim), select(tails, top)]).filter(|found| found[0] <= low && found[1] >= high)
}

/// Widens `bulk` to a line's 5th to 95th percentile. Going line by line, clipping can never hide a whole run.
pub fn include_bulk(values: &[f64], bulk: &mut Extent) {
    let finite: Vec<f64>;
    let values = if all_finite(values) {
        values
    } else {
        finite = values.iter().copied().filter(|value| value.is_finite()).collect();
        &finite
    };
    let Some(last) = values.len().checked_sub(1) else { return };
    let trim = if values.len() < FEWEST_TO_CLIP { 0 } else { last.div_ceil(20) };
    let ends = from_tails(values, trim).unwrap_or_else(|| {
        let mut all = values.to_vec();
        [select(&mut all, trim), select(&mut all, last - trim)]
    });
    ends.into_iter().for_each(|end| bulk.include(end));
}

/// `bulk` is empty unless outliers are clipped.
pub fn y_extent<'a>(lines: impl Iterator<Item = &'a Line>, range: Option<Extent>, log_y: bool, bulk: Extent) -> Extent {
    // Points within half the bulk's height of it are no outliers.
    let mut fence = match bulk {
        _ if bulk.is_empty() => Extent::FINITE,
        Extent { low, high } if log_y => Extent::new(low / (high / low).sqrt(), high * (high / low).sqrt()),
        Extent { low, high } => Extent::new(low - (high - low) / 2.0, high + (high - low) / 2.0),
    };
    if log_y {
        fence.low = fence.low.max(f64::from_bits(1));
    }
    let mut extent = bulk;
    for line in lines {
        let mut shown = visible(&line.x, range);
        if shown.len() < 2 && shown.start > 0 && shown.end < line.x.len() {
            // The line passes through the range between two points outside it.
            shown = shown.start - 1..shown.end + 1;
        }
        for column in [&line.y, &line.raw, &line.low, &line.high] {
            let values = column.get(shown.clone()).unwrap_or_default();
            let Extent { low, high } = bounds(values);
            let ends = [low, high];
            let inside = ends.iter().all(|&end| end.is_finite() && fence.contains(end));
            for &y in if inside { &ends } else { values } {
                if !extent.contains(y) && fence.contains(y) {
                    extent.include(y);
                }
            }
        }
    }
    extent
}
