//! What kind of numbers a tensor holds.

use crate::base::error::Result;
use crate::tensor::{Reader, TensorView};
use serde::Serialize;

/// Of some values. Without any, `lowest` is above `highest`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Extent {
    pub lowest: f64,
    pub highest: f64,
    /// Whether all are whole numbers, which NaN and the infinities are not.
    pub whole: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self { lowest: f64::INFINITY, highest: f64::NEG_INFINITY, whole: true }
    }
}

impl Extent {
    /// Of all values but those equal to `except`.
    pub fn of(tensor: TensorView, except: Option<f64>) -> Result<Self> {
        let mut extent = Self::default();
        Reader::new("the tensor", tensor)?.for_each_chunk(&mut |chunk| {
            for &value in chunk.iter().filter(|&&value| Some(value) != except) {
                extent.add(value);
            }
        });
        Ok(extent)
    }

    #[inline(always)]
    pub fn add(&mut self, value: f64) {
        if value < self.lowest {
            self.lowest = value;
        }
        if value > self.highest {
            self.highest = value;
        }
        self.whole &= value.fract() == 0.0;
    }
}
