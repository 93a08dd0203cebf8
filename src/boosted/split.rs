//! `BoostedTreesSparseCalculateBestFeatureSplit`: the best inequality split of each node in a summary.
//!
//! Every step is float32, in TensorFlow's order. Wider arithmetic picks another split in a few batches out of 100.

use super::input::{Input, index_below, invalid};
use crate::base::error::Result;
use crate::tensor::{Reader, TensorView, reserve};
use std::ops::{Add, Range, Sub};

/// TensorFlow's margin both for a better score and for a usable hessian.
const TOLERANCE: f32 = 1e-15;

/// The three tensors that aggregation gives.
pub struct SummaryView<'a> {
    pub indices: TensorView<'a>,
    pub values: TensorView<'a>,
    pub shape: TensorView<'a>,
}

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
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
    let (cells, missing_bucket) = read_cells(summary, nodes)?;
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
    let (mut best, mut best_score) = (None, f32::MIN);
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
                let (left, right) = (regularisation.leaf(left), regularisation.leaf(right));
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
    fn check(self) -> Result<()> {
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

#[derive(Clone, Copy, Default)]
struct Stats {
    gradient: f32,
    hessian: f32,
}

impl Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { gradient: self.gradient + other.gradient, hessian: self.hessian + other.hessian }
    }
}

impl Sub for Stats {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, hessian: self.hessian - other.hessian }
    }
}

struct Cell {
    node: i32,
    feature: i32,
    bucket: i32,
    stats: Stats,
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

fn dense_shape(shape: Input) -> Result<[usize; 4]> {
    shape.shape(&[Some(4)], "[4]: the numbers of nodes, features, buckets and statistics")?;
    let mut lengths = [0; 4];
    shape.read_integers(0, &mut lengths)?;
    if let Some(axis) = lengths.iter().position(|&length| length < 0) {
        return Err(invalid("OUT_OF_RANGE", format!("statsSummaryShape[{axis}] is negative; expected a length")));
    }
    if lengths[3] != 2 {
        let expected = "expected 2, one gradient and one hessian: several logits are not supported";
        return Err(invalid("UNSUPPORTED", format!("statsSummaryShape[3] is {}; {expected}", lengths[3])));
    }
    Ok(lengths.map(|length| length as usize))
}

/// Validates the whole summary. Returns the cells of `nodes`, and the number of the missing bucket.
fn read_cells(summary: &SummaryView, nodes: Range<i32>) -> Result<(Vec<Cell>, i32)> {
    let indices = Input { name: "statsSummaryIndices", tensor: summary.indices };
    let values = Input { name: "statsSummaryValues", tensor: summary.values };
    let shape = dense_shape(Input { name: "statsSummaryShape", tensor: summary.shape })?;
    let count = indices.shape(&[None, Some(4)], "[values, 4]")?[0];
    values.shape(&[Some(count)], &format!("[{count}]: a value for each row of statsSummaryIndices"))?;

    let mut cells: Vec<Cell> = Vec::new();
    let (mut index_chunk, mut value_chunk) = (vec![[0; 4]; Reader::CHUNK], vec![0.0; Reader::CHUNK]);
    let mut previous = [-1; 4];
    for range in Reader::chunks(count) {
        indices.read_integers(4 * range.start, index_chunk[..range.len()].as_flattened_mut())?;
        values.read_floats(range.start, &mut value_chunk[..range.len()])?;
        reserve(&mut cells, range.len())?;
        for ((&index, &value), row) in index_chunk.iter().zip(&value_chunk).zip(range) {
            for (axis, (&position, &length)) in index.iter().zip(&shape).enumerate() {
                let place = move || format!("statsSummaryIndices[{row}, {axis}]");
                index_below(position, length, "its length in statsSummaryShape", place)?;
            }
            if index <= previous {
                let rule = "expected rows strictly increasing by node, feature, bucket, then statistic";
                let message = format!("statsSummaryIndices[{row}] does not follow the row before it; {rule}");
                return Err(invalid("OUT_OF_ORDER", message));
            }
            previous = index;
            let [node, feature, bucket, statistic] = index;
            if !nodes.contains(&node) {
                continue;
            }
            match cells.last_mut() {
                Some(cell) if (cell.node, cell.feature, cell.bucket) == (node, feature, bucket) => {
                    cell.stats.hessian = value;
                }
                _ => {
                    let (gradient, hessian) = if statistic == 0 { (value, 0.0) } else { (0.0, value) };
                    cells.push(Cell { node, feature, bucket, stats: Stats { gradient, hessian } });
                }
            }
        }
    }
    Ok((cells, shape[2] as i32 - 1))
}
