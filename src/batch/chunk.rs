//! Lossless compression of up to a thousand points.

use crate::base::simd::F64x2;
use prost::Message;

/// A reader fills many columns in turn. These stay in the cache and, not being a power of two, in different sets of it.
pub const CHUNK_POINTS: usize = 1000;

/// Marks for formats that say themselves which points are superseded.
pub const KEPT: u32 = u32::MAX - 1;
pub const SUPERSEDED: u32 = u32::MAX;

/// Step, wall time and value.
pub type Point = [f64; 3];

#[derive(Clone, PartialEq, Message)]
pub struct Chunk {
    /// How many of the file's restart markers come before these points; or `KEPT` or `SUPERSEDED`.
    #[prost(uint32, tag = "1")]
    pub mark: u32,
    /// Whether the steps never decrease.
    #[prost(bool, tag = "2")]
    pub rising: bool,
    #[prost(message, required, tag = "3")]
    pub steps: Packed,
    #[prost(message, required, tag = "4")]
    pub times: Packed,
    #[prost(message, required, tag = "5")]
    pub values: Packed,
}

impl Chunk {
    /// `points` is not empty.
    pub fn new(points: &[Point], mark: u32) -> Self {
        let mut rising = true;
        let mut previous = points[0][0];
        for point in points {
            rising &= point[0] >= previous;
            previous = point[0];
        }
        let [steps, times, values] = [0, 1, 2].map(|column| Packed::new(points, column));
        Self { mark, rising, steps, times, values }
    }

    pub fn count(&self) -> usize {
        self.steps.count as usize
    }

    pub fn first_step(&self) -> f64 {
        self.steps.get(0)
    }

    pub fn last_step(&self) -> f64 {
        self.steps.get(self.count() - 1)
    }

    pub fn points(&self) -> Vec<Point> {
        let [steps, times, values] = [&self.steps, &self.times, &self.values].map(Packed::to_vec);
        (0..self.count()).map(|i| [steps[i], times[i], values[i]]).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.steps.bytes.len() + self.times.bytes.len() + self.values.bytes.len()
    }
}

/// `base + stride * i`, in floating point. Regular steps and constant values take no bytes.
const LINEAR: u32 = 0;
/// Each number is exactly a float32.
const SINGLE: u32 = 1;
/// Bit patterns, as `base + stride * i` in integers plus a residue of `width` bytes. Wall times need three to five.
const RESIDUE: u32 = 2;

/// A column of doubles, bit for bit, in the smallest of three forms.
#[derive(Clone, PartialEq, Message)]
pub struct Packed {
    #[prost(uint32, tag = "1")]
    count: u32,
    #[prost(uint32, tag = "2")]
    form: u32,
    #[prost(uint32, tag = "3")]
    width: u32,
    #[prost(fixed64, tag = "4")]
    base: u64,
    #[prost(fixed64, tag = "5")]
    stride: u64,
    #[prost(bytes = "vec", tag = "6")]
    bytes: Vec<u8>,
}

#[inline(always)]
fn linear(base: f64, stride: f64, i: usize) -> f64 {
    // Adding zero would turn -0 into 0, and may change a NaN's bits.
    if stride == 0.0 { base } else { base + stride * f64::from(i as i32) }
}

impl Packed {
    pub fn of(numbers: &[f64]) -> Self {
        Self::new(numbers.as_chunks::<1>().0, 0)
    }

    fn new<const N: usize>(rows: &[[f64; N]], column: usize) -> Self {
        assert!(column < N);
        let count = rows.len() as u32;
        let Some(first) = rows.first().map(|row| row[column]) else { return Self::default() };
        let stride = rows.get(1).map(|row| row[column] - first).filter(|stride| stride.is_finite()).unwrap_or(0.0);
        let mut i = 0;
        while i < rows.len() && rows[i][column].to_bits() == linear(first, stride, i).to_bits() {
            i += 1;
        }
        if i == rows.len() {
            return Self { count, form: LINEAR, base: first.to_bits(), stride: stride.to_bits(), ..Self::default() };
        }
        Self::singles(rows, column).unwrap_or_else(|| Self::residues(rows, column))
    }

