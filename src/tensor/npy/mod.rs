//! NumPy's .npy format, versions 1.0 to 3.0, as the `numpy.lib.format` module defines it.

mod header;

pub use header::{Header, MAGIC, MAX_HEADER_BYTES};

use super::{Bytes, DType, MAX_BYTES, Tensor, checked_size, reserve, too_large, zeroed};
use crate::base::error::{Error, ErrorKind, Result};
use ndarray::ArrayView3;

/// The tensor in a file. Like NumPy, this ignores anything after the values.
pub fn parse(file: &[u8]) -> Result<Tensor> {
    read_values(Header::parse(&file)?, &file)
}

/// The tensor that `header`, parsed from this same file, describes.
pub fn read_values(header: Header, file: &dyn Bytes) -> Result<Tensor> {
    let Header { dtype, shape, offset, size, width, unit, big_endian, fortran_order } = header;
    let mut bytes = zeroed(size * width)?;
    file.read(offset, &mut bytes);
    if big_endian {
        bytes.chunks_exact_mut(unit).for_each(<[u8]>::reverse);
    }
    if fortran_order && !bytes.is_empty() {
        bytes = to_row_major(bytes, &shape, width)?;
    }
    let mut strings = Vec::new();
    if dtype == DType::String {
        reserve(&mut strings, size)?;
        for i in 0..size {
            strings.push(decode_string(&bytes[i * width..][..width], unit));
        }
        bytes = Vec::new();
    }
    Ok(Tensor { dtype, shape, bytes, strings })
}

/// Column-major order is row-major order with the axes reversed. Each pass transposes the outermost axis to the
/// inside, where it becomes part of the block that the next pass moves whole.
fn to_row_major(mut bytes: Vec<u8>, shape: &[usize], width: usize) -> Result<Vec<u8>> {
    let mut block = width;
    for &rows in shape.iter().skip(1).rev().filter(|&&rows| rows > 1) {
        let mut moved = Vec::new();
        reserve(&mut moved, bytes.len())?;
        let blocks = ArrayView3::from_shape((rows, bytes.len() / rows / block, block), &bytes);
        let transposed = blocks.expect("every dimension divides the size").permuted_axes([1, 0, 2]);
        for block in transposed.rows() {
            moved.extend_from_slice(block.to_slice().expect("the last axis is contiguous"));
        }
        bytes = moved;
        block *= rows;
    }
    Ok(bytes)
}

/// A NUL-padded string of UTF-32 if `unit` is 4, and otherwise of UTF-8.
fn decode_string(padded: &[u8], unit: usize) -> String {
    let length = padded.iter().rposition(|&byte| byte != 0).map_or(0, |last| (last + 1).next_multiple_of(unit));
    let bytes = &padded[..length];
    if unit == 1 {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let character = |&bytes| char::from_u32(u32::from_le_bytes(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER);
    bytes.as_chunks().0.iter().map(character).collect()
}

/// The start of a file. A numeric tensor's bytes complete it; strings are already in it.
pub fn encode_start(dtype: DType, shape: &[usize], strings: &[String]) -> Result<Vec<u8>> {
    checked_size(dtype, shape)?;
    let Some(kind) = dtype.numpy_kind() else {
        let message = format!("NumPy has no {} dtype; convert the tensor to float32 first", dtype.name());
        return Err(Error::new(ErrorKind::Type, "UNSUPPORTED_DTYPE", message));
    };
    if dtype != DType::String {
        return Ok(header::encode(kind, dtype.width(), shape));
    }
    let longest = strings.iter().fold(1, |longest, string| string.chars().count().max(longest));
    let total = strings.len().saturating_mul(longest).saturating_mul(4);
    if total > MAX_BYTES {
        let count = strings.len();
        return Err(too_large(format!("{count} strings padded to {longest} characters exceed {MAX_BYTES} bytes")));
    }
    let mut file = header::encode(kind, longest, shape);
    reserve(&mut file, total)?;
    for string in strings {
        let end = file.len() + longest * 4;
        for character in string.chars() {
            file.extend_from_slice(&u32::from(character).to_le_bytes());
        }
        file.resize(end, 0);
    }
    Ok(file)
}
