//! The running sums of an aggregation, over input that is already validated.
//!
//! Every cell is a float32 sum in batch order. A wider sum, another order, or taking the missing bucket as the total
//! less the present ones would each give other bits than TensorFlow's.
//!
//! Entries come a chunk at a time, and each step is a short loop over the chunk. The cache misses of such a loop
//! overlap, and a wasm engine switches to optimised code only between calls.

use super::nodes::Nodes;
use super::slots::Slots;
use super::summary::{Summary, check_summary_size};
use crate::base::error::Result;
use crate::base::simd::add_masked;
use crate::tensor::{reserve, zeroed};
use ndarray::{Array2, ArrayView1, ArrayView2, ArrayView3, Axis};

/// An occupied node has a cell for every feature, so the arrays by node and feature are no larger than the result.
pub struct Sums {
    nodes: Nodes,
    /// Each instance's gradients, then its hessians: at least one of each.
    rows: Array2<f32>,
    features: usize,
    num_buckets: u64,

    /// Keyed by `(rank * features + feature) * num_buckets + bucket`.
    cells: Slots,
    /// The keys, and then the slots, of the current chunk.
    keys: Vec<u64>,
    /// By slot, then statistic.
    present: Vec<f32>,
    /// How many instances have the feature, by rank and feature.
    present_counts: Vec<u32>,

    /// The first instance that is not yet in `missing`.
    instance: usize,
    /// All ones for each feature that this instance has not shown, padded to whole vectors.
    absent: Vec<u32>,
    /// By rank, statistic and padded feature, so that an instance adds to contiguous runs.
    missing: Vec<f32>,
}

impl Sums {
    pub fn new(nodes: Nodes, rows: Array2<f32>, features: usize, num_buckets: usize, entries: usize) -> Result<Self> {
        let pairs = nodes.ids.len() * features;
        let padded = features.next_multiple_of(4);
        let mut absent = zeroed(padded)?;
        absent.fill(u32::MAX);
        Ok(Self {
            cells: Slots::new(pairs as u64 * num_buckets as u64, entries, rows.ncols()),
            keys: Vec::new(),
            present: Vec::new(),
            present_counts: zeroed(pairs)?,
            instance: 0,
            absent,
            missing: zeroed(nodes.ids.len() * padded * rows.ncols())?,
            nodes,
            rows,
            features,
            num_buckets: num_buckets as u64,
        })
    }

    /// Takes in the next entries: instance and feature, and the bucket of each.
    pub fn add(&mut self, entries: &[[i32; 2]], buckets: &[i32]) -> Result<()> {
        self.find_cells(entries, buckets);
        check_summary_size(self.cells.bound(), self.rows.ncols())?;
        let length = self.cells.bound() * self.rows.ncols();
        let additional = length - self.present.len();
        reserve(&mut self.present, additional)?;
        self.present.resize(length, 0.0);
        self.add_present(entries);
        self.add_missing(entries);
        Ok(())
    }

    #[inline(never)]
    fn find_cells(&mut self, entries: &[[i32; 2]], buckets: &[i32]) {
        self.keys.resize(entries.len(), 0);
        let ranks = &self.nodes.ranks[..];
        let counts = &mut self.present_counts[..];
        for ((key, &[instance, feature]), &bucket) in self.keys.iter_mut().zip(entries).zip(buckets) {
            let pair = ranks[instance as usize] as usize * self.features + feature as usize;
            counts[pair] += 1;
            *key = pair as u64 * self.num_buckets + bucket as u64;
        }
        self.cells.assign(&mut self.keys);
    }

    #[inline(never)]
    fn add_present(&mut self, entries: &[[i32; 2]]) {
        let rows = self.rows.as_slice().expect("the rows are contiguous");
        let width = self.rows.ncols();
        if width == 2 {
            let rows = rows.as_chunks::<2>().0;
            let cells = self.present.as_chunks_mut::<2>().0;
            for (&slot, &[instance, _]) in self.keys.iter().zip(entries) {
                let [gradient, hessian] = &mut cells[slot as usize];
                let row = &rows[instance as usize];
                *gradient += row[0];
                *hessian += row[1];
            }
            return;
        }
        for (&slot, &[instance, _]) in self.keys.iter().zip(entries) {
            let row = &rows[instance as usize * width..][..width];
            for (sum, value) in self.present[slot as usize * width..].iter_mut().zip(row) {
                *sum += value;
            }
        }
    }

