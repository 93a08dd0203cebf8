//! `BoostedTreesSparseAggregateStats`: sums of gradients and hessians by node, feature and bucket.
//!
//! Every cell is a float32 sum in batch order. A wider sum, another order, or taking the missing bucket as the total
//! less the present ones would each give other bits than TensorFlow's.

use super::input::{Input, index_below, invalid};
use super::slots::Slots;
use crate::error::{Error, Result};
use crate::tensor::simd::add_masked;
use crate::tensor::{Reader, TensorView, reserve, zeroed};
use ndarray::Array2;

/// Occupied cells times statistics.
pub const MAX_SUMMARY_VALUES: usize = 1 << 25;
/// Instances times features times statistics: absent features cost time too.
pub const MAX_ADDITIONS: u64 = 1 << 35;

pub struct Batch<'a> {
    /// `[instances]`.
    pub node_ids: TensorView<'a>,
    /// `[instances, logits]`.
    pub gradients: TensorView<'a>,
    /// `[instances, any]`.
    pub hessians: TensorView<'a>,
    /// `[entries, 2]`: instance and feature, strictly increasing.
    pub feature_indices: TensorView<'a>,
    /// `[entries]`: the bucket of each.
    pub feature_values: TensorView<'a>,
    /// `[2]`: instances and features.
    pub feature_shape: TensorView<'a>,
    pub max_splits: i32,
    pub num_buckets: i32,
}

#[derive(Debug, PartialEq)]
pub struct Summary {
    /// Node, feature, bucket and statistic of each value, ascending.
    pub indices: Vec<[i32; 4]>,
    pub values: Vec<f32>,
    /// Its bucket count includes the last one, for missing values.
    pub shape: [i32; 4],
}

pub fn aggregate(batch: &Batch) -> Result<Summary> {
    let node_ids = Input { name: "nodeIds", tensor: batch.node_ids };
    let indices = Input { name: "featureIndices", tensor: batch.feature_indices };
    let buckets = Input { name: "featureValues", tensor: batch.feature_values };

    let max_splits = positive("maxSplits", batch.max_splits)?;
    let num_buckets = positive("numBuckets", batch.num_buckets)?;
    let instances = node_ids.shape(&[None], "[instances]")?[0];
    if instances == 0 {
        return Err(invalid("EMPTY_BATCH", "nodeIds is empty; expected at least one instance".into()));
    }
    let gradients = Input { name: "gradients", tensor: batch.gradients }.per_instance(instances)?;
    let hessians = Input { name: "hessians", tensor: batch.hessians }.per_instance(instances)?;
    let features = feature_count(Input { name: "featureShape", tensor: batch.feature_shape }, instances)?;
    let entries = indices.shape(&[None, Some(2)], "[entries, 2]")?[0];
    buckets.shape(&[Some(entries)], &format!("[{entries}]: a bucket for each row of featureIndices"))?;

    let nodes = Nodes::new(node_ids.integers()?, max_splits)?;
    let mut sums = Sums::new(nodes, [gradients, hessians], features, num_buckets, entries)?;
    let (mut index_chunk, mut bucket_chunk) = (vec![[0; 2]; Reader::CHUNK], vec![0; Reader::CHUNK]);
    let mut previous = [-1; 2];
    for range in Reader::chunks(entries) {
        indices.read_integers(2 * range.start, index_chunk[..range.len()].as_flattened_mut())?;
        buckets.read_integers(range.start, &mut bucket_chunk[..range.len()])?;
        for ((&[i, f], &bucket), row) in index_chunk.iter().zip(&bucket_chunk).zip(range) {
            let instance = index_below(i, instances, "featureShape[0]", move || format!("featureIndices[{row}, 0]"))?;
            let feature = index_below(f, features, "featureShape[1]", move || format!("featureIndices[{row}, 1]"))?;
            let bucket = index_below(bucket, num_buckets, "numBuckets", move || format!("featureValues[{row}]"))?;
            if (i, f) <= (previous[0], previous[1]) {
                return Err(out_of_order(row, [i, f], previous));
            }
            previous = [i, f];
            while sums.instance < instance {
                sums.next_instance();
            }
            sums.add_present(feature, bucket)?;
        }
    }
    while sums.instance < instances {
        sums.next_instance();
    }
    sums.into_summary(batch.max_splits)
}

