//! Everything that one chart draws.

use super::Extent;
use super::aggregate::{Band, Center, aggregate};
use super::decimate::{decimate, visible};
use super::line::{Axis, Line, Source, load};
use super::smooth::Smoothing;
use crate::batch::Kind;
use crate::error::{Error, Result};
use crate::store::{Store, has_room};

pub struct CurveQuery {
    pub x: Axis,
    pub smoothing: Smoothing,
    pub range: Option<Extent>,
    /// `None` returns every point.
    pub pixels: Option<u32>,
    pub log_x: bool,
    pub log_y: bool,
    pub clip_outliers: bool,
    pub superseded: bool,
    pub center: Center,
    pub band: Band,
}

#[derive(Debug, Default)]
pub struct Curve {
    pub line: Line,
    pub branches: Vec<Line>,
    /// The NaNs and infinities, of all members if this is a group.
    pub non_finite: Line,
    /// Points that a log axis cannot show.
    pub non_positive: usize,
    /// Points with no value on the x axis.
    pub unplaced: usize,
}

pub struct Curves {
    pub curves: Vec<Curve>,
    /// Of all points, whatever the range.
    pub x: Extent,
    /// Of the points in the range, less the outliers if they are clipped.
    pub y: Extent,
}

/// Each line is a list of sources, and whether they form a group.
pub fn curves(store: &Store, lines: &[(Vec<Source>, bool)], query: &CurveQuery) -> Result<Curves> {
    let mut result = Curves { curves: Vec::new(), x: Extent::EMPTY, y: Extent::EMPTY };
    let mut bulk = Extent::EMPTY;
    for (sources, grouped) in lines {
        let mut curve = full_curve(store, sources, *grouped, query)?;
        for line in std::iter::once(&curve.line).chain(&curve.branches) {
            line.x.first().into_iter().chain(line.x.last()).for_each(|&x| result.x.include(x));
        }
        if query.clip_outliers {
            include_bulk(&curve.line.y[visible(&curve.line.x, query.range)], &mut bulk);
        }
        for line in [&mut curve.line, &mut curve.non_finite].into_iter().chain(&mut curve.branches) {
            *line = decimate(line, query.range, query.pixels, query.log_x);
        }
        result.curves.push(curve);
    }
    result.y = y_extent(&result.curves, query, bulk);
    Ok(result)
}

/// The members' lines, and how many of their points have no x.
pub fn load_members(store: &Store, sources: &[Source], x: &Axis, smoothing: Smoothing) -> Result<(Vec<Line>, usize)> {
    let series = sources.iter().filter_map(|source| store.series(&source.run, &source.tag, Kind::Scalar).ok());
    let points: usize = series.map(|series| series.count()).sum();
    if points > 1 << 22 && !has_room(points.saturating_mul(48)) {
        return Err(Error::value("OUT_OF_MEMORY", format!("there is not enough memory to combine {points} points")));
    }
    let (mut members, mut unplaced) = (Vec::new(), 0);
    for source in sources {
        let loaded = load(store, source, x, smoothing, false)?;
        members.push(loaded.main);
        unplaced += loaded.unplaced;
    }
    Ok((members, unplaced))
}

fn full_curve(store: &Store, sources: &[Source], grouped: bool, query: &CurveQuery) -> Result<Curve> {
    let mut curve = Curve::default();
    if let ([source], false) = (sources, grouped) {
        let loaded = load(store, source, &query.x, query.smoothing, query.superseded)?;
        curve.non_finite = non_finite(std::slice::from_ref(&loaded.main));
        (curve.line, curve.branches, curve.unplaced) = (loaded.main, loaded.branches, loaded.unplaced);
    } else {
        let (members, unplaced) = load_members(store, sources, &query.x, query.smoothing)?;
        curve.non_finite = non_finite(&members);
        (curve.line, curve.unplaced) = (aggregate(&members, query.center, query.band), unplaced);
    }
    if query.log_x || query.log_y {
        let fits = |line: &Line, i: usize| !(query.log_x && line.x[i] <= 0.0 || query.log_y && line.y[i] <= 0.0);
        curve.non_positive = curve.line.retain(&fits);
        curve.non_finite.retain(&|line, i| !query.log_x || line.x[i] > 0.0);
        for branch in &mut curve.branches {
            branch.retain(&fits);
        }
        for raw in curve.line.raw.iter_mut().filter(|raw| query.log_y && **raw <= 0.0) {
            *raw = f64::NAN;
            curve.non_positive += 1;
        }
    }
    Ok(curve)
}

fn non_finite(lines: &[Line]) -> Line {
    let mut found = Line::default();
    for line in lines {
        for (i, &y) in line.y.iter().enumerate() {
            if !y.is_finite() {
                found.x.push(line.x[i]);
                found.y.push(y);
            }
        }
    }
    found.sort();
    found
}

/// Widens `bulk` to a line's 5th to 95th percentile. Going line by line, clipping can never hide a whole run.
fn include_bulk(values: &[f64], bulk: &mut Extent) {
    let mut finite: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    let Some(last) = finite.len().checked_sub(1) else { return };
    let trim = if last < 2 { 0 } else { last.div_ceil(20) };
    for rank in [trim, last - trim] {
        bulk.include(*finite.select_nth_unstable_by(rank, f64::total_cmp).1);
    }
}

fn y_extent(curves: &[Curve], query: &CurveQuery, bulk: Extent) -> Extent {
    // Points within half the bulk's height of it are no outliers.
    let fence = match bulk {
        _ if bulk.is_empty() => Extent(f64::MIN, f64::MAX),
        Extent(low, high) if query.log_y => Extent(low / (high / low).sqrt(), high * (high / low).sqrt()),
        Extent(low, high) => Extent(low - (high - low) / 2.0, high + (high - low) / 2.0),
    };
    let mut extent = bulk;
    for line in curves.iter().flat_map(|curve| std::iter::once(&curve.line).chain(&curve.branches)) {
        let mut shown = visible(&line.x, query.range);
        if shown.len() < 2 && shown.start > 0 && shown.end < line.x.len() {
            // The line passes through the range between two points outside it.
            shown = shown.start - 1..shown.end + 1;
        }
        for column in [&line.y, &line.raw, &line.low, &line.high] {
            let values = column.get(shown.clone()).unwrap_or_default().iter();
            values.filter(|&&y| fence.contains(y) && !(query.log_y && y <= 0.0)).for_each(|&y| extent.include(y));
        }
    }
    extent
}
