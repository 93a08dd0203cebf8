//! Everything that one chart draws.

use super::Extent;
use super::aggregate::{Band, Center, aggregate};
use super::decimate::{decimate, visible};
use super::line::{Axis, Line, Source, load};
use super::outliers::{include_bulk, y_extent};
use super::scan::{all_finite, bounds};
use super::smooth::Smoothing;
use crate::base::error::{Error, Result};
use crate::batch::Kind;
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
        curve.non_positive = keep_positive(&mut curve.line, query.log_x, query.log_y);
        keep_positive(&mut curve.non_finite, query.log_x, false);
        for branch in &mut curve.branches {
            keep_positive(branch, query.log_x, query.log_y);
        }
    }
    Ok(curve)
}

/// Returns how many points a log axis has no place for.
fn keep_positive(line: &mut Line, log_x: bool, log_y: bool) -> usize {
    let mut lost = 0;
    if log_x && line.x.first().is_some_and(|&x| x <= 0.0) || log_y && bounds(&line.y).0 <= 0.0 {
        lost = line.retain(|line, i| !(log_x && line.x[i] <= 0.0 || log_y && line.y[i] <= 0.0));
    }
    if log_y && bounds(&line.raw).0 <= 0.0 {
        for raw in line.raw.iter_mut().filter(|raw| **raw <= 0.0) {
            *raw = f64::NAN;
            lost += 1;
        }
    }
    lost
}

fn non_finite(lines: &[Line]) -> Line {
    let mut found = Line::default();
    for line in lines.iter().filter(|line| !all_finite(&line.y)) {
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