fn positive(name: &str, value: i32) -> Result<usize> {
    // The missing bucket makes the summary's shape one larger, and that is an int32 too.
    if value < 1 || value == i32::MAX {
        return Err(invalid("OUT_OF_RANGE", format!("{name} is {value}; expected 1 to {}", i32::MAX - 1)));
    }
    Ok(value as usize)
}

fn feature_count(shape: Input, instances: usize) -> Result<usize> {
    shape.shape(&[Some(2)], "[2]: the numbers of instances and features")?;
    let mut values = [0; 2];
    shape.read_integers(0, &mut values)?;
    let [rows, features] = values;
    if rows != instances as i32 || features < 0 {
        let message =
            format!("featureShape is [{rows}, {features}]; expected [{instances}, features] to match nodeIds");
        return Err(invalid("SHAPE_MISMATCH", message));
    }
    Ok(features as usize)
}

#[cold]
fn out_of_order(row: usize, [i, f]: [i32; 2], [last_i, last_f]: [i32; 2]) -> Error {
    let rule = "expected rows strictly increasing by instance, then feature";
    invalid("OUT_OF_ORDER", format!("featureIndices[{row}] is [{i}, {f}], after [{last_i}, {last_f}]; {rule}"))
}

fn check_summary_size(cells: usize, statistics: usize) -> Result<()> {
    if cells.saturating_mul(statistics) > MAX_SUMMARY_VALUES {
        let message = format!("the summary would hold more than the limit of {MAX_SUMMARY_VALUES} values");
        return Err(invalid("TOO_LARGE", message));
    }
    Ok(())
}

/// The occupied nodes. A node's rank is its position in `ids`.
struct Nodes {
    /// Ascending.
    ids: Vec<i32>,
    /// The number of instances in each.
    populations: Vec<u32>,
    /// The rank of each instance's node.
    ranks: Vec<i32>,
}

impl Nodes {
    fn new(mut ranks: Vec<i32>, max_splits: usize) -> Result<Self> {
        let mut slots = Slots::new(max_splits as u64, ranks.len());
        for (i, node) in ranks.iter_mut().enumerate() {
            let id = index_below(*node, max_splits, "maxSplits", || format!("nodeIds[{i}]"))?;
            *node = slots.slot(id as u64) as i32;
            check_summary_size(slots.count(), 2)?;
        }
        let (mut ids, mut rank_of_slot) = (Vec::new(), vec![0; slots.count()]);
        for (id, slot) in slots.sorted() {
            rank_of_slot[slot] = ids.len() as i32;
            ids.push(id as i32);
        }
        let mut populations = vec![0; ids.len()];
        for node in &mut ranks {
            *node = rank_of_slot[*node as usize];
            populations[*node as usize] += 1;
        }
        Ok(Self { ids, populations, ranks })
    }
}

/// The sums so far. An occupied node has a cell for every feature, so arrays by node and feature are no larger than
/// the result.
struct Sums {
    nodes: Nodes,
    gradients_and_hessians: [Array2<f32>; 2],
    features: usize,
    num_buckets: usize,

    /// The instance being read, with its node's rank and its statistics.
    instance: usize,
    rank: usize,
    row: Vec<f32>,
    /// All ones for each feature that the instance has not shown, padded to whole vectors.
    absent: Vec<u32>,

    /// Keyed by `(rank * features + feature) * num_buckets + bucket`.
    cells: Slots,
    /// By slot, then statistic.
    present: Vec<f32>,
    /// How many instances have the feature, by rank and feature.
    present_counts: Vec<u32>,
    /// By rank, statistic and padded feature, so that an instance adds to contiguous runs.
    missing: Vec<f32>,
}

