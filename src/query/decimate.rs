//! Chooses the points that decide what a pixel column shows: its first and last, and the extremes of each curve.

use super::Extent;
use super::line::Line;
use std::ops::Range;

/// The indices of the points inside `range`.
pub fn visible(x: &[f64], range: Option<Extent>) -> Range<usize> {
    let Some(Extent(from, to)) = range else { return 0..x.len() };
    let start = x.partition_point(|&x| x < from);
    start..x.partition_point(|&x| x <= to).max(start)
}

/// Adds the indices of the least and greatest finite value, and of the first that is not finite.
#[inline(always)]
fn extremes(values: &[f64], start: usize, chosen: &mut Vec<usize>) {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    let (mut low_at, mut high_at, mut broken_at) = (0, 0, 0);
    let mut i = values.len();
    while i > 0 {
        i -= 1;
        let value = values[i];
        // New extremes are rare, and NaN fails this test too.
        if !(value > low && value < high) {
            if !value.is_finite() {
                broken_at = i;
                continue;
            }
            if value <= low {
                (low, low_at) = (value, i);
            }
            if value >= high {
                (high, high_at) = (value, i);
            }
        }
    }
    chosen.extend([start + low_at, start + high_at, start + broken_at]);
}

/// Keeps a neighbour on each side of the range, so that the line runs out of the picture.
pub fn decimate(line: &Line, range: Option<Extent>, pixels: Option<u32>, log: bool) -> Line {
    let x = &line.x;
    let inside = visible(x, range);
    let mut indices: Vec<usize> = inside.start.checked_sub(1).into_iter().collect();
    match pixels.filter(|&pixels| inside.len() > pixels as usize) {
        None => indices.extend(inside.clone()),
        Some(pixels) => {
            let Extent(from, to) = range.unwrap_or(Extent(x[0], x[x.len() - 1]));
            let (mut start, mut chosen) = (inside.start, Vec::new());
            for pixel in 1..=pixels {
                let share = f64::from(pixel) / f64::from(pixels);
                let edge = if log { from * (to / from).powf(share) } else { from + (to - from) * share };
                let end = if pixel == pixels {
                    inside.end
                } else {
                    start + x[start..inside.end].partition_point(|&x| x < edge)
                };
                if end > start {
                    chosen.clear();
                    for column in [&line.y, &line.raw, &line.low, &line.high] {
                        if !column.is_empty() {
                            extremes(&column[start..end], start, &mut chosen);
                        }
                    }
                    chosen.push(end - 1);
                    let mut next = Some(start);
                    while let Some(index) = next {
                        indices.push(index);
                        next = chosen.iter().copied().filter(|&other| other > index).min();
                    }
                }
                start = end;
            }
        }
    }
    indices.extend((inside.end < x.len()).then_some(inside.end));
    line.pick(&indices)
}
