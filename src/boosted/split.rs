//! `BoostedTreesSparseCalculateBestFeatureSplit`: the best inequality split of each node in a summary.
//!
//! Every step is float32, in TensorFlow's order. Wider arithmetic picks another split in a few batches out of 100.

use super::cells::{Cell, Cells, Stats, SummaryView};
use super::input::{Input, invalid};
use crate::base::error::Result;
use crate::tensor::{TensorView, reserve};
use serde::Serialize;
use std::ops::Range;

/// TensorFlow's margin both for a better score and for a usable hessian.
const TOLERANCE: f32 = 1e-15;

#[derive(Clone, Copy, Debug, Default)]
pub struct Regularisation {
    pub l1: f32,
    pub l2: f32,
    pub tree_complexity: f32,
    pub min_node_weight: f32,
}

/// What to find one best split for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// As the kernel does.
    Node,
    /// Each feature of each node, to rank them.
    Feature,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Split {
    /// JavaScript gets splits under their node.
    #[serde(skip)]
    pub node: i32,
    pub feature: i32,
    /// Buckets up to this one go left.
    pub threshold: i32,
    /// Whether missing values go left.
    pub default_left: bool,
    pub gain: f32,
    pub left_weight: f32,
    pub right_weight: f32,
}

/// The splits of the nodes from `node_id_range[0]` up to but excluding `node_id_range[1]`, ascending.
pub fn best_splits(
    summary: &SummaryView,
    node_id_range: TensorView,
    regularisation: Regularisation,
    scope: Scope,
) -> Result<Vec<Split>> {
    regularisation.check()?;
    let nodes = node_range(Input { name: "nodeIdRange", tensor: node_id_range })?;
    let summary = Cells::new(summary)?;
    search(&summary.of_nodes(nodes)?, summary.missing_bucket(), regularisation, scope)
}

/// `cells` ascend, and are all that their nodes have.
pub(super) fn search(
    cells: &[Cell],
    missing_bucket: i32,
    regularisation: Regularisation,
    scope: Scope,
) -> Result<Vec<Split>> {
    let mut splits = Vec::new();
    for node in cells.chunk_by(|a, b| a.node == b.node) {
        let first_feature = node.iter().take_while(|cell| cell.feature == node[0].feature);
        let total = first_feature.fold(Stats::default(), |total, cell| total + cell.stats);
        if total.hessian < regularisation.min_node_weight {
            continue;
        }
        for group in node.chunk_by(|a, b| scope == Scope::Node || a.feature == b.feature) {
            reserve(&mut splits, 1)?;
            splits.extend(best_split(group, total, missing_bucket, regularisation));
        }
    }
    Ok(splits)
}

/// The best split by any feature in `cells`, which are of one node. Of equal ones, the first tried.
fn best_split(cells: &[Cell], total: Stats, missing_bucket: i32, regularisation: Regularisation) -> Option<Split> {
    let parent_score = regularisation.leaf(total).score;
    let mut best = None;
    let mut best_score = f32::MIN;
    for feature in cells.chunk_by(|a, b| a.feature == b.feature) {
        let (missing, ordinary) = match feature.split_last() {
            Some((last, rest)) if last.bucket == missing_bucket => (last.stats, rest),
            _ => (Stats::default(), feature),
        };
        let mut below = Stats::default();
        for cell in ordinary {
            below = below + cell.stats;
            let candidates = [(false, below, total - below), (true, below + missing, total - missing - below)];
            for (default_left, left, right) in candidates {
                let left = regularisation.leaf(left);
                let right = regularisation.leaf(right);
                let score = left.score + right.score;
                if score - best_score >= TOLERANCE {
                    best_score = score;
                    best = Some(Split {
                        node: cell.node,
                        feature: cell.feature,
                        threshold: cell.bucket,
                        default_left,
                        gain: score - parent_score - regularisation.tree_complexity,
                        left_weight: left.weight,
                        right_weight: right.weight,
                    });
                }
            }
        }
    }
    best
}

#[derive(Default)]
struct Leaf {
    weight: f32,
    score: f32,
}

impl Regularisation {
    pub(super) fn check(self) -> Result<()> {
        let Self { l1, l2, tree_complexity, min_node_weight } = self;
        let named = [("l1", l1), ("l2", l2), ("treeComplexity", tree_complexity), ("minNodeWeight", min_node_weight)];
        match named.iter().find(|(_, value)| value.is_nan() || *value < 0.0) {
            Some((name, _)) => Err(invalid("OUT_OF_RANGE", format!("{name} is negative or NaN; expected at least 0"))),
            None => Ok(()),
        }
    }

    fn leaf(self, Stats { mut gradient, hessian }: Stats) -> Leaf {
        if self.l1 > 0.0 {
            if gradient > self.l1 {
                gradient -= self.l1;
            } else if gradient < -self.l1 {
                gradient += self.l1;
            } else {
                return Leaf::default();
            }
        }
        if hessian + self.l2 <= TOLERANCE {
            return Leaf::default();
        }
        let weight = -gradient / (hessian + self.l2);
        Leaf { weight, score: -gradient * weight }
    }
}

fn node_range(range: Input) -> Result<Range<i32>> {
    range.shape(&[Some(2)], "[2]: the first node, and one past the last")?;
    let mut bounds = [0; 2];
    range.read_integers(0, &mut bounds)?;
    let [first, end] = bounds;
    if first < 0 || end < first {
        return Err(invalid("OUT_OF_RANGE", format!("nodeIdRange is [{first}, {end}]; expected 0 <= first <= end")));
    }
    Ok(first..end)
}
