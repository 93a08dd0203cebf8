//! The records of one scalar.

use crate::base::order::sort_indices;

/// Columns of one length, in the order of logging. Steps are finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    pub steps: Vec<f64>,
    pub times: Vec<f64>,
    pub values: Vec<f64>,
    /// 1 for a record that a restart replaced.
    pub superseded: Vec<u8>,
}

impl Series {
    /// Its line: the points that are not superseded, in order of step.
    pub fn kept(self) -> Self {
        if self.steps.is_sorted() && !self.superseded.contains(&1) {
            return self;
        }
        let mut indices: Vec<usize> = (0..self.steps.len()).filter(|&i| self.superseded[i] == 0).collect();
        sort_indices(&mut indices, &|a, b| self.steps[a].total_cmp(&self.steps[b]));
        let pick = |column: &[f64]| indices.iter().map(|&i| column[i]).collect();
        Self {
            steps: pick(&self.steps),
            times: pick(&self.times),
            values: pick(&self.values),
            superseded: vec![0; indices.len()],
        }
    }
}
