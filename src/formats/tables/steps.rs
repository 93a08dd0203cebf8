//! Gives each row its step and its kind.
//!
//! A row's place depends only on the rows above it and on the plan that the table's head gave. So a read that goes on
//! from an earlier one agrees with a read of the whole.

use super::count::{Count, Latest, Scope};
use super::kinds::{Kind, Kinds, TRAINING};
use super::vocabulary::is_training;
use crate::base::text::decode_name;
use prost::{Enumeration, Message};

/// A part of a file keeps this many of its first rows, by which its guess at the rows above is checked.
const OPENING_ROWS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Method {
    /// Epochs are added up, and other kinds of rows are placed among those of training.
    Worked = 0,
    AsWritten = 1,
    /// The counter is the length of each row's episode.
    Summed = 2,
}

/// What the counter counts in rows that are not training's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Counter {
    Unknown = 0,
    Shared = 1,
    Own = 2,
}

/// What matters of a row, besides the word for its kind. Its numbers are finite.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Row {
    #[prost(double, optional, tag = "1")]
    pub counter: Option<f64>,
    #[prost(double, optional, tag = "2")]
    pub epoch: Option<f64>,
    /// How many of its metrics training rows have had, and how many they have not.
    #[prost(uint32, tag = "3")]
    pub familiar: u32,
    #[prost(uint32, tag = "4")]
    pub novel: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub step: f64,
    pub kind: Kind,
}

#[derive(Clone, PartialEq, Message)]
struct Opening {
    #[prost(message, repeated, tag = "1")]
    rows: Vec<Row>,
    #[prost(bytes = "vec", repeated, tag = "2")]
    words: Vec<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Steps {
    #[prost(enumeration = "Method", tag = "1")]
    pub method: i32,
    #[prost(message, required, tag = "2")]
    pub count: Count,
    #[prost(message, required, tag = "3")]
    pub kinds: Kinds,
    /// In rows whose word is not training's.
    #[prost(enumeration = "Counter", tag = "4")]
    pub labelled: i32,
    /// In rows that lack the epoch that training rows have.
    #[prost(enumeration = "Counter", tag = "5")]
    epochless: i32,
    /// The table has mmcv's columns, whose validation rows count their own batches.
    #[prost(bool, tag = "6")]
    pub is_mmcv: bool,
    /// The counter of the latest labelled row, while its meaning is unknown.
    #[prost(double, optional, tag = "7")]
    latest_labelled: Option<f64>,
    /// The epoch of a row with no counter, if one came since the latest training row.
    #[prost(double, optional, tag = "8")]
    ended_epoch: Option<f64>,
    /// How many metrics the first training row had, or the first with an epoch.
    #[prost(uint32, tag = "9")]
    width: u32,
    #[prost(double, tag = "10")]
    sum: f64,
    /// The step at which training began, for rows that come before its first.
    #[prost(double, tag = "11")]
    pub origin: f64,
    #[prost(message, optional, tag = "12")]
    opening: Option<Opening>,
    /// The table has mmengine's columns, whose validation rows may give an epoch that training rows do not.
    #[prost(bool, tag = "13")]
    pub is_mmengine: bool,
}

impl Steps {
    /// What the steps are, for users. `column` holds the counter.
    pub fn describe(&self, column: Option<&str>) -> String {
        match column {
            None => "row number".into(),
            Some(name) if self.method() == Method::Summed => format!("running sum of {name}"),
            Some(name) if self.count.is_within_epochs() => format!("{name}, counted across epochs"),
            Some(name) => name.into(),
        }
    }

    /// Whether a step depends on all the rows above, so that no part of the file can be read ahead.
    pub fn is_cumulative(&self) -> bool {
        self.method() == Method::Summed || self.count.is_within_epochs()
    }

    /// For a read that starts with the state of a place further up.
    pub fn start_guessing(&mut self) {
        self.opening = Some(Opening::default());
    }

    /// Whether the read that began as `assumed` and ended as `self` would have gone the same from `actual`: its first
    /// rows get the same places from both, and leave them equal.
    pub fn confirm_guess(&mut self, mut assumed: Self, mut actual: Self) -> bool {
        let Opening { rows, words } = self.opening.take().unwrap_or_default();
        rows.iter().zip(&words).all(|(row, word)| assumed.place(row, word) == actual.place(row, word))
            && assumed == actual
    }

    #[inline(always)]
    fn is_recording(&self) -> bool {
        self.opening.as_ref().is_some_and(|opening| opening.rows.len() < OPENING_ROWS)
    }

    #[inline(always)]
    fn lacks_epoch(&self, epoch: Option<f64>) -> bool {
        epoch.is_none() && self.count.latest.is_some_and(|latest| latest.epoch.is_some())
    }

    /// The short way, for a row with no word and no new metric. `None` if it has to go through `place`.
    #[inline(always)]
    pub fn follow(&mut self, counter: f64, epoch: Option<f64>) -> Option<f64> {
        if self.is_recording() {
            return None;
        }
        if self.lacks_epoch(epoch) {
            return (self.epochless == Counter::Shared as i32).then(|| self.count.step(counter));
        }
        Some(self.train(counter, epoch))
    }

