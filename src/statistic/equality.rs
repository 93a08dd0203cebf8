//! Exact equality of values, whatever their dtypes.

use crate::base::error::Result;
use crate::tensor::{DType, Reader, TensorView};
use std::ops::Range;

/// A view has no strings to compare, so two string tensors are equal here if their shapes are.
pub fn equal(x: TensorView, y: TensorView) -> Result<bool> {
    if x.shape() != y.shape() {
        return Ok(false);
    }
    if x.dtype() == DType::String || y.dtype() == DType::String {
        return Ok(x.dtype() == y.dtype() || x.size() == 0);
    }
    if fits_float64(x.dtype()) && fits_float64(y.dtype()) {
        let mut xs = Reader::new("x", x)?;
        let mut ys = Reader::new("y", y)?;
        return Ok(Reader::chunks(x.size()).all(|range| xs.read(range.clone()) == ys.read(range)));
    }
    let mut xs = Vec::new();
    let mut ys = Vec::new();
    Ok(Reader::chunks(x.size()).all(|range| {
        read_bytes(x, range.clone(), &mut xs);
        read_bytes(y, range, &mut ys);
        let mut pairs = xs.chunks_exact(x.dtype().width()).zip(ys.chunks_exact(y.dtype().width()));
        pairs.all(|(a, b)| Exact::new(x.dtype(), a) == Exact::new(y.dtype(), b))
    }))
}

fn fits_float64(dtype: DType) -> bool {
    !dtype.is_complex() && !matches!(dtype, DType::Int64 | DType::Uint64)
}

fn read_bytes(tensor: TensorView, values: Range<usize>, bytes: &mut Vec<u8>) {
    bytes.resize(values.len() * tensor.dtype().width(), 0);
    tensor.read(values.start, bytes);
}

/// Any numeric value, in a form that is the same for every dtype that can hold it.
#[derive(PartialEq)]
struct Exact {
    /// The real and imaginary parts, each rounded to float64.
    parts: [f64; 2],
    /// What that rounding took from a 64-bit integer.
    remainder: i64,
}

impl Exact {
    fn new(dtype: DType, bytes: &[u8]) -> Self {
        let mut parts = [0.0; 2];
        dtype.widen(bytes, &mut parts);
        // Both halves of the integer, and every step with them, are exact in float64.
        let remainder = |high: f64, low: u32| (high * (1u64 << 32) as f64 - parts[0] + f64::from(low)) as i64;
        let remainder = match (dtype, bytes.as_chunks().0) {
            (DType::Int64, &[low, high]) => remainder(i32::from_le_bytes(high).into(), u32::from_le_bytes(low)),
            (DType::Uint64, &[low, high]) => remainder(u32::from_le_bytes(high).into(), u32::from_le_bytes(low)),
            _ => 0,
        };
        Self { parts, remainder }
    }
}
