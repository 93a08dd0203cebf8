//! Sorting shared by the whole crate. Each instance of the standard sort adds kilobytes to the wasm file.

use std::cmp::Ordering;

/// The indices `0..len` in the order that `compare` gives. Equal items keep their order.
pub fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).collect();
    sort_indices(&mut indices, compare);
    indices
}

/// It is stable, and takes little time over items that are nearly in order.
pub fn sort_indices(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_by(|&a, &b| compare(a, b));
}

/// Sorts ascending, by IEEE total order.
pub fn sort_floats(values: &mut [f64]) {
    // With all but the sign of negative ones inverted, their bits have that order as integers, which compare faster.
    let keys: &mut [i64] = bytemuck::cast_slice_mut(values);
    let invert = |keys: &mut [i64]| keys.iter_mut().for_each(|key| *key ^= (*key >> 63) & i64::MAX);
    invert(keys);
    keys.sort_unstable();
    invert(keys);
}

/// The `q`-quantile of ascending, non-empty values, interpolated linearly as NumPy does by default.
pub fn quantile(sorted: &[f64], q: f64) -> f64 {
    let position = q * (sorted.len() - 1) as f64;
    let below = position as usize;
    match position - below as f64 {
        0.0 => sorted[below],
        share => sorted[below] * (1.0 - share) + sorted[below + 1] * share,
    }
}
