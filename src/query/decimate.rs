//! Chooses the points that decide what a pixel column shows: its first and last, and the extremes of each curve.

use super::extent::Extent;
use super::line::Line;
use super::scan::{Extremes, extremes};
use std::ops::Range;

/// The indices of the points inside `range`.
pub fn visible(x: &[f64], range: Option<Extent>) -> Range<usize> {
    let Some(Extent { low: from, high: to }) = range else { return 0..x.len() };
    let start = x.partition_point(|&x| x < from);
    start..x.partition_point(|&x| x <= to).max(start)
}

/// Adds, in order, the points that one pixel column needs.
fn choose(columns: &[&[f64]], span: Range<usize>, indices: &mut Vec<usize>) {
    // Three for each of four columns, and the last. Sorting by `min` and `max` leaves no branch to mispredict.
    let (mut chosen, mut count) = ([0; 13], 0);
    let mut insert = |mut index: usize| {
        for other in &mut chosen[..count] {
            let greater = index.max(*other);
            *other = index.min(*other);
            index = greater;
        }
        chosen[count] = index;
        count += 1;
    };
    for column in columns {
        let Extremes { low, high, broken } = extremes(&column[span.clone()]);
        insert(low);
        insert(high);
        if let Some(broken) = broken {
            insert(broken);
        }
    }
    chosen[count] = span.len() - 1;
    let (mut distinct, mut last) = ([span.start; 14], 0);
    for &index in &chosen[..=count] {
        last += usize::from(span.start + index != distinct[last]);
        distinct[last] = span.start + index;
    }
    let len = indices.len();
    indices.extend_from_slice(&distinct);
    indices.truncate(len + last + 1);
}

/// How many of `x` lie before `edge`. With evenly spaced points that is `guess`, give or take one.
fn count_before(x: &[f64], edge: f64, guess: usize) -> usize {
    match x.get(guess.wrapping_sub(2)..guess + 2) {
        Some(&[a, b, c, d]) if a < edge && d >= edge => guess - 1 + usize::from(b < edge) + usize::from(c < edge),
        _ => x.partition_point(|&x| x < edge),
    }
}

/// Keeps a neighbour on each side of the range, so that the line runs out of the picture.
pub fn decimate(line: &Line, range: Option<Extent>, pixels: Option<u32>, log: bool) -> Line {
    let x = &line.x;
    let inside = visible(x, range);
    let mut indices: Vec<usize> = inside.start.checked_sub(1).into_iter().collect();
    match pixels.filter(|&pixels| inside.len() > pixels as usize) {
        None => indices.extend(inside.clone()),
        Some(pixels) => {
            let mut columns: Vec<&[f64]> = vec![&line.y, &line.raw, &line.low, &line.high];
            columns.retain(|column| !column.is_empty());
            let Extent { low: from, high: to } = range.unwrap_or(Extent::new(x[0], x[x.len() - 1]));
            let (mut start, mut len) = (inside.start, 0);
            for pixel in 1..=pixels {
                let share = f64::from(pixel) / f64::from(pixels);
                let edge = if log { from * (to / from).powf(share) } else { from + (to - from) * share };
                let rest = &x[start..inside.end];
                len = if pixel == pixels { rest.len() } else { count_before(rest, edge, len) };
                if len > 0 {
                    choose(&columns, start..start + len, &mut indices);
                }
                start += len;
            }
        }
    }
    indices.extend((inside.end < x.len()).then_some(inside.end));
    line.pick(&indices)
}
