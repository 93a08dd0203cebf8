//! Points in order of x, as columns.

use super::scan::same;
use crate::base::order::sorted_indices;

/// Columns of one length. Those that do not apply are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Finite, and never decreasing, so that a zoom window is two binary searches.
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// The values before smoothing, if it changed them.
    pub raw: Vec<f64>,
    /// If x is not the step.
    pub step: Vec<f64>,
    /// A group's band, and how many members contribute.
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub count: Vec<f64>,
}

impl Line {
    pub fn columns(&self) -> [&[f64]; 7] {
        [&self.x, &self.y, &self.raw, &self.step, &self.low, &self.high, &self.count]
    }

    pub fn pick(&self, indices: &[usize]) -> Self {
        let [x, y, raw, step, low, high, count] = self.columns().map(|column| pick(column, indices));
        Self { x, y, raw, step, low, high, count }
    }

    /// Returns how many points it removed.
    pub fn retain(&mut self, keep: impl Fn(&Self, usize) -> bool) -> usize {
        let (mut indices, mut kept) = (vec![0; self.x.len()], 0);
        for i in 0..self.x.len() {
            indices[kept] = i;
            kept += usize::from(keep(self, i));
        }
        indices.truncate(kept);
        let removed = self.x.len() - indices.len();
        if removed > 0 {
            *self = self.pick(&indices);
        }
        removed
    }

    /// Repeats the point at `index`, which is one of the ends, at an `x` beyond that end.
    pub fn hold(&mut self, index: usize, x: f64) {
        let place = if x < self.x[index] { 0 } else { self.x.len() };
        self.x.insert(place, x);
        for column in [&mut self.y, &mut self.raw, &mut self.step, &mut self.low, &mut self.high, &mut self.count] {
            if let Some(&value) = column.get(index) {
                column.insert(place, value);
            }
        }
    }

    pub fn sort(&mut self) {
        if !self.x.is_sorted() {
            *self = self.pick(&sorted_indices(self.x.len(), &|a, b| self.x[a].total_cmp(&self.x[b])));
        }
    }
}

/// Reads a line at ascending x: the last of equal points, linear between neighbours, and NaN beyond its ends.
pub struct Cursor<'a> {
    x: &'a [f64],
    /// How many points lie at or before the last x asked for.
    passed: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(x: &'a [f64]) -> Self {
        Self { x, passed: 0 }
    }

    /// If the points to come lie at exactly `at`, one at each, passes them and returns their indices.
    pub fn pass_exactly(&mut self, at: &[f64]) -> Option<std::ops::Range<usize>> {
        let range = self.passed..self.passed + at.len();
        (same(self.x.get(range.clone())?, at) && self.x.get(range.end) != at.last()).then(|| {
            self.passed = range.end;
            range
        })
    }

    #[inline(always)]
    pub fn read(&mut self, at: f64, y: &[f64]) -> f64 {
        while self.passed < self.x.len() && self.x[self.passed] <= at {
            self.passed += 1;
        }
        let Some(i) = self.passed.checked_sub(1) else { return f64::NAN };
        match self.x.get(i + 1) {
            _ if self.x[i] == at => y[i],
            Some(next) => y[i] + (y[i + 1] - y[i]) * ((at - self.x[i]) / (next - self.x[i])),
            None => f64::NAN,
        }
    }
}

/// An empty column stays empty.
pub fn pick(values: &[f64], indices: &[usize]) -> Vec<f64> {
    let mut picked = vec![0.0; if values.is_empty() { 0 } else { indices.len() }];
    for i in 0..picked.len().min(indices.len()) {
        picked[i] = values[indices[i]];
    }
    picked
}
