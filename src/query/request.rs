//! What a caller asks for. www/engine/query.ts checks it and writes these shapes.

use super::aggregate::{Band, Center};
use super::extent::Extent;
use super::smooth::Smoothing;
use crate::store::Scope;
use serde::Deserialize;

/// One scalar of one run.
#[derive(Clone, Debug, Deserialize)]
pub struct Member {
    pub run: String,
    pub tag: String,
    pub scope: Scope,
}

/// What one line is drawn from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Selection {
    One(Member),
    /// Has a band and a count of runs, even with one member.
    Group(Vec<Member>),
}

impl Selection {
    pub fn members(&self) -> &[Member] {
        match self {
            Self::One(member) => std::slice::from_ref(member),
            Self::Group(members) => members,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Axis {
    Step,
    /// Seconds since the line's first point.
    Relative,
    Wall,
    Index,
    /// Another scalar of the same run, interpolated at each point's step.
    Metric(String),
    /// A scalar that counts the steps of training, in the runs that have it. The others keep their own steps.
    Counter(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CurveQuery {
    pub lines: Vec<Selection>,
    pub x: Axis,
    pub smoothing: Smoothing,
    pub range: Option<Extent>,
    /// `None` returns every point.
    pub pixels: Option<u32>,
    pub log_x: bool,
    pub log_y: bool,
    pub clip_outliers: bool,
    /// Whether to return the superseded points, as branches.
    pub superseded: bool,
    /// Puts them in the line instead.
    pub every_point: bool,
    /// Whether a group's members count only as far as their own first and last x.
    pub ragged_ends: bool,
    pub center: Center,
    pub band: Band,
}
