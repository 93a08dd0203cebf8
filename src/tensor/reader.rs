//! Reads a tensor of any real dtype as float64, a cache-sized chunk at a time.

use super::{DType, TensorView};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::simd::F64x2;
use half::{bf16, f16};
use std::ops::Range;

pub struct Reader<'a> {
    tensor: TensorView<'a>,
    raw: Vec<u8>,
    /// The values whose bytes are in `raw`.
    held: Range<usize>,
    wide: Vec<f64>,
}

impl<'a> Reader<'a> {
    /// The most values that one call reads.
    pub const CHUNK: usize = 2048;
    /// Each fetch may cross from JavaScript, so a pass over whole chunks fetches this many values at once.
    const FETCH: usize = 16 * Self::CHUNK;

    /// Consecutive ranges of at most [`Self::CHUNK`] that cover `0..size`.
    pub fn chunks(size: usize) -> impl Iterator<Item = Range<usize>> {
        (0..size.div_ceil(Self::CHUNK)).map(move |i| i * Self::CHUNK..size.min((i + 1) * Self::CHUNK))
    }

    /// Fails for strings and complex numbers, naming the tensor `name`.
    pub fn new(name: &str, tensor: TensorView<'a>) -> Result<Self> {
        let dtype = tensor.dtype();
        if dtype == DType::String || dtype.is_complex() {
            let message = format!("{name} has dtype {}; expected real numbers or booleans", dtype.name());
            return Err(Error::new(ErrorKind::Type, "UNSUPPORTED_DTYPE", message));
        }
        let raw = vec![0; tensor.size().min(Self::FETCH) * dtype.width()];
        Ok(Self { tensor, raw, held: 0..0, wide: vec![0.0; tensor.size().min(Self::CHUNK)] })
    }

    /// Exact, except that 64-bit integers beyond 2^53 are rounded.
    pub fn read(&mut self, range: Range<usize>) -> &[f64] {
        let dtype = self.tensor.dtype();
        if range.start < self.held.start || range.end > self.held.end {
            let ahead = if range.len() == Self::CHUNK { Self::FETCH } else { range.len() };
            self.held = range.start..self.tensor.size().min(range.start + ahead);
            self.tensor.read(range.start, &mut self.raw[..self.held.len() * dtype.width()]);
        }
        let raw = &self.raw[(range.start - self.held.start) * dtype.width()..][..range.len() * dtype.width()];
        let wide = &mut self.wide[..range.len()];
        dtype.widen(raw, wide);
        wide
    }

    pub fn value(&mut self, position: usize) -> f64 {
        self.read(position..position + 1)[0]
    }

    /// Lends `visit` all of the values, in order.
    pub fn for_each_chunk(mut self, visit: &mut dyn FnMut(&[f64])) {
        for range in Self::chunks(self.tensor.size()) {
            visit(self.read(range));
        }
    }
}

impl DType {
    /// Converts the little-endian values in `raw`. A complex value gives two numbers, and a string none.
    pub(crate) fn widen(self, raw: &[u8], out: &mut [f64]) {
        match self {
            Self::Bool => convert(raw, out, |[byte]| u8::from(byte != 0).into()),
            Self::Int8 => convert(raw, out, |bytes| i8::from_le_bytes(bytes).into()),
            Self::Int16 => convert(raw, out, |bytes| i16::from_le_bytes(bytes).into()),
            Self::Int32 => convert(raw, out, |bytes| i32::from_le_bytes(bytes).into()),
            Self::Int64 => convert(raw, out, |bytes| i64::from_le_bytes(bytes) as f64),
            Self::Uint8 => convert(raw, out, |[byte]| byte.into()),
            Self::Uint16 => convert(raw, out, |bytes| u16::from_le_bytes(bytes).into()),
            Self::Uint32 => convert(raw, out, |bytes| u32::from_le_bytes(bytes).into()),
            Self::Uint64 => convert(raw, out, |bytes| u64::from_le_bytes(bytes) as f64),
            Self::Float16 => convert(raw, out, |bytes| f16::from_le_bytes(bytes).to_f64_const()),
            Self::Bfloat16 => convert(raw, out, |bytes| bf16::from_le_bytes(bytes).to_f32_const().into()),
            Self::Float32 | Self::Complex64 => widen_float32(raw, out),
            Self::Float64 | Self::Complex128 => bytemuck::cast_slice_mut(out)[..raw.len()].copy_from_slice(raw),
            Self::String => {}
        }
    }
}

#[inline(always)]
fn convert<const WIDTH: usize>(raw: &[u8], out: &mut [f64], value: impl Fn([u8; WIDTH]) -> f64) {
    for (out, bytes) in out.iter_mut().zip(raw.as_chunks().0) {
        *out = value(*bytes);
    }
}

fn widen_float32(raw: &[u8], out: &mut [f64]) {
    let (blocks, rest) = raw.as_chunks::<32>();
    let (head, tail) = out.split_at_mut(blocks.len() * 8);
    for (out, block) in head.as_chunks_mut::<8>().0.iter_mut().zip(blocks) {
        let out = out.as_chunks_mut().0;
        let pairs = block.as_chunks().0;
        F64x2::promote(&pairs[0]).store(&mut out[0]);
        F64x2::promote(&pairs[1]).store(&mut out[1]);
        F64x2::promote(&pairs[2]).store(&mut out[2]);
        F64x2::promote(&pairs[3]).store(&mut out[3]);
    }
    convert(rest, tail, |bytes| f32::from_le_bytes(bytes).into());
}