    #[inline(always)]
    fn train(&mut self, counter: f64, epoch: Option<f64>) -> f64 {
        self.ended_epoch = None;
        if self.method == Method::Summed as i32 {
            self.sum += counter;
            return self.sum;
        }
        self.count.advance(counter, epoch.filter(|_| self.method == Method::Worked as i32))
    }

    /// `None` if nothing says where the row belongs.
    pub fn place(&mut self, row: &Row, word: &[u8]) -> Option<Place> {
        if self.is_recording()
            && let Some(opening) = &mut self.opening
        {
            opening.rows.push(*row);
            opening.words.push(word.into());
        }
        let kind = match self.kinds.find(word) {
            Some(kind) => kind,
            None => self.kinds.add(word, self.goes_on(row, word)),
        };
        let is_worked = self.method == Method::Worked as i32;
        let place = match row.counter {
            None if is_worked => self.place_uncounted(row, kind)?,
            None => return None,
            Some(counter) if is_worked && kind == TRAINING => self.place_unlabelled(row, counter, !word.is_empty()),
            Some(counter) if is_worked => Place { step: self.place_labelled(counter, row.epoch), kind },
            Some(counter) if kind == TRAINING || self.is_cumulative() => {
                Place { step: self.train(counter, None), kind }
            }
            Some(step) => Place { step, kind },
        };
        place.step.is_finite().then_some(place)
    }

    fn goes_on(&self, row: &Row, word: &[u8]) -> bool {
        let (Some(latest), Some(counter)) = (self.count.latest, row.counter) else { return true };
        let is_later = counter > latest.counter || (latest.epoch.is_some() && row.epoch > latest.epoch);
        is_later || (counter == latest.counter && is_training(&decode_name(word)))
    }

    fn beside_training(&mut self, word: &[u8], latest: Latest) -> Place {
        Place { step: self.count.step(latest.counter), kind: self.kinds.other(word) }
    }

    /// A row that has no word, or training's.
    #[inline(always)]
    fn place_unlabelled(&mut self, row: &Row, counter: f64, has_word: bool) -> Place {
        if self.count.latest.is_none_or(|latest| latest.epoch.is_none() && row.epoch.is_some()) {
            self.width = row.familiar + row.novel;
        }
        let Some(latest) = self.count.latest else {
            return Place { step: self.train(counter, row.epoch), kind: TRAINING };
        };
        if self.lacks_epoch(row.epoch) {
            return self.place_epochless(counter, latest);
        }
        let is_foreign = row.novel > 0 && row.familiar < self.width;
        if is_foreign && counter < latest.peak {
            // Some versions of mmcv label their validation rows "train".
            if ((has_word && self.is_mmcv) || self.is_mmengine) && row.epoch == latest.epoch {
                return self.beside_training(b"val", latest);
            }
            // Such as a final test at step 0, which does not show that the counter starts again.
            if self.count.scope() == Scope::Unknown && row.epoch > latest.epoch {
                return Place { step: counter, kind: TRAINING };
            }
        }
        Place { step: self.train(counter, row.epoch), kind: TRAINING }
    }

    /// mmengine's validation rows have no epoch, and put it in place of the step. Its epochs count from 1.
    fn place_epochless(&mut self, counter: f64, latest: Latest) -> Place {
        if self.epochless() == Counter::Unknown {
            if latest.epoch != Some(counter) || counter < 1.0 {
                self.set_epochless(Counter::Shared);
            } else if counter < latest.counter {
                self.set_epochless(Counter::Own);
            }
        }
        if self.epochless() == Counter::Own && counter <= latest.counter {
            return self.beside_training(b"val", latest);
        }
        Place { step: self.count.step(counter), kind: TRAINING }
    }

    fn place_labelled(&mut self, counter: f64, epoch: Option<f64>) -> f64 {
        if self.labelled() == Counter::Unknown
            && let Some(latest) = self.count.latest
        {
            // The head had no such row to judge by.
            let previous = self.latest_labelled.replace(counter);
            let reach = previous.unwrap_or(latest.counter).max(latest.counter) + self.count.stride;
            let is_astray = counter < latest.counter || counter > reach;
            let is_current = epoch.is_some() && epoch == latest.epoch;
            if is_astray && (self.is_mmcv || is_current || previous.is_some_and(|previous| counter < previous)) {
                self.set_labelled(Counter::Own);
                self.latest_labelled = None;
            }
        }
        if self.labelled() == Counter::Own || self.count.is_within_epochs() {
            return self.count.reached(epoch).unwrap_or(self.origin);
        }
        counter
    }

    /// The results of an epoch or of a validation, written without a step. They must follow the training they are of.
    fn place_uncounted(&mut self, row: &Row, kind: Kind) -> Option<Place> {
        let latest = self.count.latest?;
        let is_past = row.epoch.zip(latest.epoch).is_some_and(|(epoch, current)| epoch < current.floor());
        let is_another = self.ended_epoch.is_some() && self.ended_epoch != row.epoch;
        let is_summary = row.epoch.is_some() && row.novel > 0;
        if is_past || is_another || (kind == TRAINING && !is_summary) {
            return None;
        }
        self.ended_epoch = row.epoch;
        if kind == TRAINING {
            return Some(self.beside_training(b"epoch", latest));
        }
        Some(Place { step: self.count.step(latest.counter), kind })
    }
}
