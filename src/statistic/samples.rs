//! Errors sample by sample, where samples run along the first axis.

use super::{check_pair, exceeds, paired_readers};
use crate::base::error::{Error, Result};
use crate::base::order::{quantile, sort_floats};
use crate::tensor::{Reader, TensorView};
use serde::Serialize;

/// What the errors of all samples come to.
#[derive(Debug, PartialEq, Serialize)]
pub struct Spread {
    pub distribution: Distribution,
    /// The samples with the largest errors, as [`worst`] orders them.
    pub worst: Vec<usize>,
}

impl Spread {
    pub fn new(errors: Vec<f64>, bins: usize, worst_count: usize) -> Self {
        let worst = worst(&errors, worst_count);
        Self { distribution: Distribution::new(errors, bins), worst }
    }
}

/// How errors, which are never negative, are spread. The three figures cover finite errors, and are 0 without any.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Distribution {
    /// Equal bins from 0 to `largest`.
    pub counts: Vec<u32>,
    pub median: f64,
    pub percentile95: f64,
    pub largest: f64,
    pub not_finite: usize,
}

impl Distribution {
    pub fn new(mut errors: Vec<f64>, bins: usize) -> Self {
        let total = errors.len();
        errors.retain(|error| error.is_finite());
        sort_floats(&mut errors);
        let at = |q| if errors.is_empty() { 0.0 } else { quantile(&errors, q) };
        let largest = at(1.0);
        let last = bins.saturating_sub(1);
        let mut counts = vec![0; last + 1];
        for error in &errors {
            // If every error is 0 this is NaN, which casts to the first bin.
            counts[((error / largest * bins as f64) as usize).min(last)] += 1;
        }
        Self { counts, median: at(0.5), percentile95: at(0.95), largest, not_finite: total - errors.len() }
    }
}

/// The positions of the `count` largest errors, worst first. NaN is worst of all, and ties keep their order.
pub fn worst(errors: &[f64], count: usize) -> Vec<usize> {
    let mut leaders = Leaders { count, entries: Vec::new() };
    for (position, &error) in errors.iter().enumerate() {
        leaders.offer(position, error);
    }
    leaders.positions()
}

/// Some values of one sample, on both sides.
#[derive(Debug, PartialEq, Serialize)]
pub struct SampleValues {
    /// How many values the sample has.
    pub size: usize,
    pub rows: Vec<ValuePair>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct ValuePair {
    /// Within the sample.
    pub index: Vec<usize>,
    pub x: f64,
    pub y: f64,
}

/// All of a sample's values in order if it has at most `count`, and otherwise the `count` that differ most.
pub fn values_of(x: TensorView, y: TensorView, sample: usize, count: usize) -> Result<SampleValues> {
    check_pair(x, y)?;
    let Some((x, y)) = x.slices().zip(y.slices()).nth(sample) else {
        let message = format!("there is no sample {sample}; expected one below {}", x.slices().len());
        return Err(Error::value("OUT_OF_RANGE", message));
    };
    let positions = if x.size() <= count { (0..x.size()).collect() } else { largest_differences(x, y, count)? };
    let (mut xs, mut ys) = paired_readers(x, y)?;
    let pair_at = |at| ValuePair { index: unravel(at, x.shape()), x: xs.value(at), y: ys.value(at) };
    Ok(SampleValues { size: x.size(), rows: positions.into_iter().map(pair_at).collect() })
}

/// As `numpy.unravel_index`.
fn unravel(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (coordinate, length) in index.iter_mut().zip(shape).rev() {
        *coordinate = position % length;
        position /= length;
    }
    index
}

/// The flat positions of the `count` values that differ most, in the order of [`worst`].
pub fn largest_differences(x: TensorView, y: TensorView, count: usize) -> Result<Vec<usize>> {
    let (mut xs, mut ys) = paired_readers(x, y)?;
    let mut leaders = Leaders { count, entries: Vec::new() };
    for range in Reader::chunks(x.size()) {
        for ((x, y), position) in xs.read(range.clone()).iter().zip(ys.read(range.clone())).zip(range) {
            // Equal infinities do not differ.
            leaders.offer(position, if x == y { 0.0 } else { (x - y).abs() });
        }
    }
    Ok(leaders.positions())
}

/// The few largest values of a stream, descending.
struct Leaders {
    count: usize,
    entries: Vec<Leader>,
}

struct Leader {
    position: usize,
    value: f64,
}

impl Leaders {
    fn offer(&mut self, position: usize, value: f64) {
        let above = self.entries.iter().rposition(|leader| !exceeds(value, leader.value));
        let rank = above.map_or(0, |above| above + 1);
        if rank < self.count {
            self.entries.truncate(self.count - 1);
            self.entries.insert(rank, Leader { position, value });
        }
    }

    fn positions(&self) -> Vec<usize> {
        self.entries.iter().map(|leader| leader.position).collect()
    }
}
