//! The numbers of one histogram or curve, compressed without loss.
//!
//! PyTorch's and TensorFlow 1's histograms have hundreds of buckets. Each starts where the last ended, is a tenth wider,
//! and has a small count, so it fits in a byte or two: a varint of the count and of how far the edge is from its forecast.

use super::numbers::{self, Numbers};
use prost::Message;
use prost::encoding::{decode_varint, encode_varint};

/// An edge within this many float32 values of its forecast takes three bits.
const NEAR: u32 = 3;
/// In those bits: the edge follows, as a varint of its own.
const FAR: u32 = 7;

#[derive(Clone, PartialEq, Message)]
pub struct Packed {
    #[prost(uint32, tag = "1")]
    count: u32,
    /// Otherwise `bytes` are a column of [`Numbers`].
    #[prost(bool, tag = "2")]
    is_buckets: bool,
    #[prost(bytes = "vec", tag = "3")]
    bytes: Vec<u8>,
}

/// The latest two edges.
#[derive(Default)]
struct Edges(f64, f64);

impl Edges {
    /// The bits of the next float32 in their geometric series.
    #[inline(always)]
    fn forecast(&self) -> u32 {
        let next = (self.1 * self.1 / self.0) as f32;
        // The bits of a NaN differ between processors.
        if next.is_nan() { 0 } else { next.to_bits() }
    }

    #[inline(always)]
    fn advance(&mut self, edge: f64) {
        *self = Self(self.1, edge);
    }

    /// Nothing unless the edge is a float32 and the count a whole number.
    #[inline(always)]
    fn write(&mut self, edge: f64, count: f64, out: &mut Vec<u8>) -> Option<()> {
        let single = edge as f32;
        let whole = count as u32;
        if f64::from(single).to_bits() != edge.to_bits() || f64::from(whole).to_bits() != count.to_bits() {
            return None;
        }
        let miss = single.to_bits().wrapping_sub(self.forecast()).wrapping_add(NEAR).min(FAR);
        match u64::from(whole) << 3 | u64::from(miss) {
            short @ ..128 => out.push(short as u8),
            long => encode_varint(long, out),
        }
        if miss == FAR {
            encode_varint(single.to_bits().into(), out);
        }
        self.advance(edge);
        Some(())
    }

    /// An edge and a count. Nothing at the end.
    #[inline(always)]
    fn read(&mut self, bytes: &mut &[u8]) -> Option<(f64, f64)> {
        let word = decode_varint(bytes).ok()?;
        let bits = match word as u32 & 7 {
            FAR => decode_varint(bytes).ok()? as u32,
            miss => self.forecast().wrapping_add(miss).wrapping_sub(NEAR),
        };
        self.advance(f32::from_bits(bits).into());
        Some((self.1, ((word >> 3) as u32).into()))
    }
}

/// Nothing unless the numbers are rows of left edge, right edge and count, in buckets that adjoin.
fn pack_buckets(numbers: &[f64]) -> Option<Vec<u8>> {
    let (buckets @ [[first, ..], ..], []) = numbers.as_chunks::<3>() else { return None };
    let mut bytes = Vec::with_capacity(2 * buckets.len());
    let mut edges = Edges::default();
    edges.write(*first, 0.0, &mut bytes)?;
    for &[left, right, count] in buckets {
        if left.to_bits() != edges.1.to_bits() {
            return None;
        }
        edges.write(right, count, &mut bytes)?;
    }
    Some(bytes)
}

impl Packed {
    pub fn of(numbers: &[f64]) -> Self {
        let buckets = pack_buckets(numbers);
        let is_buckets = buckets.is_some();
        let mut bytes = buckets.unwrap_or_default();
        if !is_buckets {
            numbers::pack(numbers, &mut bytes);
        }
        bytes.shrink_to_fit();
        Self { count: numbers.len() as u32, is_buckets, bytes }
    }

    pub fn to_vec(&self) -> Vec<f64> {
        if !self.is_buckets {
            return Numbers::at_start_of(&self.bytes, self.count as usize).to_vec();
        }
        let mut numbers = vec![0.0; self.count as usize];
        let mut bytes = self.bytes.as_slice();
        let mut edges = Edges::default();
        edges.read(&mut bytes);
        for bucket in numbers.as_chunks_mut().0 {
            let left = edges.1;
            let Some((right, count)) = edges.read(&mut bytes) else { break };
            *bucket = [left, right, count];
        }
        numbers
    }
}