    #[inline(always)]
    fn singles<const N: usize>(rows: &[[f64; N]], column: usize) -> Option<Self> {
        let mut bytes = vec![0; rows.len() * 4];
        let slots = bytes.as_chunks_mut::<4>().0;
        for i in 0..rows.len().min(slots.len()) {
            let value = rows[i][column];
            if f64::from(value as f32).to_bits() != value.to_bits() {
                return None;
            }
            slots[i] = (value as f32).to_le_bytes();
        }
        Some(Self { count: rows.len() as u32, form: SINGLE, bytes, ..Self::default() })
    }

    #[inline(always)]
    fn residues<const N: usize>(rows: &[[f64; N]], column: usize) -> Self {
        let first = rows[0][column].to_bits();
        let last = rows[rows.len() - 1][column].to_bits();
        let stride = (last.wrapping_sub(first) as i64 / (rows.len() as i64 - 1).max(1)) as u64;
        let mut low = 0;
        let mut high = 0;
        let mut expected = first;
        for row in rows {
            let residue = row[column].to_bits().wrapping_sub(expected) as i64;
            low = residue.min(low);
            high = residue.max(high);
            expected = expected.wrapping_add(stride);
        }
        let width = (64 - (high.wrapping_sub(low) as u64).leading_zeros()).div_ceil(8);
        let base = first.wrapping_add(low as u64);
        // Each residue is written and read as a whole word, hence the padding.
        let mut bytes = vec![0; rows.len() * width as usize + 8];
        let mut at = 0;
        let mut expected = base;
        for row in rows {
            if let Some(word) = bytes[at..].first_chunk_mut() {
                *word = row[column].to_bits().wrapping_sub(expected).to_le_bytes();
            }
            at += width as usize;
            expected = expected.wrapping_add(stride);
        }
        Self { count: rows.len() as u32, form: RESIDUE, width, base, stride, bytes }
    }

    #[inline(always)]
    fn residue(&self, i: usize) -> f64 {
        let word = self.bytes[i * self.width as usize..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
        let mask = u64::MAX.checked_shr(64 - 8 * self.width).unwrap_or(0);
        f64::from_bits(self.base.wrapping_add(self.stride.wrapping_mul(i as u64)).wrapping_add(word & mask))
    }

    pub fn get(&self, i: usize) -> f64 {
        match self.form {
            LINEAR => linear(f64::from_bits(self.base), f64::from_bits(self.stride), i),
            SINGLE => f32::from_le_bytes(self.bytes.as_chunks().0[i]).into(),
            _ => self.residue(i),
        }
    }

    /// `out` is as long as this.
    pub fn unpack(&self, out: &mut [f64]) {
        if self.form == RESIDUE {
            for (i, number) in out.iter_mut().enumerate() {
                *number = self.residue(i);
            }
            return;
        }
        let base = f64::from_bits(self.base);
        let stride = f64::from_bits(self.stride);
        let (pairs, odd) = out.as_chunks_mut();
        if self.form == SINGLE {
            let singles = self.bytes.as_chunks().0;
            for i in 0..pairs.len().min(singles.len()) {
                F64x2::promote(&singles[i]).store(&mut pairs[i]);
            }
        } else if stride == 0.0 {
            pairs.as_flattened_mut().fill(base);
        } else {
            let mut index = F64x2::new([0.0, 1.0]);
            for pair in pairs {
                F64x2::splat(base).plus(F64x2::splat(stride).times(index)).store(pair);
                index = index.plus(F64x2::splat(2.0));
            }
        }
        if let [last] = odd {
            *last = self.get(self.count as usize - 1);
        }
    }

    pub fn to_vec(&self) -> Vec<f64> {
        let mut numbers = vec![0.0; self.count as usize];
        self.unpack(&mut numbers);
        numbers
    }
}
