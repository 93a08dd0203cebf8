//! Errors sample by sample, where samples run along the first axis.

use super::{Metric, check_pair, exceeds, paired_readers};
use crate::base::error::Result;
use crate::base::order::{quantile, sort_floats};
use crate::tensor::{Reader, TensorView, reserve};

/// The metric of each pair of samples.
pub fn measure_each(metric: Metric, x: TensorView, y: TensorView) -> Result<Vec<f64>> {
    check_pair(x, y)?;
    let mut values = Vec::new();
    reserve(&mut values, x.slices().len())?;
    for (x, y) in x.slices().zip(y.slices()) {
        values.push(metric.measure(x, y)?);
    }
    Ok(values)
}

/// How errors, which are never negative, are spread. The three figures cover finite errors, and are 0 without any.
#[derive(Debug, PartialEq)]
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
        let (largest, last) = (at(1.0), bins.saturating_sub(1));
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
    errors.iter().enumerate().for_each(|(position, &error)| leaders.offer(position, error));
    leaders.positions()
}

/// The flat positions of the `count` values that differ most, in the order of [`worst`].
pub fn largest_differences(x: TensorView, y: TensorView, count: usize) -> Result<Vec<usize>> {
    let (mut xs, mut ys) = paired_readers(x, y)?;
    let mut leaders = Leaders { count, entries: Vec::new() };
    for range in Reader::chunks(x.size()) {
        for ((x, y), position) in xs.read(range.clone()).iter().zip(ys.read(range.clone())).zip(range) {
            leaders.offer(position, (x - y).abs());
        }
    }
    Ok(leaders.positions())
}

/// The few largest values of a stream, descending.
struct Leaders {
    count: usize,
    entries: Vec<(usize, f64)>,
}

impl Leaders {
    fn offer(&mut self, position: usize, value: f64) {
        let rank = self.entries.iter().rposition(|&(_, leader)| !exceeds(value, leader)).map_or(0, |above| above + 1);
        if rank < self.count {
            self.entries.truncate(self.count - 1);
            self.entries.insert(rank, (position, value));
        }
    }

    fn positions(&self) -> Vec<usize> {
        self.entries.iter().map(|entry| entry.0).collect()
    }
}
