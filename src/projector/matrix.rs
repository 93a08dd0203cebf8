//! An embedding's vectors, as float32.

use crate::base::error::{Error, Result};
use crate::base::f32x4::F32x4;
use crate::base::limits::{EMBEDDING_DIMENSIONS, EMBEDDING_POINTS, EMBEDDING_VALUES};

pub struct Matrix {
    pub dimensions: usize,
    /// Row after row, each filled up with zeros to whole registers.
    cells: Vec<F32x4>,
    /// What the cells were divided by, so that no square of one overflows or vanishes. It is a power of two.
    pub(super) scale: f64,
    /// The rows that have no NaN or infinity, in order. The others take part in nothing.
    pub finite: Vec<u32>,
    /// The Euclidean length of each row's cells.
    pub(super) lengths: Vec<f32>,
}

/// The last of them is filled up with zeros.
pub(super) fn registers(values: &[f32]) -> impl Iterator<Item = F32x4> {
    let (whole, rest) = values.as_chunks();
    let last = (!rest.is_empty()).then(|| std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0.0)));
    whole.iter().copied().chain(last).map(F32x4::new)
}

impl Matrix {
    /// Takes the rows one by one from `fill`, once their number is known to be within the limits.
    pub fn new(points: usize, dimensions: usize, mut fill: impl FnMut(&mut [f32]) -> Result<()>) -> Result<Self> {
        check_size(points, dimensions)?;
        let mut cells = Vec::with_capacity(points * dimensions.div_ceil(4));
        let mut finite = Vec::with_capacity(points);
        let mut row = vec![0.0; dimensions];
        // Without their signs, floats are in the order of their bits, and infinity and NaN come last.
        let mut largest = 0;
        for point in 0..points as u32 {
            fill(&mut row)?;
            let of_row = row.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0);
            if f32::from_bits(of_row).is_finite() {
                finite.push(point);
                largest = largest.max(of_row);
            } else {
                row.fill(0.0);
            }
            cells.extend(registers(&row));
        }
        if finite.is_empty() {
            return Err(Error::value("INVALID_EMBEDDING", "every point has a value that is NaN or infinite"));
        }
        let exponent = ((largest >> 23) as i32 - 127).clamp(-126, 126);
        let mut matrix = Self { dimensions, cells, scale: 2f64.powi(exponent), finite, lengths: Vec::new() };
        matrix.rescale();
        Ok(matrix)
    }

    fn rescale(&mut self) {
        let (factor, width) = (F32x4::splat(self.scale.recip() as f32), self.width());
        for row in self.cells.chunks_exact_mut(width) {
            let mut squares = F32x4::splat(0.0);
            for cell in row {
                *cell = cell.times(factor);
                squares = squares.plus(cell.times(*cell));
            }
            self.lengths.push(squares.sum().sqrt());
        }
    }

    pub fn points(&self) -> usize {
        self.lengths.len()
    }

    /// Registers in a row.
    pub(super) fn width(&self) -> usize {
        self.dimensions.div_ceil(4)
    }

    #[inline(always)]
    pub(super) fn row(&self, point: u32) -> &[F32x4] {
        let width = self.width();
        &self.cells[point as usize * width..][..width]
    }

    /// At most `most` of the finite rows, drawn without replacement, in order.
    pub fn sample(&self, most: usize, seed: u64) -> Vec<u32> {
        let mut points = self.finite.clone();
        let mut random = fastrand::Rng::with_seed(seed);
        // By `u32`, so that every platform draws the same.
        for last in (1..points.len()).rev() {
            points.swap(last, random.u32(..=last as u32) as usize);
        }
        points.truncate(most);
        points.sort_unstable();
        points
    }
}

pub(super) fn check_size(points: usize, dimensions: usize) -> Result<()> {
    if points == 0 || dimensions == 0 {
        return Err(Error::value("INVALID_EMBEDDING", "it has no values"));
    }
    let limit = if points > EMBEDDING_POINTS {
        "1,000,000 points"
    } else if dimensions > EMBEDDING_DIMENSIONS {
        "32,768 dimensions"
    } else if points.saturating_mul(dimensions.next_multiple_of(4)) > EMBEDDING_VALUES {
        "134 million values"
    } else {
        return Ok(());
    };
    Err(Error::value("LIMIT", format!("{points} points of {dimensions} dimensions are over the limit of {limit}")))
}
