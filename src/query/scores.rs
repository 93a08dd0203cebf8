//! A group's score: each run is summarised first, and then the runs are combined.

use super::load::{Treatment, load};
use super::request::{Member, Selection};
use super::summary::summary_of;
use crate::base::error::Result;
use crate::base::order::{quantile, sort_floats};
use crate::store::Store;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Last,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Average {
    Mean,
    Median,
    /// The mean of what is left when a quarter, rounded down, is cut from each end.
    Iqm,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ScoreQuery {
    pub lines: Vec<Selection>,
    pub of: Statistic,
    pub center: Average,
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
const SEED: u64 = 0;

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
    if values.len() < 2 {
        let value = values.first().copied().unwrap_or(f64::NAN);
        return Ok(Score { value, low: value, high: value, runs });
    }
    let resampled = bootstrap(&values, query.center);
    let value = query.center.of(&values);
    Ok(Score { value, low: quantile(&resampled, 0.025), high: quantile(&resampled, 0.975), runs })
}

/// A run with no finite value has no least or greatest, and gives its last.
fn run_score<'a>(store: &Store, member: &'a Member, of: Statistic) -> Result<Option<RunScore<'a>>> {
    let summary = summary_of(&load(store, member, &Treatment::NONE)?.main);
    let mark = match of {
        Statistic::Last => summary.last,
        Statistic::Min => summary.min,
        Statistic::Max => summary.max,
    };
    Ok(mark.or(summary.last).map(|mark| RunScore { run: &member.run, step: mark.step, value: mark.value }))
}

impl Average {
    fn of(self, sorted: &[f64]) -> f64 {
        let trimmed = match self {
            Self::Mean => 0,
            Self::Median => (sorted.len() - 1) / 2,
            Self::Iqm => sorted.len() / 4,
        };
        let middle = &sorted[trimmed..sorted.len() - trimmed];
        // Relative to the first, so that equal values have exactly that mean.
        middle[0] + middle.iter().map(|value| value - middle[0]).sum::<f64>() / middle.len() as f64
    }
}

/// The averages of samples drawn with replacement, in ascending order.
fn bootstrap(sorted: &[f64], average: Average) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut draws = vec![0; sorted.len()];
    let mut sample = Vec::with_capacity(sorted.len());
    let mut averages = Vec::with_capacity(RESAMPLES);
    for _ in 0..RESAMPLES {
        // Counting the draws gives a sorted sample without sorting.
        draws.fill(0);
        for _ in sorted {
            draws[random.u32(..sorted.len() as u32) as usize] += 1;
        }
        sample.clear();
        for (&value, &times) in sorted.iter().zip(&draws) {
            sample.extend(std::iter::repeat_n(value, times));
        }
        averages.push(average.of(&sample));
    }
    sort_floats(&mut averages);
    averages
}
