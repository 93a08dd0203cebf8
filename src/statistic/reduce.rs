//! Vectorised reductions over a chunk of paired values.

use crate::base::simd::F64x2;

/// A sum over pairs, except for `LargestDifference`.
#[derive(Clone, Copy)]
pub enum Reduction {
    Difference,
    AbsoluteDifference,
    SquaredDifference,
    LargestDifference,
    Product,
    SquaredX,
    SquaredY,
}

impl Reduction {
    /// Takes in a chunk. Each is summed on its own before it joins `total`, which keeps rounding error low.
    pub fn extend(self, total: f64, xs: &[f64], ys: &[f64]) -> f64 {
        match self {
            Self::Difference => fold(total, xs, ys, F64x2::minus, F64x2::plus),
            Self::AbsoluteDifference => fold(total, xs, ys, |x, y| x.minus(y).abs(), F64x2::plus),
            Self::SquaredDifference => fold(total, xs, ys, |x, y| x.minus(y).times(x.minus(y)), F64x2::plus),
            Self::LargestDifference => fold(total, xs, ys, |x, y| x.minus(y).abs(), F64x2::max),
            Self::Product => dot(total, xs, ys),
            Self::SquaredX => dot(total, xs, xs),
            Self::SquaredY => dot(total, ys, ys),
        }
    }
}

#[inline(never)]
fn dot(total: f64, xs: &[f64], ys: &[f64]) -> f64 {
    fold(total, xs, ys, F64x2::times, F64x2::plus)
}

/// `term(0, 0)` must be neutral for `join`, since zeros fill the unused lane of the last few pairs.
#[inline(always)]
fn fold(
    total: f64,
    xs: &[f64],
    ys: &[f64],
    term: impl Fn(F64x2, F64x2) -> F64x2,
    join: impl Fn(F64x2, F64x2) -> F64x2,
) -> f64 {
    let single = |value| F64x2::new([value, 0.0]);
    let (x_blocks, x_rest) = xs.as_chunks::<8>();
    let (y_blocks, y_rest) = ys.as_chunks::<8>();
    // Four accumulators, so that no addition waits for the one before it.
    let [mut a, mut b, mut c, mut d] = [single(0.0); 4];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        let x = x.as_chunks().0;
        let y = y.as_chunks().0;
        a = join(a, term(F64x2::load(&x[0]), F64x2::load(&y[0])));
        b = join(b, term(F64x2::load(&x[1]), F64x2::load(&y[1])));
        c = join(c, term(F64x2::load(&x[2]), F64x2::load(&y[2])));
        d = join(d, term(F64x2::load(&x[3]), F64x2::load(&y[3])));
    }
    for (&x, &y) in x_rest.iter().zip(y_rest) {
        a = join(a, term(single(x), single(y)));
    }
    let [low, high] = join(join(a, b), join(c, d)).to_array();
    join(single(total), join(single(low), single(high))).to_array()[0]
}
