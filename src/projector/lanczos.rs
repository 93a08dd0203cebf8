//! The leading eigenvectors of a positive semi-definite matrix that is known only by its products: block Lanczos, with
//! full reorthogonalisation. A block as wide as the number sought also finds eigenvalues that are repeated.

use nalgebra::{DMatrix, SymmetricEigen};

/// An eigenpair counts once its residual is this share of its value.
const TOLERANCE: f64 = 1e-5;
/// Of the largest eigenvalue, the share that rounding hides.
const FLOOR: f64 = 1e-14;
const MAX_BASIS: usize = 400;

pub struct Eigenpairs {
    /// Largest first.
    pub values: Vec<f64>,
    pub vectors: Vec<Vec<f64>>,
    /// If not, many eigenvalues are nearly equal, and these vectors mix them.
    pub has_converged: bool,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], weight: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

fn combine(vectors: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; vectors[0].len()];
    vectors.iter().zip(weights).for_each(|(vector, &weight)| add_scaled(&mut sum, weight, vector));
    sum
}

/// Takes out of `vector` what lies along each vector of the basis, and says how much that was.
fn orthogonalise(vector: &mut [f64], basis: &[Vec<f64>]) -> Vec<f64> {
    let along = |unit: &Vec<f64>| {
        let length = dot(vector, unit);
        add_scaled(vector, -length, unit);
        length
    };
    basis.iter().map(along).collect()
}

/// Adds a unit vector in the candidate's direction, or in a random one if the candidate has nothing new.
fn extend(basis: &mut Vec<Vec<f64>>, mut candidate: Vec<f64>, random: &mut fastrand::Rng) {
    loop {
        let before = dot(&candidate, &candidate).sqrt();
        orthogonalise(&mut candidate, basis);
        let length = dot(&candidate, &candidate).sqrt();
        if length > 0.5 * before {
            return basis.push(candidate.iter().map(|value| value / length).collect());
        }
        // What is left after much has cancelled goes round again.
        if length <= 1e-12 * before {
            candidate.fill_with(|| random.f64() - 0.5);
        }
    }
}

/// `columns` is the upper triangle of the matrix within the basis, and `remainders` what the last block's products have
/// outside it.
fn estimate(basis: &[Vec<f64>], columns: &[Vec<f64>], remainders: &[Vec<f64>], count: usize) -> Eigenpairs {
    let size = basis.len();
    let eigen =
        SymmetricEigen::new(DMatrix::from_fn(size, size, |row, column| columns[row.max(column)][row.min(column)]));
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let floor = FLOOR * eigen.eigenvalues[order[0]].abs();
    let mut pairs = Eigenpairs { values: Vec::new(), vectors: Vec::new(), has_converged: true };
    for &index in &order[..count] {
        let (value, weights) = (eigen.eigenvalues[index], &eigen.eigenvectors.as_slice()[index * size..][..size]);
        let residual = combine(remainders, &weights[size - remainders.len()..]);
        pairs.has_converged &= dot(&residual, &residual).sqrt() <= TOLERANCE * value.abs() + floor;
        pairs.values.push(value);
        pairs.vectors.push(combine(basis, weights));
    }
    pairs
}

/// As many pairs as there are guesses, which may be zeros, and are no more than their length.
pub fn leading(times: impl Fn(&[Vec<f64>]) -> Vec<Vec<f64>>, guesses: Vec<Vec<f64>>) -> Eigenpairs {
    let (count, dimensions) = (guesses.len(), guesses[0].len());
    let most = if dimensions <= MAX_BASIS { dimensions } else { MAX_BASIS / count * count };
    let mut random = fastrand::Rng::with_seed(0);
    let (mut basis, mut columns) = (Vec::new(), Vec::new());
    let mut block = guesses;
    let mut next_check = 0;
    loop {
        let known = basis.len();
        block.into_iter().take(most - known).for_each(|vector| extend(&mut basis, vector, &mut random));
        block = times(&basis[known..]);
        columns.extend(block.iter_mut().map(|product| orthogonalise(product, &basis)));
        // The small eigenproblem's cost grows with the cube of its size.
        if basis.len() >= next_check.min(most) {
            let pairs = estimate(&basis, &columns, &block, count);
            if pairs.has_converged || basis.len() == most {
                return pairs;
            }
            next_check = basis.len() + basis.len() / 10;
        }
    }
}
