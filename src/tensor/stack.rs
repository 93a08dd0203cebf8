//! Stacks a stream of elements along a new first axis, as TensorFlow Federated's `to_stacked_tensor` does.
//!
//! The caller flattens each element into its fields. Rows gather in blocks that are never moved, so the time is
//! linear, and the caller may drain them whenever it likes, so memory here can stay small.

use super::{DType, TensorView, checked_size, reserve, shape_text};
use crate::base::error::{Error, ErrorKind, Result};

/// Blocks stop doubling at this size, which stays in cache between being filled and being drained.
const BLOCK_BYTES: usize = 1 << 18;

/// What sets the dtype and shape that every element must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    Spec,
    FirstElement,
}

pub struct Stack {
    authority: Authority,
    fields: Vec<Field>,
    held_bytes: usize,
}

struct Field {
    /// Empty if an element is a bare tensor.
    name: String,
    dtype: DType,
    /// The number of rows so far, then the shape of one.
    shape: Vec<usize>,
    /// Whole rows, not yet drained.
    blocks: Vec<Vec<u8>>,
}

impl Stack {
    pub fn new(authority: Authority) -> Self {
        Self { authority, fields: Vec::new(), held_bytes: 0 }
    }

    /// Adds a field and returns its number. `None` is an unknown rank or dimension, which cannot be stacked.
    pub fn declare(&mut self, name: String, dtype: DType, shape: Option<&[Option<usize>]>) -> Result<usize> {
        let unknown = |what: &str| {
            let message = format!("{what} is unknown; stacking needs a fully defined shape");
            located("spec", &name, Error::value("UNKNOWN_SHAPE", message))
        };
        let mut stacked = vec![0];
        for (axis, dimension) in shape.ok_or_else(|| unknown("the rank"))?.iter().enumerate() {
            stacked.push(dimension.ok_or_else(|| unknown(&format!("dimension {axis}")))?);
        }
        checked_size(dtype, &stacked).map_err(|error| located("spec", &name, error))?;
        self.fields.push(Field { name, dtype, shape: stacked, blocks: Vec::new() });
        Ok(self.fields.len() - 1)
    }

    /// Appends the next element's value of a declared field.
    pub fn push(&mut self, field: usize, row: TensorView) -> Result<()> {
        let field = &mut self.fields[field];
        let element = field.shape[0];
        let appended = field.check(row, self.authority).and_then(|()| field.append(row));
        self.held_bytes += appended.map_err(|error| located(&format!("element {element}"), &field.name, error))?;
        Ok(())
    }

    /// The bytes pushed and not yet drained, over all fields.
    pub fn held_bytes(&self) -> usize {
        self.held_bytes
    }

    /// The shape of everything pushed to a field, drained or not.
    pub fn shape(&self, field: usize) -> &[usize] {
        &self.fields[field].shape
    }

    /// Hands over, in order, the field's bytes since the last call.
    pub fn drain(&mut self, field: usize, sink: &mut dyn FnMut(&[u8])) {
        for block in self.fields[field].blocks.drain(..) {
            self.held_bytes -= block.len();
            sink(&block);
        }
    }
}

impl Field {
    fn check(&self, row: TensorView, authority: Authority) -> Result<()> {
        let (code, found, expected) = if row.dtype() != self.dtype {
            ("DTYPE_MISMATCH", format!("dtype {}", row.dtype().name()), self.dtype.name().into())
        } else if row.shape() != &self.shape[1..] {
            ("SHAPE_MISMATCH", format!("shape {}", shape_text(row.shape())), shape_text(&self.shape[1..]))
        } else {
            return Ok(());
        };
        // Without a spec, shapes that differ amount to an unknown dimension, which the original calls a ValueError.
        let (kind, owner) = match authority {
            Authority::Spec => (ErrorKind::InvalidArgument, "spec"),
            Authority::FirstElement => (ErrorKind::Value, "first element"),
        };
        Err(Error::new(kind, code, format!("{found} differs from the {owner}'s {expected}")))
    }

    /// Returns the number of bytes added. A failure leaves the field as it was.
    fn append(&mut self, row: TensorView) -> Result<usize> {
        self.shape[0] += 1;
        let fits = checked_size(self.dtype, &self.shape);
        self.shape[0] -= 1;
        fits?;
        let length = row.size() * self.dtype.width();
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < length) {
            let mut block = Vec::new();
            reserve(&mut block, (self.shape[0] * length).min(BLOCK_BYTES).max(length))?;
            self.blocks.push(block);
        }
        if let Some(block) = self.blocks.last_mut() {
            let start = block.len();
            block.resize(start + length, 0);
            row.read(0, &mut block[start..]);
        }
        self.shape[0] += 1;
        Ok(length)
    }
}

fn located(place: &str, field: &str, error: Error) -> Error {
    let message = match field {
        "" => format!("{place}: {}", error.message),
        _ => format!("{place}, field \"{field}\": {}", error.message),
    };
    Error { message, ..error }
}
