//! The last, least and greatest value of a line, unsmoothed and without superseded points.

use super::aggregate::{Band, Center, aggregate};
use super::line::Line;
use super::load::{Treatment, load, load_members};
use super::request::Selection;
use super::scan::{Extremes, extremes};
use crate::base::error::Result;
use crate::store::Store;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mark {
    pub step: f64,
    pub value: f64,
    /// How many runs contribute there.
    pub runs: f64,
}

/// Only finite values can be the least or the greatest; of equal ones, the earliest is.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    pub last: Option<Mark>,
    pub min: Option<Mark>,
    pub max: Option<Mark>,
}

/// A group is summarised by its centre line.
pub fn summarize(store: &Store, lines: &[Selection], center: Center) -> Result<Vec<Summary>> {
    lines.iter().map(|selection| Ok(summary_of(&unsmoothed(store, selection, center)?))).collect()
}

fn unsmoothed(store: &Store, selection: &Selection, center: Center) -> Result<Line> {
    Ok(match selection {
        Selection::One(member) => load(store, member, &Treatment::NONE)?.main,
        Selection::Group(members) => {
            aggregate(&load_members(store, members, &Treatment::NONE)?.lines, center, Band::None, None)
        }
    })
}

pub(super) fn summary_of(line: &Line) -> Summary {
    let Extremes { low, high, .. } = extremes(&line.y);
    let [min, max] = [low, high].map(|at| line.y.get(at).is_some_and(|value| value.is_finite()).then_some(at));
    let mark = |i: usize| Mark { step: line.x[i], value: line.y[i], runs: line.count.get(i).copied().unwrap_or(1.0) };
    Summary { last: line.y.len().checked_sub(1).map(mark), min: min.map(mark), max: max.map(mark) }
}