    #[inline(never)]
    fn add_missing(&mut self, entries: &[[i32; 2]]) {
        for &[instance, feature] in entries {
            while self.instance < instance as usize {
                self.finish_instance();
            }
            self.absent[feature as usize] = 0;
        }
    }

    /// Adds the instance to the missing bucket of each feature that it lacks. The other features get +0, which
    /// changes nothing: a sum that starts from +0 is never −0.
    #[inline(never)]
    fn finish_instance(&mut self) {
        let width = self.rows.ncols();
        let padded = self.absent.len();
        let masks = self.absent.as_chunks_mut().0;
        let start = self.nodes.ranks[self.instance] as usize * width * padded;
        // The last two statistics, which are usually the only ones, share a pass that also resets the masks.
        let (others, last_two) = self.missing[start..][..width * padded].split_at_mut((width - 2) * padded);
        for statistic in 0..width - 2 {
            let value = self.rows[[self.instance, statistic]];
            for (sums, masks) in others[statistic * padded..].as_chunks_mut().0.iter_mut().zip(&*masks) {
                add_masked(sums, masks, value);
            }
        }
        let (first, second) = last_two.split_at_mut(padded);
        let first_value = self.rows[[self.instance, width - 2]];
        let second_value = self.rows[[self.instance, width - 1]];
        for ((first, second), masks) in first.as_chunks_mut().0.iter_mut().zip(second.as_chunks_mut().0).zip(masks) {
            add_masked(first, masks, first_value);
            add_masked(second, masks, second_value);
            *masks = [u32::MAX; 4];
        }
        self.instance += 1;
    }

    pub fn into_summary(mut self, max_splits: i32) -> Result<Summary> {
        while self.instance < self.rows.nrows() {
            self.finish_instance();
        }
        let width = self.rows.ncols();
        let features = self.features;
        let padded = self.absent.len();
        let has_missing = |pair: usize| self.present_counts[pair] < self.nodes.populations[pair / features];
        let cells = self.cells.sorted();
        let count = cells.len() + (0..self.present_counts.len()).filter(|&pair| has_missing(pair)).count();
        check_summary_size(count, width)?;

        let shape = [max_splits, features as i32, self.num_buckets as i32 + 1, width as i32];
        let mut summary = Summary { indices: Vec::new(), values: Vec::new(), shape };
        reserve(&mut summary.indices, count * width)?;
        reserve(&mut summary.values, count * width)?;
        let present = ArrayView2::from_shape((self.present.len() / width, width), &self.present);
        let present = present.expect("every slot has its sums");
        let missing = ArrayView3::from_shape((self.nodes.ids.len(), width, padded), &self.missing);
        let missing = missing.expect("every node has its sums");
        let mut cells = cells.iter().peekable();
        for pair in 0..self.present_counts.len() {
            let rank = pair / features;
            let feature = pair % features;
            let first_key = pair as u64 * self.num_buckets;
            let cell = |bucket: u64| [self.nodes.ids[rank], feature as i32, bucket as i32];
            while let Some((key, slot)) = cells.next_if(|(key, _)| *key < first_key + self.num_buckets) {
                push_cell(&mut summary, cell(key - first_key), present.row(*slot));
            }
            if has_missing(pair) {
                push_cell(&mut summary, cell(self.num_buckets), missing.index_axis(Axis(0), rank).column(feature));
            }
        }
        Ok(summary)
    }
}

#[inline(never)]
fn push_cell(summary: &mut Summary, [node, feature, bucket]: [i32; 3], sums: ArrayView1<f32>) {
    for statistic in 0..sums.len() {
        summary.indices.push([node, feature, bucket, statistic as i32]);
        summary.values.push(sums[statistic]);
    }
}
