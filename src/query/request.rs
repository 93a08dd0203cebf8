//! What a caller asks for. www/engine/query.ts checks it and writes these shapes.

use super::aggregate::{Band, Center};
use super::extent::Extent;
use super::smooth::Smoothing;
use serde::Deserialize;

/// One scalar of one run.
#[derive(Clone, Debug, Deserialize)]
pub struct Member {
    pub run: String,
    pub tag: String,
    /// One of the run's independent repeats, counting from zero.
    pub repeat: Option<u32>,
}

/// What one line is drawn from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Selection {
    One(Member),
    /// Has a band and a count of runs, even with one member.
    Group(Vec<Member>),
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
    pub superseded: bool,
    pub center: Center,
    pub band: Band,
}
