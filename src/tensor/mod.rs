//! Tensors, NumPy's file formats, and stacking.

mod bytes;
mod dtype;
pub mod half_float;
pub mod npy;
pub mod npz;
mod reader;
pub mod stack;

pub use bytes::Bytes;
pub use dtype::DType;
pub use reader::Reader;

use crate::base::error::{Error, Result};

/// NumPy's own limit.
pub const MAX_RANK: usize = 64;
/// Bounds a tensor's bytes and each of its dimensions.
pub const MAX_BYTES: usize = i32::MAX as usize;
/// Strings have a limit of their own, since even an empty one takes memory.
pub const MAX_STRINGS: usize = 1 << 24;

/// A row-major tensor that owns its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub dtype: DType,
    pub shape: Vec<usize>,
    /// Little-endian. Empty for [`DType::String`].
    pub bytes: Vec<u8>,
    /// Empty for every other dtype.
    pub strings: Vec<String>,
}

impl Tensor {
    pub fn view(&self) -> Result<TensorView<'_>> {
        TensorView::new(self.dtype, &self.shape, &self.bytes)
    }
}

/// A row-major tensor whose bytes may lie outside wasm memory. A string tensor is seen as a shape with no bytes.
#[derive(Clone, Copy)]
pub struct TensorView<'a> {
    dtype: DType,
    shape: &'a [usize],
    /// The product of `shape`.
    size: usize,
    data: &'a dyn Bytes,
    /// Where the first value starts in `data`, which holds at least `size` values from there.
    offset: usize,
}

impl<'a> TensorView<'a> {
    pub fn new(dtype: DType, shape: &'a [usize], data: &'a dyn Bytes) -> Result<Self> {
        let size = checked_size(dtype, shape)?;
        let expected = size * dtype.width();
        let found = data.size();
        if found != expected {
            let message = format!("{} {} takes {expected} bytes, not {found}", dtype.name(), shape_text(shape));
            return Err(Error::value("INVALID_TENSOR", message));
        }
        Ok(Self { dtype, shape, size, data, offset: 0 })
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn shape(&self) -> &'a [usize] {
        self.shape
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The slices along the first axis. A scalar is its own only slice.
    pub fn slices(self) -> impl ExactSizeIterator<Item = Self> {
        let (&count, shape) = self.shape.split_first().unwrap_or((&1, &[]));
        let size = self.size / count.max(1);
        (0..count).map(move |i| Self { shape, size, offset: self.offset + i * size * self.dtype.width(), ..self })
    }

    /// Fills `out` with the bytes of the values from number `start` on.
    pub fn read(&self, start: usize, out: &mut [u8]) {
        self.data.read(self.offset + start * self.dtype.width(), out);
    }
}

/// How many values a shape holds, if such a tensor is within the limits.
pub fn checked_size(dtype: DType, shape: &[usize]) -> Result<usize> {
    if shape.len() > MAX_RANK {
        return Err(too_large(format!("a tensor has at most {MAX_RANK} dimensions, not {}", shape.len())));
    }
    let size = shape.iter().fold(1usize, |size, &dimension| size.saturating_mul(dimension));
    let limit = MAX_BYTES.checked_div(dtype.width()).unwrap_or(MAX_STRINGS);
    if size > limit || shape.iter().any(|&dimension| dimension > MAX_BYTES) {
        let name = dtype.name();
        let shape = shape_text(shape);
        return Err(too_large(format!("shape {shape} is too large: a tensor holds at most {limit} {name} values")));
    }
    Ok(size)
}

pub(crate) fn too_large(message: String) -> Error {
    Error::value("TOO_LARGE", message)
}

/// Makes room for `additional` items. Running out of memory is an error here, where it would otherwise be a trap.
pub(crate) fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    items.try_reserve(additional).map_err(|_| out_of_memory(additional.saturating_mul(size_of::<T>())))
}

fn out_of_memory(bytes: usize) -> Error {
    Error::value("OUT_OF_MEMORY", format!("there is no room for another {bytes} bytes in WebAssembly memory"))
}

pub(crate) fn zeroed<T: Copy + Default>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    items.resize(len, T::default());
    Ok(items)
}

/// "[2, 3]".
pub(crate) fn shape_text(shape: &[usize]) -> String {
    format!("[{}]", dimensions_text(shape))
}

fn dimensions_text(shape: &[usize]) -> String {
    let mut text = String::new();
    for dimension in shape {
        if !text.is_empty() {
            text += ", ";
        }
        text += &dimension.to_string();
    }
    text
}
