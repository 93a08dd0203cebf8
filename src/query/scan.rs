//! Passes over whole columns, two numbers at a time and without branches that depend on them.

use super::extent::Extent;
use crate::base::simd::F64x2;

pub fn all_finite(values: &[f64]) -> bool {
    let (blocks, rest) = values.as_chunks::<8>();
    let mut broken = F64x2::splat(0.0);
    for block in blocks {
        let pair = |i: usize| F64x2::load(&block.as_chunks().0[i]).nan_unless_finite();
        broken = broken.or(pair(0).or(pair(1)).or(pair(2).or(pair(3))));
    }
    !broken.any_bit() && rest.iter().all(|value| value.is_finite())
}

/// Whether the numbers have the same bits.
pub fn same(a: &[f64], b: &[f64]) -> bool {
    if a.len() != b.len() || a.last().map(|last| last.to_bits()) != b.last().map(|last| last.to_bits()) {
        return false;
    }
    let (a, b) = (a.as_chunks().0, b.as_chunks().0);
    let mut differences = F64x2::splat(0.0);
    for i in 0..a.len().min(b.len()) {
        differences = differences.or(F64x2::load(&a[i]).xor(F64x2::load(&b[i])));
    }
    !differences.any_bit()
}

pub struct Extremes {
    /// The first of the least finite values, and of the greatest. Both are 0 if no value is finite.
    pub low: usize,
    pub high: usize,
    /// The first value that is not finite.
    pub broken: Option<usize>,
}

#[inline(always)]
pub fn extremes(values: &[f64]) -> Extremes {
    let zero = F64x2::splat(0.0);
    let (mut low, mut high) = (F64x2::splat(f64::INFINITY), F64x2::splat(f64::NEG_INFINITY));
    let (mut low_at, mut high_at, mut broken) = (zero, zero, zero);
    let mut take = |pair: F64x2, at: F64x2| {
        // Indices only grow, so the latest one to set a record is the greatest.
        low_at = low_at.greater(at.and(pair.is_below(low)));
        high_at = high_at.greater(at.and(high.is_below(pair)));
        low = low.lesser(pair);
        high = high.greater(pair);
        broken = broken.or(pair.nan_unless_finite());
    };
    let Some(last) = values.last_chunk() else { return extremes_with_gaps(values) };
    let mut at = F64x2::new([0.0, 1.0]);
    for pair in values.as_chunks().0 {
        take(F64x2::load(pair), at);
        at = at.plus(F64x2::splat(2.0));
    }
    // For an odd length. Seeing a value twice changes nothing.
    take(F64x2::load(last), F64x2::splat(f64::from(values.len() as i32)).minus(F64x2::new([2.0, 1.0])));
    if broken.any_bit() {
        return extremes_with_gaps(values);
    }
    let first = |[a, b]: [f64; 2], at: F64x2| {
        let [i, j] = at.to_array();
        let (i, j) = (i as i32 as usize, j as i32 as usize);
        std::hint::select_unpredictable((b < a) | (b == a) & (j < i), j, i)
    };
    Extremes { low: first(low.to_array(), low_at), high: first(zero.minus(high).to_array(), high_at), broken: None }
}

#[inline(never)]
fn extremes_with_gaps(values: &[f64]) -> Extremes {
    let mut found = Extremes { low: 0, high: 0, broken: None };
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for (i, &value) in values.iter().enumerate() {
        if !value.is_finite() {
            found.broken.get_or_insert(i);
            continue;
        }
        if value < low {
            low = value;
            found.low = i;
        }
        if value > high {
            high = value;
            found.high = i;
        }
    }
    found
}

/// The least and greatest value, passing over NaNs. They may be infinite.
pub fn bounds(values: &[f64]) -> Extent {
    let (mut low, mut high) = (F64x2::splat(f64::INFINITY), F64x2::splat(f64::NEG_INFINITY));
    let (pairs, rest) = values.as_chunks();
    for pair in pairs {
        let pair = F64x2::load(pair);
        low = low.lesser(pair);
        high = high.greater(pair);
    }
    let [a, b] = low.to_array();
    let [c, d] = high.to_array();
    let odd = rest.first().copied().unwrap_or(f64::NAN);
    Extent::new(a.min(b).min(odd), c.max(d).max(odd))
}
