//! Everything that one chart draws.

use super::aggregate::{Band, aggregate};
use super::align::even_out_ends;
use super::bootstrap::add_intervals;
use super::decimate::{decimate, visible};
use super::extent::Extent;
use super::line::Line;
use super::load::{Treatment, length, load, load_members};
use super::outliers::{include_bulk, y_extent};
use super::request::{CurveQuery, Selection};
use super::scan::{all_finite, bounds};
use super::smooth::{Smoothing, automatic_weight};
use crate::base::error::Result;
use crate::store::{Counts, Store};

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
    /// Of all members, whatever the range.
    pub counts: Counts,
}

impl Curve {
    fn drawn(&self) -> impl Iterator<Item = &Line> {
        std::iter::once(&self.line).chain(&self.branches)
    }
}

pub struct Curves {
    pub curves: Vec<Curve>,
    /// Of all points, whatever the range.
    pub x: Extent,
    /// Of the points in the range, less the outliers if they are clipped.
    pub y: Extent,
    /// What every line was smoothed with.
    pub weight: f64,
}

pub fn curves(store: &Store, query: &CurveQuery) -> Result<Curves> {
    let weight = weight_for(store, query)?;
    let mut result = Curves { curves: Vec::new(), x: Extent::EMPTY, y: Extent::EMPTY, weight };
    let mut bulk = Extent::EMPTY;
    for selection in &query.lines {
        let (mut curve, members) = full_curve(store, selection, query, weight)?;
        for line in curve.drawn() {
            line.x.first().into_iter().chain(line.x.last()).for_each(|&x| result.x.include(x));
        }
        if query.clip_outliers {
            include_bulk(&curve.line.y[visible(&curve.line.x, query.range)], &mut bulk);
        }
        for line in [&mut curve.line, &mut curve.non_finite].into_iter().chain(&mut curve.branches) {
            *line = decimate(line, query.range, query.pixels, query.log_x);
        }
        if query.band == Band::Bootstrap && !members.is_empty() {
            add_intervals(&mut curve.line, &members, query.center);
        }
        result.curves.push(curve);
    }
    result.y = y_extent(result.curves.iter().flat_map(Curve::drawn), query.range, query.log_y, bulk);
    Ok(result)
}

fn weight_for(store: &Store, query: &CurveQuery) -> Result<f64> {
    if let Smoothing::Weight(weight) = query.smoothing {
        return Ok(weight);
    }
    let mut lengths = Vec::new();
    for member in query.lines.iter().flat_map(Selection::members) {
        lengths.extend(length(store, member)?);
    }
    Ok(automatic_weight(&lengths))
}

/// With the lines of its members, if it is a group.
fn full_curve(store: &Store, selection: &Selection, query: &CurveQuery, weight: f64) -> Result<(Curve, Vec<Line>)> {
    let CurveQuery { log_y, every_point, .. } = *query;
    let treatment = Treatment { axis: &query.x, weight, log_y, branches: query.superseded, every_point };
    let mut curve = Curve::default();
    let mut lines = Vec::new();
    match selection {
        Selection::One(member) => {
            let loaded = load(store, member, &treatment)?;
            curve.non_finite = non_finite(std::slice::from_ref(&loaded.main));
            curve.line = loaded.main;
            curve.branches = loaded.branches;
            curve.unplaced = loaded.unplaced;
            curve.counts = loaded.counts;
        }
        Selection::Group(members) => {
            let mut loaded = load_members(store, members, &treatment)?;
            curve.non_finite = non_finite(&loaded.lines);
            if !query.ragged_ends {
                even_out_ends(&mut loaded.lines);
            }
            curve.line = aggregate(&loaded.lines, query.center, query.band, query.range);
            lines = loaded.lines;
            curve.unplaced = loaded.unplaced;
            curve.counts = loaded.counts;
        }
    }
    if query.log_x || query.log_y {
        curve.non_positive = keep_positive(&mut curve.line, query.log_x, query.log_y);
        keep_positive(&mut curve.non_finite, query.log_x, false);
        for branch in &mut curve.branches {
            keep_positive(branch, query.log_x, query.log_y);
        }
    }
    Ok((curve, lines))
}

/// Returns how many points a log axis has no place for.
fn keep_positive(line: &mut Line, log_x: bool, log_y: bool) -> usize {
    let mut lost = 0;
    if log_x && line.x.first().is_some_and(|&x| x <= 0.0) || log_y && bounds(&line.y).low <= 0.0 {
        lost = line.retain(|line, i| !(log_x && line.x[i] <= 0.0 || log_y && line.y[i] <= 0.0));
    }
    if log_y && bounds(&line.raw).low <= 0.0 {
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
