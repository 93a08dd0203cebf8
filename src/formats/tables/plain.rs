//! The short way for the commonest row: a number or nothing under each name of a wide table.

use super::decimal::scan;
use crate::batch::{Builder, ColumnId};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Column(ColumnId),
    /// The step, the wall time, or a column with no name.
    Nowhere,
    /// A column that has had no number yet, and so is not known to the builder.
    Unknown,
}

#[derive(Default)]
pub struct Plain {
    /// For each cell of a row, where it goes and its number. NaN stands for a blank, since `scan` never gives it.
    /// Empty while rows have to go the long way.
    pub cells: Vec<(Target, f64)>,
    pub step: usize,
    pub time: Option<usize>,
}

impl Plain {
    /// Reads the row at the start of `bytes` and returns its length, or does nothing if it is not that simple.
    #[inline(never)]
    pub fn read(&mut self, bytes: &[u8], delimiter: u8, mark: u8, builder: &mut Builder) -> Option<usize> {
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
        let step = Some(self.cells[self.step].1).filter(|step| !step.is_nan())?;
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
