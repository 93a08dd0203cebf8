//! Exact nearest neighbours, in all of the dimensions.

use super::matrix::Matrix;
use crate::base::f32x4::F32x4;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// One minus the cosine. As in scikit-learn, a vector of zeros is at 1 from any other.
    Cosine,
    Euclidean,
}

#[inline(always)]
fn square(a: F32x4, b: F32x4, weight: F32x4) -> F32x4 {
    let apart = a.minus(b.times(weight));
    apart.times(apart)
}

/// Between `a` and `b` times `weight`. Taking the difference first keeps the digits of points that are close.
fn squared_distance(a: &[F32x4], b: &[F32x4], weight: f32) -> f32 {
    let weight = F32x4::splat(weight);
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sum = F32x4::splat(0.0);
    for (a, b) in a_fours.iter().zip(b_fours) {
        let first = square(a[0], b[0], weight).plus(square(a[1], b[1], weight));
        let second = square(a[2], b[2], weight).plus(square(a[3], b[3], weight));
        sum = sum.plus(first.plus(second));
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum = sum.plus(square(a, b, weight));
    }
    sum.sum()
}

fn distance(matrix: &Matrix, a: u32, b: u32, metric: Metric) -> f64 {
    let squared = |weight| f64::from(squared_distance(matrix.row(a), matrix.row(b), weight));
    let (of_a, of_b) = (matrix.lengths[a as usize], matrix.lengths[b as usize]);
    match metric {
        Metric::Euclidean => squared(1.0).sqrt() * matrix.scale,
        Metric::Cosine if of_b == 0.0 => 1.0,
        // Between unit vectors, the squared distance is twice the cosine distance.
        Metric::Cosine => squared(of_a / of_b) / (2.0 * f64::from(of_a).powi(2)),
    }
}

/// For each of `points`, the `count` points of `among` that are nearest, without itself, nearest first. Of equals, the
/// earlier comes first. A point that is not finite has none, and by cosine nor has a vector of zeros.
/// Several at once are faster, since memory is read once.
pub fn nearest(matrix: &Matrix, points: &[u32], metric: Metric, count: usize, among: &[u32]) -> Vec<Vec<(u32, f64)>> {
    let mut lists: Vec<Vec<(u32, f64)>> = vec![Vec::new(); points.len()];
    let can_have = |point: &u32| {
        let is_finite = matrix.finite.binary_search(point).is_ok();
        count > 0 && is_finite && (metric == Metric::Euclidean || matrix.lengths[*point as usize] > 0.0)
    };
    let mut askers: Vec<_> = points.iter().zip(&mut lists).filter(|(point, _)| can_have(point)).collect();
    for &other in among.iter().filter(|&&other| (other as usize) < matrix.points()) {
        for (point, found) in &mut askers {
            let apart = distance(matrix, **point, other, metric);
            if **point != other && (found.len() < count || apart < found[count - 1].1) {
                found.insert(found.partition_point(|&(_, nearer)| nearer <= apart), (other, apart));
                found.truncate(count);
            }
        }
    }
    lists
}
