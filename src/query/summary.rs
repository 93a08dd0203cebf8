//! The last, least and greatest value of a line, unsmoothed and without superseded points.

use super::aggregate::{Band, Center, aggregate};
use super::curves::load_members;
use super::line::{Axis, Source};
use super::scan::{Extremes, extremes};
use super::smooth::Smoothing;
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
pub fn summarize(store: &Store, sources: &[Source], grouped: bool, center: Center) -> Result<Summary> {
    let (mut members, _) = load_members(store, sources, &Axis::Step, Smoothing::Weight(0.0))?;
    let line = if grouped { aggregate(&members, center, Band::None) } else { members.pop().unwrap_or_default() };
    let Extremes { low, high, .. } = extremes(&line.y);
    let [min, max] = [low, high].map(|at| line.y.get(at).is_some_and(|value| value.is_finite()).then_some(at));
    let mark = |i: usize| Mark { step: line.x[i], value: line.y[i], runs: line.count.get(i).copied().unwrap_or(1.0) };
    Ok(Summary { last: line.y.len().checked_sub(1).map(mark), min: min.map(mark), max: max.map(mark) })
}
