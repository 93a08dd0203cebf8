//! An expression's value at each step of its first input.

use super::tree::{Expression, Node};
use crate::analysis::series::Series;
use crate::query::Cursor;
use std::ops::Range;

/// A value for some of the first input's points. They are always consecutive: only an end can lack one.
struct Column {
    start: usize,
    values: Vec<f64>,
}

impl Column {
    fn points(&self) -> Range<usize> {
        self.start..self.start + self.values.len()
    }

    fn within(&self, points: &Range<usize>) -> &[f64] {
        if points.is_empty() { &[] } else { &self.values[points.start - self.start..points.end - self.start] }
    }
}

struct Evaluation<'a> {
    inputs: &'a [Series],
    hparams: &'a [f64],
    /// The first input that is the run's own.
    clock: usize,
}

/// Each window is the end of one block of `width` and the start of the next. Nothing is subtracted, so a spike or a NaN
/// leaves no trace once it is out of the window.
fn rolling_mean(values: &[f64], width: usize) -> Vec<f64> {
    let mut to_end = values.to_vec();
    for block in to_end.chunks_mut(width) {
        for i in (1..block.len()).rev() {
            block[i - 1] += block[i];
        }
    }
    let mut from_start = 0.0;
    let mut means = Vec::new();
    for (i, &value) in values.iter().enumerate() {
        from_start = if i % width == 0 { value } else { from_start + value };
        let Some(first) = (i + 1).checked_sub(width) else { continue };
        let sum = if first % width == 0 { from_start } else { to_end[first] + from_start };
        means.push(sum / width as f64);
    }
    means
}

impl Evaluation<'_> {
    fn steps(&self) -> &[f64] {
        &self.inputs[0].steps
    }

    fn constant(&self, value: f64) -> Column {
        Column { start: 0, values: vec![value; self.steps().len()] }
    }

    fn aligned(&self, index: usize, column: &[f64]) -> Column {
        let own = &self.inputs[index].steps;
        if own == self.steps() {
            return Column { start: 0, values: column.to_vec() };
        }
        let (Some(first), Some(last)) = (own.first(), own.last()) else {
            return Column { start: 0, values: Vec::new() };
        };
        let start = self.steps().partition_point(|step| step < first);
        let end = self.steps().partition_point(|step| step <= last);
        let mut cursor = Cursor::new(own);
        Column { start, values: self.steps()[start..end].iter().map(|&step| cursor.read(step, column)).collect() }
    }

    fn times(&self) -> Column {
        self.aligned(self.clock, &self.inputs[self.clock].times)
    }

    fn column(&self, node: &Node) -> Column {
        match node {
            Node::Number(number) => self.constant(*number),
            Node::Hparam(index) => self.constant(self.hparams[*index]),
            Node::Input(index) => self.aligned(*index, &self.inputs[*index].values),
            Node::Step => self.aligned(0, self.steps()),
            Node::WallTime => self.times(),
            Node::Map(function, inner) => {
                let mut column = self.column(inner);
                column.values.iter_mut().for_each(|value| *value = function(*value));
                column
            }
            Node::Combine(operation, left, right) => {
                let left = self.column(left);
                let right = self.column(right);
                let shared = left.start.max(right.start)..left.points().end.min(right.points().end);
                let pairs = left.within(&shared).iter().zip(right.within(&shared));
                Column { start: shared.start, values: pairs.map(|(&a, &b)| operation(a, b)).collect() }
            }
            Node::Accumulate(operation, inner) => {
                let mut column = self.column(inner);
                for i in 1..column.values.len() {
                    column.values[i] = operation(column.values[i - 1], column.values[i]);
                }
                column
            }
            Node::Diff(inner) => {
                let Column { start, values } = self.column(inner);
                Column { start: start + 1, values: values.windows(2).map(|pair| pair[1] - pair[0]).collect() }
            }
            Node::RollingMean(inner, width) => {
                let Column { start, values } = self.column(inner);
                Column { start: start + (width - 1).min(values.len()), values: rolling_mean(&values, *width) }
            }
        }
    }
}

/// `inputs` and `hparams` are in the expression's order. A step at which it has no value is left out.
pub fn evaluate(expression: &Expression, inputs: Vec<Series>, hparams: &[f64]) -> Series {
    let inputs: Vec<Series> = inputs.into_iter().map(Series::kept).collect();
    let clock = expression.inputs.iter().position(|input| input.run.is_none()).unwrap_or(0);
    let evaluation = Evaluation { inputs: &inputs, hparams, clock };
    let result = evaluation.column(&expression.root);
    let points = result.points();
    Series {
        steps: evaluation.column(&Node::Step).within(&points).to_vec(),
        times: evaluation.times().within(&points).to_vec(),
        superseded: vec![0; points.len()],
        values: result.values,
    }
}
