//! The short way for the commonest row: a number or nothing under each name of a wide table.

use super::decimal::scan;
use super::steps::Steps;
use crate::batch::{Builder, ColumnId};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Column(ColumnId),
    /// The step, the wall time, or a column with no name.
    Nowhere,
    /// A column that has had no number in a training row yet.
    Unknown,
}

#[derive(Default)]
pub struct Plain {
    /// For each cell of a row, where it goes and its number. NaN stands for a blank, since `scan` never gives it.
    /// Empty while rows have to go the long way.
    pub cells: Vec<(Target, f64)>,
    pub step: usize,
    pub time: Option<usize>,
    pub epoch: Option<usize>,
}

impl Plain {
    /// Reads the row at the start of `bytes` and returns its length, or does nothing if it is not that simple.
    #[inline(never)]
    pub fn read(
        &mut self,
        bytes: &[u8],
        delimiter: u8,
        mark: u8,
        steps: &mut Steps,
        builder: &mut Builder,
    ) -> Option<usize> {
        let mut at = 0;
        let mut after = delimiter;
        for (target, number) in &mut self.cells {
            let ahead = bytes.get(at..).filter(|_| after == delimiter)?.first_chunk()?;
            let (value, len) = scan(ahead, mark).unwrap_or((f64::NAN, 0));
            if len > 0 && matches!(target, Target::Unknown) {
                return None;
            }
            *number = value;
            after = ahead[len];
            at += len + 1;
        }
        match after {
            b'\n' => {}
            b'\r' => at += usize::from(*bytes.get(at)? == b'\n'),
            _ => return None,
        }
        let counter = Some(self.cells[self.step].1).filter(|counter| !counter.is_nan())?;
        let epoch = self.epoch.map(|epoch| self.cells[epoch].1).filter(|epoch| !epoch.is_nan());
        let step = steps.follow(counter, epoch).filter(|step| step.is_finite())?;
        let time = self.time.map_or(f64::NAN, |time| self.cells[time].1);
        for &(target, number) in &self.cells {
            if let Target::Column(column) = target
                && !number.is_nan()
            {
                builder.push(column, [step, time, number]);
            }
        }
        Some(at)
    }
}
