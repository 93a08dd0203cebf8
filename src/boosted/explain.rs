//! Why a node splits where it does: how its features rank, and the sums behind one of them.

use super::cells::{Cells, SummaryView};
use super::input::invalid;
use super::split::{Regularisation, Scope, Split, search};
use crate::base::error::Result;
use crate::base::order::sorted_indices;
use ndarray::{Array2, aview1};
use serde::Serialize;

/// The best split of every node that has one, ascending.
pub fn split_nodes(summary: &SummaryView, regularisation: Regularisation) -> Result<Vec<Split>> {
    regularisation.check()?;
    let summary = Cells::new(summary)?;
    let cells = summary.of_nodes(summary.all_nodes())?;
    search(&cells, summary.missing_bucket(), regularisation, Scope::Node)
}

/// The best split by each feature that can split `node`, by descending gain. Equal gains keep the features' order.
pub fn rank_features(summary: &SummaryView, node: i32, regularisation: Regularisation) -> Result<Vec<Split>> {
    regularisation.check()?;
    let summary = Cells::new(summary)?;
    let cells = summary.starting_with(&[node])?;
    let splits = search(&cells, summary.missing_bucket(), regularisation, Scope::Feature)?;
    let best = search(&cells, summary.missing_bucket(), regularisation, Scope::Node)?;
    // Scores that differ can round to the same gain. The kernel's own choice then still comes first.
    let is_best = |split: Split| best.first().is_some_and(|best| best.feature == split.feature);
    let gain = |split: Split| if split.gain.is_nan() { f32::NEG_INFINITY } else { split.gain };
    let order = sorted_indices(splits.len(), &|a, b| {
        let by_choice = is_best(splits[b]).cmp(&is_best(splits[a]));
        by_choice.then(gain(splits[b]).total_cmp(&gain(splits[a])))
    });
    Ok(order.into_iter().map(|position| splits[position]).collect())
}

/// One feature of one node as a bar chart. Each list has a sum for each bar, then the missing bucket's.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bars {
    pub buckets_per_bar: usize,
    pub gradients: Vec<f64>,
    pub hessians: Vec<f64>,
}

/// Beyond `max_bars` buckets, neighbours share a bar.
pub fn bucket_bars(summary: &SummaryView, node: i32, feature: i32, max_bars: usize) -> Result<Bars> {
    let summary = Cells::new(summary)?;
    if summary.missing_bucket() < 1 || max_bars == 0 {
        return Err(invalid("OUT_OF_RANGE", "a chart needs at least one ordinary bucket and one bar".into()));
    }
    let buckets = summary.missing_bucket() as usize;
    let buckets_per_bar = buckets.div_ceil(max_bars);
    let bars = buckets.div_ceil(buckets_per_bar);
    let mut sums = Array2::<f64>::zeros((2, bars + 1));
    for cell in summary.starting_with(&[node, feature])? {
        let bucket = cell.bucket as usize;
        let mut bar = sums.column_mut(if bucket == buckets { bars } else { bucket / buckets_per_bar });
        bar += &aview1(&[cell.stats.gradient.into(), cell.stats.hessian.into()]);
    }
    Ok(Bars { buckets_per_bar, gradients: sums.row(0).to_vec(), hessians: sums.row(1).to_vec() })
}
