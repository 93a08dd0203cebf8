//! Queries against the formulas of docs/curves.md, each written out here in its plainest form.

#[path = "../support/mod.rs"]
mod support;

mod axes;
mod decimation;
mod distributions;
mod fixtures;
mod groups;
mod ranges;
mod requests;
mod scores;
mod smoothing;
mod summaries;
