//! The steps of a run that was resumed.
//!
//! A client that is online asks the server where to go on. Offline it cannot, and counts from 0 again. Such steps are
//! moved to where they would have been, so that they do not pass for a training that started over.

use prost::Message;

/// It is what a later read of the file starts from, and so does the run's next file.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Steps {
    /// After the latest row so far.
    #[prost(double, tag = "1")]
    next: f64,
    #[prost(double, tag = "2")]
    latest_time: f64,
    /// Of system metrics, which have no steps of their own.
    #[prost(double, tag = "3")]
    samples: f64,
    /// The rest is about one file. This is settled by its first row.
    #[prost(double, optional, tag = "4")]
    shift: Option<f64>,
    #[prost(bool, tag = "5")]
    follows_on: bool,
    /// The script gives the steps, and the client does not count them.
    #[prost(bool, tag = "6")]
    pub are_given: bool,
}

impl Steps {
    pub fn for_next_file(self) -> Self {
        Self { shift: None, follows_on: false, are_given: false, ..self }
    }

    /// The ranks of one job may share a run, but they start before each other's ends.
    pub fn note_start(&mut self, time: f64, may_resume: bool) {
        self.follows_on = may_resume && time >= self.latest_time;
    }

    pub fn is_shifted(&self) -> bool {
        self.shift.is_some_and(|shift| shift > 0.0)
    }

    /// A row with no step follows the one before.
    pub fn place(&mut self, logged: Option<f64>, time: f64) -> f64 {
        let counts_again = self.follows_on && !self.are_given && logged == Some(0.0);
        let shift = *self.shift.get_or_insert(if counts_again { self.next } else { 0.0 });
        let step = logged.map_or(self.next, |logged| logged + shift);
        self.next = step + 1.0;
        self.latest_time = self.latest_time.max(time);
        step
    }

    pub fn next_sample(&mut self) -> f64 {
        self.samples += 1.0;
        self.samples - 1.0
    }
}
