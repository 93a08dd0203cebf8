//! The numbers and shape in a `TensorProto`.

use super::proto::Tensor;
use crate::base::limits::SUMMARY_ELEMENTS;
use half::{bf16, f16};

pub const FLOAT32: i32 = 1;
pub const FLOAT64: i32 = 2;
pub const STRING: i32 = 7;

/// A list shorter than its shape repeats its last number. Past this size we refuse to make much out of little.
const REPEATED_ELEMENTS: usize = 1 << 12;

impl Tensor {
    /// The dimensions, and their product.
    pub fn dims(&self) -> Result<(Vec<u32>, usize), &'static str> {
        const TOO_LARGE: &str = "its shape is negative or over the limit of 4,194,304 elements in 8 dimensions";
        let dims = self.shape.as_ref().map_or(&[][..], |shape| &shape.dims);
        // Empty dimensions count as one here, since nested empty lists take room too.
        let room = dims.iter().try_fold(1usize, |room, dim| room.checked_mul(usize::try_from(dim.size).ok()?.max(1)));
        if dims.len() > 8 || room.is_none_or(|room| room > SUMMARY_ELEMENTS) {
            return Err(TOO_LARGE);
        }
        Ok((dims.iter().map(|dim| dim.size as u32).collect(), dims.iter().map(|dim| dim.size as usize).product()))
    }

    /// Widened to float64, in row-major order.
    pub fn numbers(&self) -> Result<Vec<f64>, &'static str> {
        let (width, list, widen): (usize, &[u64], fn(u64) -> f64) = match self.dtype {
            FLOAT32 => (4, &[], |bits| f32::from_bits(bits as u32).into()),
            FLOAT64 => (8, &[], f64::from_bits),
            3 => (4, &self.ints, |bits| (bits as i32).into()),
            4 => (1, &self.ints, |bits| (bits as u8).into()),
            5 => (2, &self.ints, |bits| (bits as i16).into()),
            6 => (1, &self.ints, |bits| (bits as i8).into()),
            9 => (8, &self.int64s, |bits| bits as i64 as f64),
            10 => (1, &self.bools, |bits| u8::from(bits != 0).into()),
            14 => (2, &self.halves, |bits| bf16::from_bits(bits as u16).to_f64()),
            17 => (2, &self.ints, |bits| (bits as u16).into()),
            19 => (2, &self.halves, |bits| f16::from_bits(bits as u16).to_f64()),
            22 => (4, &self.uint32s, |bits| (bits as u32).into()),
            23 => (8, &self.uint64s, |bits| bits as f64),
            _ => return Err("its dtype is not a real number"),
        };
        let (_, count) = self.dims()?;
        const MISMATCH: &str = "its data does not fit its shape";
        if !self.content.is_empty() {
            let little_endian = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let fits = self.content.len() == count * width;
            return fits.then(|| self.content.chunks(width).map(little_endian).map(widen).collect()).ok_or(MISMATCH);
        }
        let mut numbers: Vec<f64> = match self.dtype {
            FLOAT32 => self.floats.iter().map(|&number| number.into()).collect(),
            FLOAT64 => self.doubles.clone(),
            _ => list.iter().map(|&bits| widen(bits)).collect(),
        };
        if numbers.len() > count || (numbers.len() < count && count > REPEATED_ELEMENTS) {
            return Err(MISMATCH);
        }
        numbers.resize(count, numbers.last().copied().unwrap_or(0.0));
        Ok(numbers)
    }
}
