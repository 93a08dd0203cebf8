//! `BoostedTreesSparseAggregateStats`: sums of gradients and hessians by node, feature and bucket.

use super::input::{Input, index_below, invalid};
use super::nodes::Nodes;
use super::summary::{Summary, check_summary_size};
use super::sums::Sums;
use crate::base::error::Result;
use crate::tensor::{Reader, TensorView, zeroed};
use ndarray::{Array2, Axis};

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

pub fn aggregate(batch: &Batch) -> Result<Summary> {
    let node_ids = Input { name: "nodeIds", tensor: batch.node_ids };
    let gradients = Input { name: "gradients", tensor: batch.gradients };
    let hessians = Input { name: "hessians", tensor: batch.hessians };
    let indices = Input { name: "featureIndices", tensor: batch.feature_indices };
    let buckets = Input { name: "featureValues", tensor: batch.feature_values };

    let max_splits = positive("maxSplits", batch.max_splits, i32::MAX)?;
    // The missing bucket makes the summary's shape one larger, and that is an int32 too.
    let num_buckets = positive("numBuckets", batch.num_buckets, i32::MAX - 1)?;
    let instances = node_ids.shape(&[None], "[instances]")?[0];
    if instances == 0 {
        return Err(invalid("EMPTY_BATCH", "nodeIds is empty; expected at least one instance".into()));
    }
    let statistics = column_count(gradients, instances)? + column_count(hessians, instances)?;
    let features = feature_count(Input { name: "featureShape", tensor: batch.feature_shape }, instances)?;
    // An empty list cannot show that its rows would be pairs.
    let entries = if indices.tensor.shape() == [0] { 0 } else { indices.shape(&[None, Some(2)], "[entries, 2]")?[0] };
    buckets.shape(&[Some(entries)], &format!("[{entries}]: a bucket for each row of featureIndices"))?;

    let nodes = Nodes::read(batch.node_ids, max_splits)?;
    check_summary_size(nodes.ids.len().saturating_mul(features), statistics)?;
    if instances as u64 * (features * statistics) as u64 > MAX_ADDITIONS {
        let work = format!("{instances} instances with {features} features and {statistics} statistics");
        return Err(invalid("TOO_LARGE", format!("{work} exceed the limit of {MAX_ADDITIONS} additions")));
    }

    let rows = side_by_side([gradients, hessians], instances, statistics)?;
    let mut sums = Sums::new(nodes, rows, features, num_buckets, entries)?;
    let mut rules = EntryRules { instances, features, num_buckets, previous: [-1; 2] };
    let mut index_chunk = vec![[0; 2]; Reader::CHUNK];
    let mut bucket_chunk = vec![0; Reader::CHUNK];
    for range in Reader::chunks(entries) {
        let index_chunk = &mut index_chunk[..range.len()];
        let bucket_chunk = &mut bucket_chunk[..range.len()];
        indices.read_integers(2 * range.start, index_chunk.as_flattened_mut())?;
        buckets.read_integers(range.start, bucket_chunk)?;
        rules.check(range.start, index_chunk, bucket_chunk)?;
        sums.add(index_chunk, bucket_chunk)?;
    }
    sums.into_summary(batch.max_splits)
}

fn positive(name: &str, value: i32, highest: i32) -> Result<usize> {
    if !(1..=highest).contains(&value) {
        return Err(invalid("OUT_OF_RANGE", format!("{name} is {value}; expected 1 to {highest}")));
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

fn column_count(matrix: Input, instances: usize) -> Result<usize> {
    let expected = format!("[{instances}, n]: a row of at least one value for each of nodeIds");
    let columns = matrix.tensor.shape().get(1).map_or(1, |&columns| columns.max(1));
    Ok(matrix.shape(&[Some(instances), Some(columns)], &expected)?[1])
}

/// Joins matrices of `rows` rows that have `columns` columns between them.
fn side_by_side(matrices: [Input; 2], rows: usize, columns: usize) -> Result<Array2<f32>> {
    let joined = Array2::from_shape_vec((rows, columns), zeroed(rows * columns)?);
    let mut joined = joined.expect("the length is the product of the shape");
    let (left, right) = joined.view_mut().split_at(Axis(1), matrices[0].tensor.size() / rows);
    let mut chunk = vec![0.0; Reader::CHUNK];
    for (matrix, mut part) in matrices.into_iter().zip([left, right]) {
        let width = part.ncols();
        for range in Reader::chunks(matrix.tensor.size()) {
            matrix.read_floats(range.start, &mut chunk[..range.len()])?;
            for (&value, i) in chunk.iter().zip(range) {
                part[[i / width, i % width]] = value;
            }
        }
    }
    Ok(joined)
}

/// What the rows of `featureIndices` and `featureValues` must keep to.
struct EntryRules {
    instances: usize,
    features: usize,
    num_buckets: usize,
    /// Starts below every valid entry, so that the first needs no branch of its own.
    previous: [i32; 2],
}

impl EntryRules {
    fn check(&mut self, first_row: usize, entries: &[[i32; 2]], buckets: &[i32]) -> Result<()> {
        let Some(at) = self.first_offender(entries, buckets) else { return Ok(()) };
        let row = first_row + at;
        let [instance, feature] = entries[at];
        index_below(instance, self.instances, "featureShape[0]", || format!("featureIndices[{row}, 0]"))?;
        index_below(feature, self.features, "featureShape[1]", || format!("featureIndices[{row}, 1]"))?;
        index_below(buckets[at], self.num_buckets, "numBuckets", || format!("featureValues[{row}]"))?;
        let [last_instance, last_feature] = self.previous;
        let found = format!("[{instance}, {feature}], after [{last_instance}, {last_feature}]");
        let rule = "expected rows strictly increasing by instance, then feature";
        Err(invalid("OUT_OF_ORDER", format!("featureIndices[{row}] is {found}; {rule}")))
    }

    /// Leaves `previous` at the last entry that kept to the rules.
    #[inline(never)]
    fn first_offender(&mut self, entries: &[[i32; 2]], buckets: &[i32]) -> Option<usize> {
        let below = |value: i32, limit: usize| (value as u32 as usize) < limit;
        // One comparison of packed indices, where two would be a branch that cannot be predicted.
        let packed = |[instance, feature]: [i32; 2]| i64::from(instance) << 32 | i64::from(feature);
        let mut last = packed(self.previous);
        let mut valid = 0;
        for (&[instance, feature], &bucket) in entries.iter().zip(buckets) {
            let next = packed([instance, feature]);
            let inside = below(instance, self.instances) && below(feature, self.features);
            if !(inside && below(bucket, self.num_buckets) && next > last) {
                break;
            }
            last = next;
            valid += 1;
        }
        self.previous = entries[..valid].last().copied().unwrap_or(self.previous);
        (valid < entries.len()).then_some(valid)
    }
}
