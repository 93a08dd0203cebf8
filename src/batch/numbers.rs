//! A column of doubles, bit for bit, in the smallest of several forms.
//!
//! It starts with a byte for its form and one for the width of each number. All forms but `SINGLE` go on with a base and
//! a stride, of eight bytes each. Then come the numbers.

use crate::base::simd::F64x2;

/// `base + stride * i`, in floating point. Regular steps and constant values take no bytes.
const LINEAR: u8 = 0;
/// Each number is exactly a float32.
const SINGLE: u8 = 1;
/// Bit patterns, as `base + stride * i` in integers plus a residue. Wall times need three to five bytes.
const RESIDUE: u8 = 2;
/// As `RESIDUE`, of each number plus `BIAS`. Irregular steps need one to three bytes.
const WHOLE: u8 = 3;
/// The forms after `WHOLE` are as that one, of each number times the scale at that index: for tables with few decimals.
const SCALES: [f64; 9] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

/// From 2^52 to 2^53, whole numbers have consecutive bit patterns. This is halfway.
const BIAS: f64 = (3u64 << 51) as f64;

const HEADER: usize = 18;

/// The room that `pack` needs.
pub fn most_bytes(count: usize) -> usize {
    HEADER + 8 * count + 8
}

#[inline(always)]
fn linear(base: f64, stride: f64, i: usize) -> f64 {
    // Adding zero would turn -0 into 0, and may change a NaN's bits.
    if stride == 0.0 { base } else { base + stride * f64::from(i as i32) }
}

/// Appends the packed column to `out`.
pub fn pack(numbers: &[f64], out: &mut Vec<u8>) {
    let first = numbers.first().copied().unwrap_or(0.0);
    let stride = numbers.get(1).map(|second| second - first).filter(|stride| stride.is_finite()).unwrap_or(0.0);
    if is_linear(numbers, first, stride) {
        return write_header(LINEAR, 0, first.to_bits(), stride.to_bits(), out);
    }
    if let Some(decimals) = likely_decimals(numbers)
        && let Some(wholes) = to_wholes(numbers, SCALES[decimals])
    {
        let fit = Fit::of(&wholes);
        if fit.width < 4 || !write_singles(numbers, out) {
            fit.write(WHOLE + decimals as u8, &wholes, out);
        }
    } else if !write_singles(numbers, out) {
        Fit::of(numbers).write(RESIDUE, numbers, out);
    }
}

#[inline(always)]
fn from_whole(whole: f64, scale: f64) -> f64 {
    (whole - BIAS) / scale
}

/// Judged by a few of the numbers.
fn likely_decimals(numbers: &[f64]) -> Option<usize> {
    let mut decimals = 0;
    for &number in numbers.iter().step_by(numbers.len().div_ceil(8)) {
        while from_whole(number * SCALES[decimals] + BIAS, SCALES[decimals]) != number {
            decimals += 1;
            // With enough digits any number fits, and nothing is saved.
            if number.abs() * SCALES.get(decimals)? > 1e12 {
                return None;
            }
        }
    }
    Some(decimals)
}

/// Each number times `scale`, plus `BIAS`. Nothing if that loses a bit.
fn to_wholes(numbers: &[f64], scale: f64) -> Option<Vec<f64>> {
    let mut wholes = Vec::with_capacity(numbers.len() + 1);
    wholes.extend_from_slice(numbers);
    wholes.push(0.0);
    let (scale, bias) = (F64x2::splat(scale), F64x2::splat(BIAS));
    let mut faults = F64x2::splat(0.0);
    for pair in wholes.as_chunks_mut().0 {
        let exact = F64x2::load(pair);
        let whole = exact.times(scale).plus(bias);
        faults = faults.or(whole.minus(bias).over(scale).xor(exact)).or(exact.nan_unless_finite());
        whole.store(pair);
    }
    wholes.pop();
    (!faults.any_bit()).then_some(wholes)
}

fn is_linear(numbers: &[f64], base: f64, stride: f64) -> bool {
    let mut index = F64x2::new([0.0, 1.0]);
    for pair in numbers.as_chunks().0 {
        let mut expected = F64x2::splat(base);
        if stride != 0.0 {
            expected = expected.plus(F64x2::splat(stride).times(index));
        }
        if F64x2::load(pair).xor(expected).any_bit() {
            return false;
        }
        index = index.plus(F64x2::splat(2.0));
    }
    numbers.last().is_none_or(|last| last.to_bits() == linear(base, stride, numbers.len() - 1).to_bits())
}

fn write_header(form: u8, width: usize, base: u64, stride: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(&[form, width as u8]);
    out.extend_from_slice([base.to_le_bytes(), stride.to_le_bytes()].as_flattened());
}

/// Writes nothing, and returns false, unless every number is a float32.
fn write_singles(numbers: &[f64], out: &mut Vec<u8>) -> bool {
    let last = numbers[numbers.len() - 1];
    if f64::from(last as f32).to_bits() != last.to_bits() {
        return false;
    }
    let start = out.len();
    out.extend_from_slice(&[SINGLE, 4]);
    let pairs = numbers.as_chunks().0;
    out.resize(start + 2 + 8 * pairs.len(), 0);
    let slots = &mut out[start + 2..].as_chunks_mut().0[..pairs.len()];
    for i in 0..pairs.len() {
        let pair = F64x2::load(&pairs[i]);
        pair.demote(&mut slots[i]);
        if F64x2::promote(&slots[i]).xor(pair).any_bit() {
            out.truncate(start);
            return false;
        }
    }
    if numbers.len() % 2 == 1 {
        out.extend_from_slice(&(last as f32).to_le_bytes());
    }
    true
}

/// A line on or below the bit patterns of some numbers, and how many bytes their distances from it take.
struct Fit {
    base: u64,
    stride: u64,
    width: usize,
}

