//! Conversions between JavaScript values and the core's types. No logic lives here.

mod autotune;
mod boosted;
mod convert;
mod statistic;
mod tensor;
