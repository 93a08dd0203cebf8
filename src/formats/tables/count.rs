//! The running count of training steps, from a counter that may start again in each epoch.

use prost::{Enumeration, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Scope {
    /// No change of epoch has shown it yet. Until one does, both readings agree.
    Unknown = 0,
    Training = 1,
    Epoch = 2,
}

/// The latest training row.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Latest {
    #[prost(double, tag = "1")]
    pub counter: f64,
    #[prost(double, optional, tag = "2")]
    pub epoch: Option<f64>,
    /// The highest counter of its epoch.
    #[prost(double, tag = "3")]
    pub peak: f64,
}

#[derive(Clone, Copy, PartialEq, Message)]
struct Start {
    #[prost(double, tag = "1")]
    epoch: f64,
    #[prost(double, tag = "2")]
    steps_before: f64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Count {
    #[prost(enumeration = "Scope", tag = "1")]
    pub scope: i32,
    #[prost(message, optional, tag = "2")]
    pub latest: Option<Latest>,
    /// The table's first counter.
    #[prost(double, tag = "3")]
    first: f64,
    /// The counter's first rise, which stands for the logging interval. Zero until then.
    #[prost(double, tag = "4")]
    pub stride: f64,
    /// The steps before the current epoch, if the counter leaves them out.
    #[prost(double, tag = "5")]
    pub steps_before: f64,
    /// In rising order. An epoch that is redone after a resume gets the steps that it had.
    #[prost(message, repeated, tag = "6")]
    starts: Vec<Start>,
    /// Of the first epoch that ended, and the counter with which the next began.
    #[prost(double, tag = "7")]
    length: f64,
    #[prost(double, tag = "8")]
    restart: f64,
}

impl Count {
    #[inline(always)]
    pub fn is_within_epochs(&self) -> bool {
        self.scope == Scope::Epoch as i32
    }

    /// The count with which to read the rows again that this one has seen. A log that begins at a later epoch, as a
    /// resumed one does, is taken to lack epochs as long as its first.
    pub fn rewound(&self) -> Self {
        let Some(first) = self.starts.first() else { return Self::default() };
        let first_of_training = if self.restart == 0.0 { 0.0 } else { 1.0 };
        let lacking = if first.epoch >= 2.0 { first.epoch - first_of_training } else { 0.0 };
        Self { scope: Scope::Epoch.into(), steps_before: lacking * self.length, ..Self::default() }
    }

    /// The step of a counter in the current epoch.
    #[inline(always)]
    pub fn step(&self, counter: f64) -> f64 {
        if self.is_within_epochs() { self.steps_before + counter } else { counter }
    }

    /// Takes the next training row, and returns its step.
    #[inline(always)]
    pub fn advance(&mut self, counter: f64, epoch: Option<f64>) -> f64 {
        let has_epochs = epoch.is_some() && self.scope != Scope::Training as i32;
        let mut peak = counter;
        match self.latest {
            None => self.first = counter,
            Some(latest) if has_epochs && latest.epoch != epoch => self.change_epoch(latest, counter, epoch),
            Some(latest) => {
                if self.stride == 0.0 && counter > latest.counter {
                    self.stride = counter - latest.counter;
                }
                if has_epochs && latest.peak > counter {
                    peak = latest.peak;
                }
            }
        }
        self.latest = Some(Latest { counter, epoch, peak });
        self.step(counter)
    }

    #[inline(never)]
    fn change_epoch(&mut self, latest: Latest, counter: f64, epoch: Option<f64>) {
        let (Some(from), Some(to)) = (latest.epoch, epoch) else { return };
        if self.scope() == Scope::Unknown {
            // Rows that are logged every so many steps of the whole training begin each epoch at another counter.
            let start = self.first.max(self.stride);
            let starts_again = counter < latest.peak && (counter <= start || counter < start + self.stride);
            // A row at step 0 may come before training, in an epoch of its own.
            let runs_on = counter > latest.peak && latest.peak > 0.0;
            if from.fract() != 0.0 || to.fract() != 0.0 || (to > from && runs_on) {
                self.set_scope(Scope::Training);
            } else if to > from && starts_again {
                self.set_scope(Scope::Epoch);
            }
        }
        if !self.is_within_epochs() {
            return;
        }
        let length = self.epoch_length(latest.peak, counter);
        if self.starts.is_empty() {
            self.starts.push(Start { epoch: from, steps_before: self.steps_before });
        }
        if self.length == 0.0 && to > from {
            self.length = length;
            self.restart = counter;
        }
        self.steps_before = match self.find(to) {
            Ok(known) => self.starts[known].steps_before,
            Err(at) if at == self.starts.len() => {
                let steps_before = self.steps_before + (to - from) * length;
                self.starts.push(Start { epoch: to, steps_before });
                steps_before
            }
            Err(at) => self.starts[at].steps_before - (self.starts[at].epoch - to) * self.length,
        };
    }

    fn find(&self, epoch: f64) -> Result<usize, usize> {
        self.starts.binary_search_by(|start| start.epoch.total_cmp(&epoch))
    }

    /// As far as the log shows it, from an epoch's highest counter and the next one's first.
    fn epoch_length(&self, peak: f64, restart: f64) -> f64 {
        let is_regular = self.stride > 0.0 && (peak / self.stride).fract() == 0.0;
        if restart == 0.0 && is_regular {
            // 0, 10, 20, and then 0 again.
            peak + self.stride
        } else if restart == 0.0 || (restart > 1.0 && restart + 1.0 == self.stride) {
            // Counted from 0 too, up to the last batch: 0, 10, 14, or 9, 19, 29.
            peak + 1.0
        } else {
            peak
        }
    }

    /// The step that training had reached by the end of an epoch, or by now if it is the current one.
    pub fn reached(&self, epoch: Option<f64>) -> Option<f64> {
        let latest = self.latest?;
        let earlier = epoch.filter(|&epoch| latest.epoch.is_some_and(|current| epoch < current));
        let next = earlier.and_then(|epoch| self.starts.get(self.find(epoch).ok()? + 1));
        Some(next.map_or(self.step(latest.counter), |next| next.steps_before))
    }
}
