//! Which hyperparameters explain the order of runs: forward selection by least squares, on the ranks of their results.

use crate::base::order::sorted_indices;
use serde::{Deserialize, Serialize};

/// With fewer runs, any ranking is mostly chance.
const FEWEST_RUNS: usize = 10;
/// A factor is added only while this many degrees of freedom are left.
const FEWEST_SPARE: usize = 5;
/// A number with more values than this is fitted as a parabola in its ranks.
const MOST_LEVELS_OF_A_NUMBER: usize = 4;
const MOST_LEVELS: usize = 20;
const MOST_RANKED: usize = 12;
const SHUFFLES: usize = 999;

/// One hyperparameter.
#[derive(Clone, Debug, Deserialize)]
pub struct Factor {
    /// For each run. Text comes as codes, and NaN stands for no value.
    pub values: Vec<f64>,
    pub ordered: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranked {
    pub factor: u32,
    /// Of the variance of the ranks, beyond what those before it explain.
    pub share: f64,
    /// How often any remaining factor does as well when what is left to explain is shuffled.
    pub chance: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Importance {
    pub enough: bool,
    pub ranking: Vec<Ranked>,
}

type Column = Vec<f64>;

/// Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Column {
    let order = sorted_indices(values.len(), &|a, b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut start = 0;
    for equals in order.chunk_by(|&a, &b| values[a].total_cmp(&values[b]).is_eq()) {
        for &i in equals {
            ranks[i] = start as f64 + (equals.len() - 1) as f64 / 2.0;
        }
        start += equals.len();
    }
    ranks
}

fn columns_of(factor: &Factor) -> Vec<Column> {
    let ranks = ranks(&factor.values);
    let mut levels = ranks.clone();
    crate::base::order::sort_floats(&mut levels);
    levels.dedup();
    let where_is = |test: &dyn Fn(usize) -> bool| (0..ranks.len()).map(|i| f64::from(u8::from(test(i)))).collect();
    if factor.ordered && levels.len() > MOST_LEVELS_OF_A_NUMBER {
        let squares = ranks.iter().map(|rank| rank * rank).collect();
        return vec![where_is(&|i| factor.values[i].is_nan()), ranks.clone(), squares];
    }
    // A name that nearly every run has to itself would explain anything.
    if levels.len() > MOST_LEVELS.min(ranks.len() / 2) {
        return Vec::new();
    }
    levels.iter().map(|&level| where_is(&|i| ranks[i] == level)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn take_out(column: &mut [f64], basis: &[Column]) {
    for unit in basis {
        let along = dot(column, unit);
        column.iter_mut().zip(unit).for_each(|(value, unit)| *value -= along * unit);
    }
}

/// An orthonormal basis of what `columns` add to `known`.
fn beyond(columns: &[Column], known: &[Column]) -> Vec<Column> {
    let mut basis: Vec<Column> = Vec::new();
    for column in columns {
        let mut rest = column.clone();
        take_out(&mut rest, known);
        take_out(&mut rest, &basis);
        let length = dot(&rest, &rest).sqrt();
        if length > 1e-8 * dot(column, column).sqrt() {
            basis.push(rest.iter().map(|value| value / length).collect());
        }
    }
    basis
}

fn explained(residual: &[f64], basis: &[Column]) -> f64 {
    basis.iter().map(|unit| dot(residual, unit).powi(2)).sum()
}

/// What a basis explains, less what as many columns of noise would.
fn merit(residual: &[f64], basis: &[Column], spare: usize) -> f64 {
    let explained = explained(residual, basis);
    explained - basis.len() as f64 * (dot(residual, residual) - explained) / (spare - basis.len()) as f64
}

/// `results` are finite, and each factor has a value for each of them.
pub fn importance(results: &[f64], factors: &[Factor]) -> Importance {
    let runs = results.len();
    let mut found = Importance { enough: runs >= FEWEST_RUNS, ranking: Vec::new() };
    if !found.enough {
        return found;
    }
    let mut known = beyond(&[vec![1.0; runs]], &[]);
    let mut residual = ranks(results);
    take_out(&mut residual, &known);
    let total = dot(&residual, &residual);
    let mut candidates: Vec<(u32, Vec<Column>)> = (0..).zip(factors.iter().map(columns_of)).collect();
    let mut random = fastrand::Rng::with_seed(0);

    while found.ranking.len() < MOST_RANKED && dot(&residual, &residual) > 1e-9 * total.max(1.0) {
        let spare = runs - known.len();
        candidates.iter_mut().for_each(|(_, basis)| *basis = beyond(basis, &known));
        candidates.retain(|(_, basis)| !basis.is_empty() && basis.len() + FEWEST_SPARE <= spare);
        let best_for = |residual: &[f64]| {
            let merits = candidates.iter().map(|(_, basis)| merit(residual, basis, spare)).enumerate();
            merits.reduce(|best, other| if other.1 > best.1 { other } else { best })
        };
        let Some((best, to_beat)) = best_for(&residual) else { break };
        // Once one may be chance, so may all that follow.
        let mut chance = found.ranking.last().map_or(0.0, |last| last.chance);
        if chance < 0.5 {
            let mut shuffled = residual.clone();
            let as_good = (0..SHUFFLES).filter(|_| {
                random.shuffle(&mut shuffled);
                let mut rest = shuffled.clone();
                take_out(&mut rest, &known);
                // What was taken out would otherwise make every shuffle look worse.
                let lost = dot(&residual, &residual) / dot(&rest, &rest);
                best_for(&rest).is_some_and(|(_, merit)| merit * lost >= to_beat)
            });
            chance = chance.max((as_good.count() + 1) as f64 / (SHUFFLES + 1) as f64);
        }
        let (factor, basis) = candidates.remove(best);
        found.ranking.push(Ranked { factor, share: explained(&residual, &basis) / total, chance });
        take_out(&mut residual, &basis);
        known.extend(basis);
    }
    found
}