impl Sums {
    fn new(
        nodes: Nodes,
        gradients_and_hessians: [Array2<f32>; 2],
        features: usize,
        num_buckets: usize,
        entries: usize,
    ) -> Result<Self> {
        let statistics = gradients_and_hessians[0].ncols() + gradients_and_hessians[1].ncols();
        let (instances, pairs) = (nodes.ranks.len(), nodes.ids.len().saturating_mul(features));
        check_summary_size(pairs, statistics)?;
        if instances as u64 * (features * statistics) as u64 > MAX_ADDITIONS {
            let work = format!("{instances} instances with {features} features and {statistics} statistics");
            return Err(invalid("TOO_LARGE", format!("{work} exceed the limit of {MAX_ADDITIONS} additions")));
        }
        let padded = features.next_multiple_of(4);
        let mut absent = zeroed(padded)?;
        absent.fill(u32::MAX);
        let mut sums = Self {
            instance: 0,
            rank: 0,
            row: zeroed(statistics)?,
            absent,
            cells: Slots::new(pairs as u64 * num_buckets as u64, entries),
            present: Vec::new(),
            present_counts: zeroed(pairs)?,
            missing: zeroed(nodes.ids.len() * padded * statistics)?,
            nodes,
            gradients_and_hessians,
            features,
            num_buckets,
        };
        sums.load_instance();
        Ok(sums)
    }

    fn load_instance(&mut self) {
        let Some(&rank) = self.nodes.ranks.get(self.instance) else { return };
        self.rank = rank as usize;
        let mut row = self.row.iter_mut();
        for matrix in &self.gradients_and_hessians {
            for (column, value) in (0..matrix.ncols()).zip(&mut row) {
                *value = matrix[[self.instance, column]];
            }
        }
    }

    #[inline(always)]
    fn add_present(&mut self, feature: usize, bucket: usize) -> Result<()> {
        let pair = self.rank * self.features + feature;
        self.absent[feature] = 0;
        self.present_counts[pair] += 1;
        let start = self.cells.slot(pair as u64 * self.num_buckets as u64 + bucket as u64) * self.row.len();
        if start >= self.present.len() {
            self.grow()?;
        }
        for (sum, value) in self.present[start..].iter_mut().zip(&self.row) {
            *sum += value;
        }
        Ok(())
    }

    /// Doubles the room for cells, up to the limit.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let statistics = self.row.len();
        check_summary_size(self.cells.count(), statistics)?;
        let length = (2 * self.cells.count()).min(MAX_SUMMARY_VALUES / statistics) * statistics;
        let additional = length - self.present.len();
        reserve(&mut self.present, additional)?;
        self.present.resize(length, 0.0);
        Ok(())
    }

    /// Adds the instance to the missing bucket of each feature that it lacks, and moves on. The other features get
    /// +0, which changes nothing: a sum that starts from +0 is never −0.
    #[inline(never)]
    fn next_instance(&mut self) {
        let masks = self.absent.as_chunks().0;
        let mut start = self.rank * self.row.len() * self.absent.len();
        for &value in &self.row {
            for (sums, masks) in self.missing[start..].as_chunks_mut().0.iter_mut().zip(masks) {
                add_masked(sums, masks, value);
            }
            start += self.absent.len();
        }
        self.absent.fill(u32::MAX);
        self.instance += 1;
        self.load_instance();
    }

    fn into_summary(self, max_splits: i32) -> Result<Summary> {
        let (statistics, features, num_buckets) = (self.row.len(), self.features, self.num_buckets as u64);
        let has_missing = |pair: usize| self.present_counts[pair] < self.nodes.populations[pair / features];
        let count = self.cells.count() + (0..self.present_counts.len()).filter(|&pair| has_missing(pair)).count();
        check_summary_size(count, statistics)?;
        let (mut indices, mut values) = (zeroed(count * statistics)?, zeroed(count * statistics)?);

        let mut out = indices.iter_mut().zip(&mut values);
        let cells = self.cells.sorted();
        let mut cells = cells.iter().peekable();
        for pair in 0..self.present_counts.len() {
            let (rank, feature, first_key) = (pair / features, pair % features, pair as u64 * num_buckets);
            let mut emit = |bucket: u64, sums: &[f32], stride: usize| {
                for (statistic, (index, value)) in (0..statistics).zip(&mut out) {
                    *index = [self.nodes.ids[rank], feature as i32, bucket as i32, statistic as i32];
                    *value = sums[statistic * stride];
                }
            };
            while let Some((key, slot)) = cells.next_if(|(key, _)| *key < first_key + num_buckets) {
                emit(key - first_key, &self.present[slot * statistics..], 1);
            }
            if has_missing(pair) {
                let padded = self.absent.len();
                emit(num_buckets, &self.missing[rank * statistics * padded + feature..], padded);
            }
        }
        let shape = [max_splits, features as i32, num_buckets as i32 + 1, statistics as i32];
        Ok(Summary { indices, values, shape })
    }
}
