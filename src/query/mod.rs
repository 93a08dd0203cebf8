//! Arithmetic on every point of a series: smooth, place on x, aggregate across runs, then decimate.

mod aggregate;
mod align;
mod bootstrap;
mod curves;
mod decimate;
mod distribution;
mod extent;
mod line;
mod load;
mod outliers;
mod request;
mod scan;
mod scores;
mod smooth;
mod summary;

pub use aggregate::{Band, Center};
pub use curves::{Curve, Curves, curves};
pub use distribution::{Distribution, PERCENTILES, distribution};
pub use extent::Extent;
pub use line::{Cursor, Line};
pub use request::{Axis, CurveQuery, Member, Selection};
pub use scores::{RunScore, Score, ScoreQuery, Statistic, scores};
pub use smooth::{Smoothing, smooth};
pub use summary::{Mark, Summary, summarize};
