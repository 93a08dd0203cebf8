//! Reads an embedding's vectors: lines of numbers, raw float32 values, or a NumPy matrix.

use super::lines::text_of;
use super::matrix::{Matrix, check_size};
use crate::base::error::{Error, Result};
use crate::base::float::parse_float;
use crate::base::text;
use crate::tensor::npy::{self, Header};
use crate::tensor::{Bytes, DType, Reader};

/// How much of a cell an error quotes.
const QUOTED_LETTERS: usize = 24;

fn invalid(message: String) -> Error {
    Error::value("INVALID_EMBEDDING", message)
}

/// `shape` is the configuration's `tensor_shape`, which only raw values need.
pub fn read(file: &[u8], shape: &[u32]) -> Result<Matrix> {
    if file.starts_with(npy::MAGIC) {
        return from_npy(file);
    }
    // Like TensorBoard, this takes for raw values what is not text.
    let head = text::decode(&file[..file.len().min(4096)]);
    let is_text = !head.contains(|letter: char| letter.is_control() && !letter.is_ascii_whitespace());
    match *shape {
        [points, dimensions] if u64::from(points) * u64::from(dimensions) == file.len() as u64 / 4 || !is_text => {
            let raw = || from_raw(file, points as usize, dimensions as usize);
            if is_text { from_text(file).or_else(|error| raw().map_err(|_| error)) } else { raw() }
        }
        _ if is_text => from_text(file),
        _ => Err(invalid("it is not text, and raw values need a tensor_shape of points and dimensions".into())),
    }
}

fn from_raw(file: &[u8], points: usize, dimensions: usize) -> Result<Matrix> {
    check_size(points, dimensions)?;
    let (present, needed) = (file.len(), points * dimensions * 4);
    if present != needed {
        return Err(invalid(format!(
            "it has {present} bytes, but {points} × {dimensions} float32 values take {needed}"
        )));
    }
    let mut values = file.as_chunks().0.iter();
    Matrix::new(points, dimensions, |row| {
        row.iter_mut().zip(&mut values).for_each(|(cell, &bytes)| *cell = f32::from_le_bytes(bytes));
        Ok(())
    })
}

fn from_text(file: &[u8]) -> Result<Matrix> {
    let text = text_of(file);
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let dimensions = lines.clone().next().map_or(0, |(line, _)| line.split_ascii_whitespace().count());
    Matrix::new(lines.clone().count(), dimensions, |row| {
        let (line, number): (&str, usize) = lines.next().expect("the lines were counted");
        let mut count = 0;
        for cell in line.split_ascii_whitespace() {
            let Some(value) = parse_float(cell.as_bytes()) else {
                let start: String = cell.chars().take(QUOTED_LETTERS).collect();
                return Err(invalid(format!("line {number} has \"{start}\", but only numbers and tabs are expected")));
            };
            if let Some(place) = row.get_mut(count) {
                *place = value as f32;
            }
            count += 1;
        }
        if count != dimensions {
            return Err(invalid(format!("line {number} has {count} values, but the first has {dimensions}")));
        }
        Ok(())
    })
}

fn from_npy(file: &[u8]) -> Result<Matrix> {
    let header = Header::parse(&file)?;
    let [points, dimensions] = header.shape[..] else {
        return Err(invalid(format!("it has {} axes, but a matrix of points has 2", header.shape.len())));
    };
    check_size(points, dimensions)?;
    if let (DType::Float32, Some(range)) = (header.dtype, header.verbatim_range()) {
        return from_raw(&file[range], points, dimensions);
    }
    let tensor = npy::read_values(header, &file)?;
    let mut reader = Reader::new("it", tensor.view()?)?;
    let mut next = 0;
    Matrix::new(points, dimensions, |row| {
        for cells in row.chunks_mut(Reader::CHUNK) {
            let values = reader.read(next..next + cells.len());
            next += cells.len();
            cells.iter_mut().zip(values).for_each(|(cell, &value)| *cell = value as f32);
        }
        Ok(())
    })
}

/// The start of a file, followed by zeros.
struct Head<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl Bytes for Head<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, offset: usize, out: &mut [u8]) {
        for (i, byte) in out.iter_mut().enumerate() {
            *byte = self.bytes.get(offset + i).copied().unwrap_or(0);
        }
    }
}

/// The shape of a `.npy` file that could be points or their labels, from its first bytes.
pub fn useful_shape(head: &[u8]) -> Option<Vec<u32>> {
    let Header { dtype, shape, .. } = Header::parse(&Head { bytes: head, size: usize::MAX }).ok()?;
    let is_useful = match shape[..] {
        [_] => true,
        [points, dimensions] => points > 1 && dimensions > 1 && dtype != DType::String,
        _ => false,
    };
    (is_useful && !dtype.is_complex()).then(|| shape.iter().map(|&length| length as u32).collect())
}