impl Fit {
    fn of(numbers: &[f64]) -> Self {
        let first = numbers[0].to_bits();
        let last = numbers[numbers.len() - 1].to_bits();
        let stride = (last.wrapping_sub(first) as i64 / (numbers.len() as i64 - 1).max(1)) as u64;
        let mut low = 0;
        let mut high = 0;
        let mut expected = first;
        for number in numbers {
            let residue = number.to_bits().wrapping_sub(expected) as i64;
            low = residue.min(low);
            high = residue.max(high);
            expected = expected.wrapping_add(stride);
        }
        let width = (64 - (high.wrapping_sub(low) as u64).leading_zeros()).div_ceil(8) as usize;
        Self { base: first.wrapping_add(low as u64), stride, width }
    }

    fn write(&self, form: u8, numbers: &[f64], out: &mut Vec<u8>) {
        let &Self { base, stride, width } = self;
        write_header(form, width, base, stride, out);
        let start = out.len();
        let end = start + numbers.len() * width;
        // Each residue is written as a whole word.
        out.resize(end + 8, 0);
        let mut rest = &mut out[start..];
        let mut expected = base;
        for number in numbers {
            let Some(word) = rest.first_chunk_mut() else { break };
            *word = number.to_bits().wrapping_sub(expected).to_le_bytes();
            rest = &mut rest[width.min(8)..];
            expected = expected.wrapping_add(stride);
        }
        out.truncate(end);
    }
}

/// A packed column, ready to be read.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    count: usize,
    form: u8,
    width: usize,
    base: u64,
    stride: u64,
    /// From its first number on. Other columns may follow.
    bytes: &'a [u8],
}

impl<'a> Numbers<'a> {
    /// `bytes` start with what `pack` made of `count` numbers.
    pub fn at_start_of(bytes: &'a [u8], count: usize) -> Self {
        let (form, width, bytes) = (bytes[0], bytes[1].into(), &bytes[2..]);
        if form == SINGLE {
            return Self { count, form, width, base: 0, stride: 0, bytes };
        }
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Self { count, form, width, base: word(0), stride: word(1), bytes: &bytes[16..] }
    }

    /// The equally long column that was packed after this one.
    pub fn following(self) -> Self {
        Self::at_start_of(&self.bytes[self.count * self.width..], self.count)
    }

    fn scale(self) -> f64 {
        SCALES[usize::from(self.form.saturating_sub(WHOLE))]
    }

    pub fn get(self, i: usize) -> f64 {
        if self.form == LINEAR {
            return linear(f64::from_bits(self.base), f64::from_bits(self.stride), i);
        }
        let own = &self.bytes[i * self.width..][..self.width];
        let word = own.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        if self.form == SINGLE {
            return f32::from_bits(word as u32).into();
        }
        let number = f64::from_bits(self.base.wrapping_add(self.stride.wrapping_mul(i as u64)).wrapping_add(word));
        if self.form == RESIDUE { number } else { from_whole(number, self.scale()) }
    }

    /// `out` is as long as this.
    pub fn unpack(self, out: &mut [f64]) {
        let pairs = out.as_chunks_mut().0;
        let done = match self.form {
            LINEAR => self.unpack_line(pairs),
            SINGLE => self.unpack_singles(pairs),
            _ => self.unpack_residues(pairs),
        };
        for (i, number) in out.iter_mut().enumerate().skip(2 * done) {
            *number = self.get(i);
        }
    }

    /// This and the next two return how many pairs they have filled.
    fn unpack_line(self, pairs: &mut [[f64; 2]]) -> usize {
        let base = f64::from_bits(self.base);
        let stride = f64::from_bits(self.stride);
        if stride == 0.0 {
            pairs.as_flattened_mut().fill(base);
        } else {
            let mut index = F64x2::new([0.0, 1.0]);
            for pair in pairs.iter_mut() {
                F64x2::splat(base).plus(F64x2::splat(stride).times(index)).store(pair);
                index = index.plus(F64x2::splat(2.0));
            }
        }
        pairs.len()
    }

    fn unpack_singles(self, pairs: &mut [[f64; 2]]) -> usize {
        let singles = &self.bytes.as_chunks().0[..pairs.len()];
        for i in 0..pairs.len() {
            F64x2::promote(&singles[i]).store(&mut pairs[i]);
        }
        pairs.len()
    }

    fn unpack_residues(self, pairs: &mut [[f64; 2]]) -> usize {
        let Self { form, width, base, stride, .. } = self;
        let mut order = [u8::MAX; 16];
        for byte in 0..width {
            order[byte] = byte as u8;
            order[8 + byte] = (width + byte) as u8;
        }
        let order = F64x2::from_bytes(&order);
        let mut line = F64x2::new([f64::from_bits(base), f64::from_bits(base.wrapping_add(stride))]);
        let two_strides = F64x2::splat(f64::from_bits(stride.wrapping_mul(2)));
        let scale = F64x2::splat(self.scale());
        let mut rest = self.bytes;
        let mut done = 0;
        while done < pairs.len()
            && let Some(block) = rest.first_chunk()
        {
            let mut pair = F64x2::from_bytes(block).pick_bytes(order).plus_bits(line);
            if form >= WHOLE {
                pair = pair.minus(F64x2::splat(BIAS));
            }
            if form > WHOLE {
                pair = pair.over(scale);
            }
            pair.store(&mut pairs[done]);
            line = line.plus_bits(two_strides);
            rest = &rest[(2 * width).min(16)..];
            done += 1;
        }
        done
    }

    pub fn to_vec(self) -> Vec<f64> {
        let mut numbers = vec![0.0; self.count];
        self.unpack(&mut numbers);
        numbers
    }
}
