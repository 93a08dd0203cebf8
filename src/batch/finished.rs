//! Columns that a format with random access has decoded by itself.

use super::{Builder, KEPT, SUPERSEDED};
use crate::base::error::{Error, Result};

/// One series of scalars, in the order in which it was logged.
#[derive(Clone, Copy, Default)]
pub struct Finished<'a> {
    pub steps: &'a [f64],
    pub values: &'a [f64],
    /// Empty if there are none.
    pub times: &'a [f64],
    /// 1 for a superseded point and 0 for another. Empty leaves it to the rule for restarts.
    pub superseded: &'a [u8],
}

impl Builder {
    /// The series exists afterwards, even if it has no points.
    pub fn push_finished(&mut self, run: &str, tag: &str, points: Finished) -> Result<()> {
        if points.steps.len() != points.values.len() || !points.steps.iter().all(|step| step.is_finite()) {
            return Err(Error::value("INTERNAL", "each value needs a finite step"));
        }
        let column = self.scalar_column(Some(run), tag)?;
        for (i, (&step, &value)) in points.steps.iter().zip(points.values).enumerate() {
            self.mark = points.superseded.get(i).map_or(0, |&flag| if flag == 0 { KEPT } else { SUPERSEDED });
            self.push(column, [step, points.times.get(i).copied().unwrap_or(f64::NAN), value]);
        }
        self.mark = 0;
        Ok(())
    }
}
