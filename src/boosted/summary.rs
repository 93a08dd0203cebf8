//! What aggregation gives, and how large it may be.

use super::input::invalid;
use crate::base::error::Result;

/// Occupied cells times statistics.
pub const MAX_SUMMARY_VALUES: usize = 1 << 25;

#[derive(Debug, PartialEq)]
pub struct Summary {
    /// Node, feature, bucket and statistic of each value, ascending.
    pub indices: Vec<[i32; 4]>,
    pub values: Vec<f32>,
    /// Its bucket count includes the last one, for missing values.
    pub shape: [i32; 4],
}

pub(super) fn check_summary_size(cells: usize, statistics: usize) -> Result<()> {
    if cells.saturating_mul(statistics) > MAX_SUMMARY_VALUES {
        let message = format!("the summary would hold more than the limit of {MAX_SUMMARY_VALUES} values");
        return Err(invalid("TOO_LARGE", message));
    }
    Ok(())
}
