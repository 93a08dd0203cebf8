//! Checks and reads the tensors that the kernels take. Every error names the argument, as JavaScript spells it.

use crate::base::error::{Error, ErrorKind, Result};
use crate::tensor::{DType, Reader, TensorView, shape_text, zeroed};

pub fn invalid(code: &'static str, message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, code, message)
}

/// Checks that `value` is an index below `limit`. Only a failure calls `place`, which names the entry.
#[inline(always)]
pub fn index_below(value: i32, limit: usize, limit_name: &str, place: impl Fn() -> String) -> Result<()> {
    // Limits fit an i32, so a negative value wraps to above them.
    if (value as u32 as usize) < limit { Ok(()) } else { Err(out_of_range(&place(), value, limit, limit_name)) }
}

#[cold]
fn out_of_range(place: &str, value: i32, limit: usize, limit_name: &str) -> Error {
    invalid("OUT_OF_RANGE", format!("{place} is {value}; expected at least 0 and below {limit_name} ({limit})"))
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'static str,
    pub tensor: TensorView<'a>,
}

impl Input<'_> {
    /// The shape, which must match `pattern`, where `None` is any length. `expected` words the pattern.
    pub fn shape(&self, pattern: &[Option<usize>], expected: &str) -> Result<&[usize]> {
        let shape = self.tensor.shape();
        if shape.len() == pattern.len() && shape.iter().zip(pattern).all(|(&n, want)| want.is_none_or(|m| m == n)) {
            return Ok(shape);
        }
        Err(invalid("SHAPE_MISMATCH", format!("{} has shape {}; expected {expected}", self.name, shape_text(shape))))
    }

    fn wrong_dtype(&self, expected: &str) -> Error {
        let message = format!("{} has dtype {}; expected {expected}", self.name, self.tensor.dtype().name());
        invalid("DTYPE_MISMATCH", message)
    }

    /// Fills `out` with the values from number `start` on. Any integer dtype will do: NumPy's default is int64.
    pub fn read_integers(&self, start: usize, out: &mut [i32]) -> Result<()> {
        match self.tensor.dtype() {
            DType::Int32 => self.tensor.read(start, bytemuck::cast_slice_mut(out)),
            dtype if dtype.is_integer() => {
                let mut reader = Reader::new(self.name, self.tensor)?;
                for range in Reader::chunks(out.len()) {
                    for (&value, i) in reader.read(start + range.start..start + range.end).iter().zip(range) {
                        out[i] = value as i32;
                        if f64::from(out[i]) != value {
                            return Err(self.beyond_int32(start + i));
                        }
                    }
                }
            }
            _ => return Err(self.wrong_dtype("integers")),
        }
        Ok(())
    }

    fn beyond_int32(&self, position: usize) -> Error {
        let index = match *self.tensor.shape() {
            [_, columns] => shape_text(&[position / columns, position % columns]),
            _ => shape_text(&[position]),
        };
        invalid("OUT_OF_RANGE", format!("{}{index} does not fit in int32", self.name))
    }

    pub fn integers(&self) -> Result<Vec<i32>> {
        let mut values = zeroed(self.tensor.size())?;
        self.read_integers(0, &mut values)?;
        Ok(values)
    }

    /// As [`Self::read_integers`], for any float dtype. Float64 is rounded.
    pub fn read_floats(&self, start: usize, out: &mut [f32]) -> Result<()> {
        match self.tensor.dtype() {
            DType::Float32 => self.tensor.read(start, bytemuck::cast_slice_mut(out)),
            dtype if dtype.is_float() => {
                let mut reader = Reader::new(self.name, self.tensor)?;
                for range in Reader::chunks(out.len()) {
                    for (&value, i) in reader.read(start + range.start..start + range.end).iter().zip(range) {
                        out[i] = value as f32;
                    }
                }
            }
            _ => return Err(self.wrong_dtype("floats")),
        }
        Ok(())
    }
}
