//! A table's columns, and the part that each plays.

use super::chart;
use super::kinds::{Kind, TRAINING};
use super::state::State;
use super::steps::Method;
use super::vocabulary::is_epoch;
use crate::batch::ColumnId;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Step,
    WallTime,
    /// These six make a long table, in a row that has both a tag and a value. Elsewhere they are metrics.
    Run,
    Tag,
    /// In this order, these two stand in for a missing tag column, unless they hold a number.
    MetricName,
    Name,
    Value,
    Superseded,
    /// These three bear on the step, and are metrics too.
    Length,
    Epoch,
    Kind,
    Metric,
    Unnamed,
    /// The least or the most that a chart's line stands for.
    Extreme,
    Overlong,
}

const ROLES: [(&str, Role); 14] = [
    ("", Role::Unnamed),
    ("wall time", Role::WallTime),
    ("wall_time", Role::WallTime),
    ("run", Role::Run),
    ("run_id", Role::Run),
    ("run_name", Role::Run),
    ("tag", Role::Tag),
    ("metric", Role::MetricName),
    ("metric_name", Role::MetricName),
    ("variable", Role::MetricName),
    ("key", Role::Name),
    ("name", Role::Name),
    ("value", Role::Value),
    ("superseded", Role::Superseded),
];

fn listed_role(name: &str) -> Option<Role> {
    ROLES.iter().find(|(word, _)| name.eq_ignore_ascii_case(word)).map(|&(_, role)| role)
}

pub fn is_run_column(name: &str) -> bool {
    listed_role(name) == Some(Role::Run)
}

impl Role {
    pub fn of(name: &str, state: &State) -> Self {
        if state.step.as_deref() == Some(name) {
            return if state.steps.method() == Method::Summed { Self::Length } else { Self::Step };
        }
        match listed_role(name) {
            Some(role) => role,
            None if state.is_chart && chart::is_extreme(name) => Self::Extreme,
            None if state.kind_columns.iter().any(|kind| kind.eq_ignore_ascii_case(name)) => Self::Kind,
            None if is_epoch(name) => Self::Epoch,
            None => Self::Metric,
        }
    }

    #[inline(always)]
    pub fn is_metric(self) -> bool {
        matches!(self, Self::Length | Self::Epoch | Self::Kind | Self::Metric)
    }
}

/// Flags of a field, which outlast a read.
pub const DRAWN: u8 = 1;
pub const REPORTED: u8 = 2;
/// Its name is the start of one that is over the limit.
pub const OVERLONG: u8 = 4;

pub struct Field {
    pub name: String,
    pub role: Role,
    pub flags: u8,
    /// Once it is drawn: the kind of row whose points go under its plain name, and their column in this read.
    pub owner: Kind,
    pub column: Option<ColumnId>,
    /// The offset of its first word and what to say about it, should the column turn out to hold numbers.
    pub held_back: Option<(u64, String)>,
}

impl Field {
    pub fn new(name: String, role: Role) -> Self {
        Self { name, role, flags: 0, owner: TRAINING, column: None, held_back: None }
    }

    #[inline(always)]
    pub fn is_drawn_for_training(&self) -> bool {
        self.flags & DRAWN != 0 && self.owner == TRAINING
    }

    /// Marks it as drawn, and returns whether its plain name is this kind's.
    pub fn claim(&mut self, kind: Kind) -> bool {
        if self.flags & DRAWN == 0 {
            self.flags |= DRAWN;
            self.owner = kind;
        }
        self.owner == kind
    }
}

/// A span of its row's bytes.
#[derive(Clone, Copy)]
pub struct Cell {
    pub field: usize,
    pub start: usize,
    pub end: usize,
    pub number: Option<f64>,
}

impl Cell {
    #[inline(always)]
    pub fn text<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        &row[self.start..self.end]
    }

    #[inline(always)]
    pub fn finite(&self) -> Option<f64> {
        self.number.filter(|number| number.is_finite())
    }
}
