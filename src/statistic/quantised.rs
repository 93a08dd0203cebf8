//! Integers that stand for real numbers.

use crate::base::error::Result;
use crate::tensor::{Reader, TensorView};
use ndarray::aview1;

/// Lends `sink` the real values, `(stored − zero_point) × scale`, in order and a chunk at a time.
pub fn dequantise(stored: TensorView, scale: f64, zero_point: f64, sink: &mut dyn FnMut(&[f64])) -> Result<()> {
    Reader::new("the tensor", stored)?.for_each_chunk(&mut |chunk| {
        let real = (&aview1(chunk) - zero_point) * scale;
        sink(real.as_slice().expect("a new array is contiguous"));
    });
    Ok(())
}
