//! The passes over a matrix that PCA makes, with each column's mean taken off on the way.
//!
//! They work on four rows and two directions at once, which fills the registers. Sums over rows are made in float32
//! for a few rows, and from there on in float64.

use super::matrix::{Matrix, registers};
use crate::base::f32x4::F32x4;

/// How many rows are summed in float32.
const BATCH: usize = 256;

type Tile<'a> = [&'a [F32x4]; 4];
type Pair = [Vec<F32x4>; 2];

pub struct Centred<'a> {
    matrix: &'a Matrix,
    mean: Vec<F32x4>,
}

fn narrow(values: &[f64]) -> Vec<F32x4> {
    registers(&values.iter().map(|&value| value as f32).collect::<Vec<_>>()).collect()
}

/// Adds the sums of a batch to their totals, and clears them.
fn carry(sums: &mut [F32x4], totals: &mut [f64]) {
    for (sum, totals) in sums.iter_mut().zip(totals.chunks_mut(4)) {
        totals.iter_mut().zip(sum.to_array()).for_each(|(total, lane)| *total += f64::from(lane));
        *sum = F32x4::splat(0.0);
    }
}

impl<'a> Centred<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        // Counted from the first row, a large offset costs no digits, and a constant column has its exact mean.
        let mut centred = Self { matrix, mean: matrix.row(matrix.finite[0]).to_vec() };
        let sums = centred.column_sums(|value| value);
        let shift: Vec<f64> = sums.iter().map(|sum| sum / matrix.finite.len() as f64).collect();
        centred.mean.iter_mut().zip(narrow(&shift)).for_each(|(mean, shift)| *mean = mean.plus(shift));
        centred
    }

    /// The last is filled up with the mean, which adds nothing to any sum.
    #[inline(always)]
    fn tile(&self, points: &[u32]) -> Tile<'_> {
        let row = |i: usize| points.get(i).map_or(&self.mean[..], |&point| self.matrix.row(point));
        [row(0), row(1), row(2), row(3)]
    }

    fn column_sums(&self, term: impl Fn(F32x4) -> F32x4) -> Vec<f64> {
        let width = self.matrix.width();
        let mut totals = vec![0.0; self.matrix.dimensions];
        let mut sums = vec![F32x4::splat(0.0); width];
        for batch in self.matrix.finite.chunks(BATCH) {
            for points in batch.chunks(4) {
                let [a, b, c, d] = self.tile(points);
                let (a, b, c, d, mean) = (&a[..width], &b[..width], &c[..width], &d[..width], &self.mean[..width]);
                for (i, sum) in sums[..width].iter_mut().enumerate() {
                    let of = |row: &[F32x4]| term(row[i].minus(mean[i]));
                    *sum = sum.plus(of(a).plus(of(b)).plus(of(c).plus(of(d))));
                }
            }
            carry(&mut sums, &mut totals);
        }
        totals
    }

    pub fn sum_of_squares(&self) -> f64 {
        self.column_sums(|value| value.times(value)).iter().sum()
    }

    /// For each of the two directions, how far along it each row lies.
    fn scores(&self, [a, b, c, d]: Tile, [first, second]: &Pair) -> [[f32; 4]; 2] {
        let width = self.mean.len();
        let (a, b, c, d, first, second) =
            (&a[..width], &b[..width], &c[..width], &d[..width], &first[..width], &second[..width]);
        let zero = F32x4::splat(0.0);
        let [mut of_a, mut of_b, mut of_c, mut of_d] = [(zero, zero); 4];
        for i in 0..width {
            let (mean, first, second) = (self.mean[i], first[i], second[i]);
            of_a = step(of_a, a[i].minus(mean), first, second);
            of_b = step(of_b, b[i].minus(mean), first, second);
            of_c = step(of_c, c[i].minus(mean), first, second);
            of_d = step(of_d, d[i].minus(mean), first, second);
        }
        [
            [of_a.0.sum(), of_b.0.sum(), of_c.0.sum(), of_d.0.sum()],
            [of_a.1.sum(), of_b.1.sum(), of_c.1.sum(), of_d.1.sum()],
        ]
    }

    /// Adds each row to both sums, weighted by its scores.
    fn add_weighted(&self, [a, b, c, d]: Tile, [x, y]: [[f32; 4]; 2], [first, second]: &mut Pair) {
        let width = self.mean.len();
        let (a, b, c, d, first, second) =
            (&a[..width], &b[..width], &c[..width], &d[..width], &mut first[..width], &mut second[..width]);
        let weights = |row: usize| (F32x4::splat(x[row]), F32x4::splat(y[row]));
        let (of_a, of_b, of_c, of_d) = (weights(0), weights(1), weights(2), weights(3));
        for i in 0..width {
            let mean = self.mean[i];
            let mut sums = (first[i], second[i]);
            sums = step(sums, a[i].minus(mean), of_a.0, of_a.1);
            sums = step(sums, b[i].minus(mean), of_b.0, of_b.1);
            sums = step(sums, c[i].minus(mean), of_c.0, of_c.1);
            sums = step(sums, d[i].minus(mean), of_d.0, of_d.1);
            (first[i], second[i]) = sums;
        }
    }

    /// XᵀX times each direction.
    pub fn scatter_times(&self, directions: &[Vec<f64>]) -> Vec<Vec<f64>> {
        in_pairs(directions, |pair| {
            let mut totals = [0, 1].map(|_| vec![0.0; self.matrix.dimensions]);
            let mut sums = [0, 1].map(|_| vec![F32x4::splat(0.0); self.mean.len()]);
            for batch in self.matrix.finite.chunks(BATCH) {
                for points in batch.chunks(4) {
                    let tile = self.tile(points);
                    self.add_weighted(tile, self.scores(tile, pair), &mut sums);
                }
                sums.iter_mut().zip(&mut totals).for_each(|(sums, totals)| carry(sums, totals));
            }
            totals
        })
    }

    /// X times each direction: a value for every point, which is NaN for one that is not finite.
    pub fn project(&self, directions: &[Vec<f64>]) -> Vec<Vec<f32>> {
        in_pairs(directions, |pair| {
            let mut columns = [0, 1].map(|_| vec![f32::NAN; self.matrix.points()]);
            for points in self.matrix.finite.chunks(4) {
                for (column, scores) in columns.iter_mut().zip(self.scores(self.tile(points), pair)) {
                    points.iter().zip(scores).for_each(|(&point, score)| column[point as usize] = score);
                }
            }
            columns
        })
    }
}

#[inline(always)]
fn step(sums: (F32x4, F32x4), value: F32x4, first: F32x4, second: F32x4) -> (F32x4, F32x4) {
    (sums.0.plus(value.times(first)), sums.1.plus(value.times(second)))
}

/// One result for each direction. One that has no partner is paired with itself.
fn in_pairs<Each>(directions: &[Vec<f64>], pass: impl Fn(&Pair) -> [Each; 2]) -> Vec<Each> {
    let results = directions.chunks(2).flat_map(|pair| pass(&[narrow(&pair[0]), narrow(&pair[pair.len() - 1])]));
    results.take(directions.len()).collect()
}
