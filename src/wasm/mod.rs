//! Conversions between JavaScript values and the core's types. No logic lives here.

mod archives;
mod autotune;
mod boosted;
mod checksum;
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
