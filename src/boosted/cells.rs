//! Validates a summary of one gradient and one hessian, and reads it as cells.

use super::input::{Input, index_below, invalid};
use crate::base::error::Result;
use crate::tensor::{Reader, TensorView, reserve};
use std::ops::{Add, Range, Sub};

/// The three tensors that aggregation gives.
pub struct SummaryView<'a> {
    pub indices: TensorView<'a>,
    pub values: TensorView<'a>,
    pub shape: TensorView<'a>,
}

#[derive(Clone, Copy, Default)]
pub struct Stats {
    pub gradient: f32,
    pub hessian: f32,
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

pub struct Cell {
    pub node: i32,
    pub feature: i32,
    pub bucket: i32,
    pub stats: Stats,
}

/// A summary whose shapes agree. Its rows are checked as they are read.
pub struct Cells<'a> {
    indices: Input<'a>,
    values: Input<'a>,
    /// The numbers of nodes, features, buckets and statistics.
    shape: [usize; 4],
    row_count: usize,
}

impl<'a> Cells<'a> {
    pub fn new(summary: &SummaryView<'a>) -> Result<Self> {
        let indices = Input { name: "statsSummaryIndices", tensor: summary.indices };
        let values = Input { name: "statsSummaryValues", tensor: summary.values };
        let shape = dense_shape(Input { name: "statsSummaryShape", tensor: summary.shape })?;
        let row_count = indices.shape(&[None, Some(4)], "[values, 4]")?[0];
        values.shape(&[Some(row_count)], &format!("[{row_count}]: a value for each row of statsSummaryIndices"))?;
        Ok(Self { indices, values, shape, row_count })
    }

    /// The last bucket, which is also the number of ordinary ones.
    pub fn missing_bucket(&self) -> i32 {
        self.shape[2] as i32 - 1
    }

    pub fn all_nodes(&self) -> Range<i32> {
        0..self.shape[0] as i32
    }

    /// The cells of `nodes`. Every row of the summary is validated.
    pub fn of_nodes(&self, nodes: Range<i32>) -> Result<Vec<Cell>> {
        self.read(0..self.row_count, nodes)
    }

    /// The cells whose index starts with `prefix`: a node, or a node and a feature. Only their rows are read.
    pub fn starting_with(&self, prefix: &[i32]) -> Result<Vec<Cell>> {
        let start = self.partition_point(&|index| index[..prefix.len()] < *prefix)?;
        let end = self.partition_point(&|index| index[..prefix.len()] <= *prefix)?;
        self.read(start..end, self.all_nodes())
    }

    /// As a slice's `partition_point`, over rows that may lie outside wasm memory.
    fn partition_point(&self, is_before: &dyn Fn([i32; 4]) -> bool) -> Result<usize> {
        let mut rows = 0..self.row_count;
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            let mut index = [0; 4];
            self.indices.read_integers(4 * middle, &mut index)?;
            if is_before(index) {
                rows.start = middle + 1;
            } else {
                rows.end = middle;
            }
        }
        Ok(rows.start)
    }

    fn read(&self, rows: Range<usize>, nodes: Range<i32>) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut index_chunk = vec![[0; 4]; Reader::CHUNK];
        let mut value_chunk = vec![0.0; Reader::CHUNK];
        // Below every valid index, so that the first row needs no branch of its own.
        let mut previous = [-1; 4];
        for chunk in Reader::chunks(rows.len()) {
            let chunk = rows.start + chunk.start..rows.start + chunk.end;
            self.indices.read_integers(4 * chunk.start, index_chunk[..chunk.len()].as_flattened_mut())?;
            self.values.read_floats(chunk.start, &mut value_chunk[..chunk.len()])?;
            reserve(&mut cells, chunk.len())?;
            for ((index, &value), row) in index_chunk.iter().zip(&value_chunk).zip(chunk) {
                self.check_row(row, index, &previous)?;
                previous = *index;
                if nodes.contains(&index[0]) {
                    add_value(&mut cells, index, value);
                }
            }
        }
        Ok(cells)
    }

    #[inline(always)]
    fn check_row(&self, row: usize, index: &[i32; 4], previous: &[i32; 4]) -> Result<()> {
        let inside = |axis: usize| (index[axis] as u32 as usize) < self.shape[axis];
        if inside(0) && inside(1) && inside(2) && inside(3) && index > previous {
            return Ok(());
        }
        self.refuse_row(row, index)
    }

    /// Says which rule the row breaks.
    #[cold]
    fn refuse_row(&self, row: usize, index: &[i32; 4]) -> Result<()> {
        for (axis, &position) in index.iter().enumerate() {
            let place = move || format!("statsSummaryIndices[{row}, {axis}]");
            index_below(position, self.shape[axis], "its length in statsSummaryShape", place)?;
        }
        let rule = "expected rows strictly increasing by node, feature, bucket, then statistic";
        let message = format!("statsSummaryIndices[{row}] does not follow the row before it; {rule}");
        Err(invalid("OUT_OF_ORDER", message))
    }
}

/// Rows ascend, so a cell's second row is its hessian.
#[inline(always)]
fn add_value(cells: &mut Vec<Cell>, &[node, feature, bucket, statistic]: &[i32; 4], value: f32) {
    match cells.last_mut() {
        Some(cell) if (cell.node, cell.feature, cell.bucket) == (node, feature, bucket) => cell.stats.hessian = value,
        _ => {
            let stats = match statistic {
                0 => Stats { gradient: value, hessian: 0.0 },
                _ => Stats { gradient: 0.0, hessian: value },
            };
            cells.push(Cell { node, feature, bucket, stats });
        }
    }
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
