//! Principal components of every point, as scikit-learn's `PCA` gives them: centred, not scaled, and with its signs.

use super::centred::Centred;
use super::lanczos::leading;
use super::matrix::Matrix;

pub const MAX_COMPONENTS: usize = 8;
/// Beside a component that is so much stronger, a weak one is lost in the rounding of a product.
const DWARFED: f64 = 1e-4;

pub struct Components {
    /// For each component, where every point lies on it. NaN for a point that is not finite.
    pub scores: Vec<Vec<f32>>,
    /// The share of the variance that each explains.
    pub shares: Vec<f64>,
    pub has_converged: bool,
}

/// The first `count`, or as many as there are dimensions.
pub fn components(matrix: &Matrix, count: usize) -> Components {
    let count = count.clamp(1, MAX_COMPONENTS).min(matrix.dimensions);
    let centred = Centred::new(matrix);
    let times = |directions: &[Vec<f64>]| centred.scatter_times(directions);
    let mut pairs = leading(times, vec![vec![0.0; matrix.dimensions]; count]);
    if pairs.values[count - 1] < DWARFED * pairs.values[0] {
        // These directions have next to nothing of each other, so their products keep their digits.
        pairs = leading(times, pairs.vectors);
    }
    for direction in &mut pairs.vectors {
        let largest = direction.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
        direction.iter_mut().for_each(|value| *value *= largest.signum());
    }
    let mut scores = centred.project(&pairs.vectors);
    let total = centred.sum_of_squares;
    let share = |value: &f64| if total > 0.0 { (value / total).clamp(0.0, 1.0) } else { 0.0 };
    scores.iter_mut().flatten().for_each(|score| *score = (f64::from(*score) * matrix.scale) as f32);
    Components { scores, shares: pairs.values.iter().map(share).collect(), has_converged: pairs.has_converged }
}
