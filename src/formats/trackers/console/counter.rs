//! Where a line's points go on the x axis. The rules are those of tables.

use super::line::Reading;
use prost::Message;

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Counter {
    /// Of the latest line that had a step of training: its x, its step as printed and how far that rose, and its total.
    #[prost(double, optional, tag = "1")]
    x: Option<f64>,
    #[prost(double, tag = "2")]
    printed: f64,
    #[prost(double, tag = "3")]
    rise: f64,
    #[prost(double, optional, tag = "4")]
    total: Option<f64>,
    #[prost(double, optional, tag = "5")]
    first_epoch: Option<f64>,
    #[prost(double, tag = "6")]
    epoch: f64,
    /// Known once the step has started again with an epoch.
    #[prost(double, optional, tag = "7")]
    epoch_length: Option<f64>,
}

impl Counter {
    /// For users to read.
    pub fn name(&self) -> &'static str {
        match (self.x, self.epoch_length) {
            (None, _) => "epoch",
            (_, None) => "step",
            _ => "step, counted across epochs",
        }
    }

    pub fn place(&mut self, reading: &Reading) -> f64 {
        let Some(step) = reading.step else { return self.x.or(reading.epoch).unwrap_or(0.0) };
        let counts_apart = self.epoch_length.is_some() || (step.total.is_some() && step.total != self.total);
        if let Some(x) = self.x.filter(|_| reading.is_evaluation && counts_apart) {
            return x;
        }
        if let Some(epoch) = reading.epoch.map(f64::floor) {
            let starts_again = self.first_epoch.is_some() && epoch > self.epoch && step.value <= self.printed;
            if starts_again && self.epoch_length.is_none() {
                let counted = self.printed + if step.value == 0.0 { self.rise.max(1.0) } else { 0.0 };
                self.epoch_length = Some(self.total.unwrap_or(counted));
            }
            self.first_epoch.get_or_insert(epoch);
            self.epoch = epoch;
        }
        let epochs_done = self.epoch - self.first_epoch.unwrap_or(0.0);
        let counted = step.value + epochs_done * self.epoch_length.unwrap_or(0.0);
        let x = if counted.is_finite() { counted } else { step.value };
        *self = Self { x: Some(x), printed: step.value, rise: step.value - self.printed, total: step.total, ..*self };
        x
    }
}
