//! What a column's name says, for formats whose columns have types and so need no parsing.

use super::fields::Role;
use super::state::State;
use super::vocabulary::{KIND_COLUMNS, VAGUE_KIND_COLUMNS, rank};

/// The part that a column of this name plays, unless it is the step.
pub fn role_of(name: &str) -> &'static str {
    match Role::of(name, &State::default()) {
        Role::WallTime => "time",
        Role::Run => "run",
        Role::Tag => "tag",
        Role::MetricName => "metricName",
        Role::Name => "name",
        Role::Value => "value",
        Role::Superseded => "superseded",
        Role::Epoch => "epoch",
        Role::Unnamed => "unnamed",
        _ if KIND_COLUMNS.iter().chain(&VAGUE_KIND_COLUMNS).any(|kind| kind.eq_ignore_ascii_case(name)) => "kind",
        _ => "metric",
    }
}

/// `None` if it cannot be the step column. Otherwise whether its name is enough, whatever its numbers do.
pub fn is_trusted_step(name: &str) -> Option<bool> {
    rank(name).map(|rank| rank.is_trusted())
}
