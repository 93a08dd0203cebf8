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
    pub sum_of_squares: f64,
}

fn narrow(values: &[f64]) -> Vec<F32x4> {
    registers(&values.iter().map(|&value| value as f32).collect::<Vec<_>>()).collect()
}

/// Adds the sums of a batch to their totals, and clears them.
fn carry(sums: &mut Pair, totals: &mut [Vec<f64>; 2]) {
    for (sums, totals) in sums.iter_mut().zip(totals) {
        for (sum, totals) in sums.iter_mut().zip(totals.chunks_mut(4)) {
            let lanes = std::mem::replace(sum, F32x4::splat(0.0)).to_array();
            totals.iter_mut().zip(&lanes).for_each(|(total, &lane)| *total += f64::from(lane));
        }
    }
}

impl<'a> Centred<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        // Counted from near the mean, a large offset costs no digits, and a constant column has its exact mean.
        let mut centred = Self { matrix, mean: matrix.row(matrix.finite[0]).to_vec(), sum_of_squares: 0.0 };
        centred.centre_on(&matrix.finite[..matrix.finite.len().min(BATCH)]);
        centred.centre_on(&matrix.finite);
        centred
    }

    fn centre_on(&mut self, points: &[u32]) {
        let [sums, squares] = self.sum_over(points, |tile, sums| self.add_powers(tile, sums));
        let shift: Vec<f64> = sums.iter().map(|sum| sum / points.len() as f64).collect();
        self.sum_of_squares = (0..sums.len()).map(|i| squares[i] - sums[i] * shift[i]).sum();
        self.mean.iter_mut().zip(narrow(&shift)).for_each(|(mean, shift)| *mean = mean.plus(shift));
    }

    /// Each tile has a row from each quarter, so that memory is read in four long runs, which a processor fetches ahead.
    /// A place beyond the last point has the mean, which adds nothing to any sum.
    fn for_each_tile(&self, points: &[u32], visit: &mut dyn FnMut([usize; 4], Tile)) {
        let quarter = points.len().div_ceil(4);
        let row = |place: usize| points.get(place).map_or(&self.mean[..], |&point| self.matrix.row(point));
        for i in 0..quarter {
            let [a, b, c, d] = [i, i + quarter, i + 2 * quarter, i + 3 * quarter];
            visit([a, b, c, d], [row(a), row(b), row(c), row(d)]);
        }
    }

    /// Two sums for each column.
    fn sum_over(&self, points: &[u32], add: impl Fn(Tile, &mut Pair)) -> [Vec<f64>; 2] {
        let mut totals = [0, 1].map(|_| vec![0.0; self.matrix.dimensions]);
        let mut sums = [0, 1].map(|_| vec![F32x4::splat(0.0); self.mean.len()]);
        self.for_each_tile(points, &mut |[place, ..], tile| {
            add(tile, &mut sums);
            if place % (BATCH / 4) == 0 {
                carry(&mut sums, &mut totals);
            }
        });
        carry(&mut sums, &mut totals);
        totals
    }

    /// Adds each row to the first sum, and its squares to the second.
    fn add_powers(&self, [a, b, c, d]: Tile, [first, second]: &mut Pair) {
        let width = self.mean.len();
        let (a, b, c, d, first, second) =
            (&a[..width], &b[..width], &c[..width], &d[..width], &mut first[..width], &mut second[..width]);
        for i in 0..width {
            let mean = self.mean[i];
            let (a, b, c, d) = (a[i].minus(mean), b[i].minus(mean), c[i].minus(mean), d[i].minus(mean));
            first[i] = first[i].plus(a.plus(b).plus(c.plus(d)));
            second[i] = second[i].plus(a.times(a).plus(b.times(b)).plus(c.times(c).plus(d.times(d))));
        }
    }

    /// For each of the two directions, how far along it each row lies.
    fn scores(&self, [a, b, c, d]: Tile, [first, second]: &Pair) -> [[f32; 4]; 2] {
        let width = self.mean.len();
        let (a, b, c, d) = (&a[..width], &b[..width], &c[..width], &d[..width]);
        let (mean, first, second) = (&self.mean[..width], &first[..width], &second[..width]);
        let zeros = (F32x4::splat(0.0), F32x4::splat(0.0));
        let (mut of_a, mut of_b, mut of_c, mut of_d) = (zeros, zeros, zeros, zeros);
        for i in 0..width {
            of_a = step(of_a, a[i].minus(mean[i]), first[i], second[i]);
            of_b = step(of_b, b[i].minus(mean[i]), first[i], second[i]);
            of_c = step(of_c, c[i].minus(mean[i]), first[i], second[i]);
            of_d = step(of_d, d[i].minus(mean[i]), first[i], second[i]);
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
            self.sum_over(&self.matrix.finite, |tile, sums| self.add_weighted(tile, self.scores(tile, pair), sums))
        })
    }

    /// X times each direction: a value for every point, which is NaN for one that is not finite.
    pub fn project(&self, directions: &[Vec<f64>]) -> Vec<Vec<f32>> {
        in_pairs(directions, |pair| {
            let mut columns = [0, 1].map(|_| vec![f32::NAN; self.matrix.points()]);
            self.for_each_tile(&self.matrix.finite, &mut |places, tile| {
                let [first, second] = self.scores(tile, pair);
                for row in 0..4 {
                    let Some(&point) = self.matrix.finite.get(places[row]) else { continue };
                    (columns[0][point as usize], columns[1][point as usize]) = (first[row], second[row]);
                }
            });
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
