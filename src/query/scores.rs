//! A group's score: each run is summarised first, and then the runs are combined.

use super::aggregate::Center;
use super::bootstrap::interval;
use super::line::Line;
use super::load::{Treatment, load};
use super::request::{Member, Selection};
use super::summary::{Mark, summary_of};
use crate::base::error::Result;
use crate::base::order::sort_floats;
use crate::store::Store;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Last,
    Min,
    Max,
    /// The mean of the points in the last tenth of its steps.
    Tail,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ScoreQuery {
    pub lines: Vec<Selection>,
    pub of: Statistic,
    pub center: Center,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct RunScore<'a> {
    pub run: &'a str,
    pub step: f64,
    pub value: f64,
}

/// The numbers come from the runs whose own value is finite, and are NaN if there is none.
#[derive(Debug, PartialEq, Serialize)]
pub struct Score<'a> {
    pub value: f64,
    /// A 95% percentile bootstrap interval.
    pub low: f64,
    pub high: f64,
    /// Every run that has a point.
    pub runs: Vec<RunScore<'a>>,
}

const RESAMPLES: usize = 10_000;
/// Of a run's steps.
const TAIL: f64 = 0.1;

pub fn scores<'a>(store: &Store, query: &'a ScoreQuery) -> Result<Vec<Score<'a>>> {
    query.lines.iter().map(|line| score(store, line.members(), query)).collect()
}

fn score<'a>(store: &Store, members: &'a [Member], query: &ScoreQuery) -> Result<Score<'a>> {
    let mut runs = Vec::new();
    for member in members {
        runs.extend(run_score(store, member, query.of)?);
    }
    // Sorted, so that the order in which the runs are named cannot matter.
    let mut values: Vec<f64> = runs.iter().map(|run| run.value).filter(|value| value.is_finite()).collect();
    sort_floats(&mut values);
    let value = if values.is_empty() { f64::NAN } else { query.center.of(&values) };
    let [low, high] = interval(&values, query.center, RESAMPLES);
    Ok(Score { value, low, high, runs })
}

fn tail_of(line: &Line, last: Mark) -> Mark {
    let from = last.step - TAIL * (last.step - line.x[0]);
    let tail = &line.y[line.x.partition_point(|&step| step < from)..];
    Mark { value: tail.iter().sum::<f64>() / tail.len() as f64, ..last }
}

/// A run with no finite value has no least or greatest, and gives its last.
fn run_score<'a>(store: &Store, member: &'a Member, of: Statistic) -> Result<Option<RunScore<'a>>> {
    let line = load(store, member, &Treatment::NONE)?.main;
    let summary = summary_of(&line);
    let mark = match of {
        Statistic::Last => summary.last,
        Statistic::Min => summary.min,
        Statistic::Max => summary.max,
        Statistic::Tail => summary.last.map(|last| tail_of(&line, last)),
    };
    Ok(mark.or(summary.last).map(|mark| RunScore { run: &member.run, step: mark.step, value: mark.value }))
}
