//! Judges whether validation rows give the training step, or count something of their own.

use super::steps::Counter;

/// Validation rows with no training row between them.
struct Round {
    /// The counter of the training row before it.
    training: f64,
    first: f64,
    last: f64,
    /// Training went on afterwards.
    is_over: bool,
}

#[derive(Default)]
pub struct Rounds {
    rounds: Vec<Round>,
    training: Option<f64>,
    /// The largest rise from one training row to the next.
    stride: f64,
}

impl Rounds {
    pub fn add_training(&mut self, counter: f64) {
        if let Some(before) = self.training.replace(counter) {
            self.stride = self.stride.max(counter - before);
        }
        if let Some(round) = self.rounds.last_mut() {
            round.is_over = true;
        }
    }

    pub fn add_validation(&mut self, counter: f64) {
        let Some(training) = self.training else { return };
        match self.rounds.last_mut() {
            Some(round) if !round.is_over => round.last = counter,
            _ => self.rounds.push(Round { training, first: counter, last: counter, is_over: false }),
        }
    }

    pub fn verdict(&self) -> Counter {
        let Some(round) = self.rounds.first() else { return Counter::Unknown };
        let pairs = self.rounds.windows(2).filter(|pair| pair[1].training > pair[0].training);
        let votes: Vec<bool> = pairs.map(|pair| loses_track(&pair[0], &pair[1])).collect();
        let is_own = match votes.len() {
            0 => self.is_astray(round),
            count => 2 * votes.iter().filter(|&&vote| vote).count() > count,
        };
        if is_own { Counter::Own } else { Counter::Shared }
    }

    /// Several steps at the very end are rather a second table under the first.
    fn is_astray(&self, round: &Round) -> bool {
        let is_ahead = self.stride > 0.0 && round.first > round.training + self.stride;
        (round.is_over || round.first == round.last) && (round.last < round.training || is_ahead)
    }
}

/// Results may be written late, but not later than the next round of validation.
fn loses_track(before: &Round, round: &Round) -> bool {
    let interval = round.training - before.training;
    round.first <= before.first || round.first < before.training || round.first > round.training + interval
}
