//! How unusually a line behaves around one step, by its own standards. `docs/questions.md` states the method.

use crate::base::order::{quantile, sort_floats};

/// A point's leap is its distance from the median of this many before it.
const BEFORE: usize = 5;
/// The usual leaps are those of this many points on each side of the moment.
const AROUND: usize = 100;
const FEWEST_USUAL: usize = 8;
/// High, so that a line which spikes every so often is not unusual when it does.
const USUAL_QUANTILE: f64 = 0.97;
/// No leap is usual for a constant line. It is measured against this share of its level instead.
const LEAST_SCALE: f64 = 1e-3;
const LEAST_SCORE: f64 = 3.0;
/// Also that of a NaN or an infinity.
const HIGHEST_SCORE: f64 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    pub step: f64,
    /// How many times its usual large leap.
    pub score: f64,
}

fn quantile_of(mut values: Vec<f64>, share: f64) -> f64 {
    values.retain(|value| value.is_finite());
    sort_floats(&mut values);
    if values.is_empty() { f64::NAN } else { quantile(&values, share) }
}

fn median(values: Vec<f64>) -> f64 {
    quantile_of(values, 0.5)
}

/// The usual distance between ascending steps near `step`. 0 if there are not two different ones.
pub fn spacing(steps: &[f64], step: f64) -> f64 {
    let at = steps.partition_point(|&other| other < step);
    let near = &steps[at.saturating_sub(AROUND)..steps.len().min(at + AROUND)];
    median(near.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect()).max(0.0)
}

/// The moment reaches two points to each side, of this line or of one with `other_spacing`, whichever is farther.
pub fn spike_near(steps: &[f64], values: &[f64], step: f64, other_spacing: f64) -> Option<Spike> {
    let reach = 2.0 * spacing(steps, step).max(other_spacing);
    let moment = steps.partition_point(|&at| at < step - reach)..steps.partition_point(|&at| at <= step + reach);
    let window = moment.start.saturating_sub(AROUND).max(1)..values.len().min(moment.end + AROUND);
    // A counter is not unusual when it counts.
    if values.get(window.clone())?.is_sorted() {
        return None;
    }
    let leap = |i: usize| values[i] - median(values[i.saturating_sub(BEFORE)..i].to_vec());
    // The points just after the moment are compared with its own.
    let others = window.clone().filter(|&i| i < moment.start || i >= moment.end + BEFORE);
    let leaps: Vec<f64> = others.map(leap).filter(|leap| leap.is_finite()).collect();
    if leaps.len() < FEWEST_USUAL {
        return None;
    }
    let trend = median(leaps.clone());
    let usual = quantile_of(leaps.iter().map(|leap| (leap - trend).abs()).collect(), USUAL_QUANTILE);
    let level = median(values[window.clone()].iter().map(|value| value.abs()).collect());
    let scale = usual.max(LEAST_SCALE * level);
    let was_finite = values[window.start..moment.start.max(window.start)].iter().all(|value| value.is_finite());

    let mut best: Option<Spike> = None;
    for i in moment.start.max(1)..moment.end {
        let score = match values[i].is_finite() {
            true => (leap(i) - trend).abs() / scale,
            false if was_finite => HIGHEST_SCORE,
            false => 0.0,
        };
        if score >= LEAST_SCORE && best.is_none_or(|best| score.min(HIGHEST_SCORE) > best.score) {
            best = Some(Spike { step: steps[i], score: score.min(HIGHEST_SCORE) });
        }
    }
    best
}
