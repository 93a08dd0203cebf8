//! Conversions between JavaScript values and the core's types. No logic lives here.

mod autotune;
mod boosted;
mod convert;
mod half_floats;
mod metrics;
mod operand;
mod panels;
mod query;
mod reader;
mod statistic;
mod store;
mod tensor;
mod text;
