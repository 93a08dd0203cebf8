//! A metric in MLflow's file store. Each line is milliseconds, a value and a step, and may then name a data set.

use super::lines::{Line, MetricLines};
use crate::base::float::parse_float;
use crate::batch::Point;
use crate::formats::file_format::{FileFormat, Role};

pub const FORMAT: FileFormat = FileFormat {
    append_only: true,
    ..FileFormat::new("mlflow", Role::Log(|options| MetricLines::open(options, parse)), |head| {
        Ok(head.bytes.split(|&byte| byte == b'\n').next().and_then(point).is_some())
    })
};

fn point(line: &[u8]) -> Option<Point> {
    let mut fields = line.split(|&byte| byte == b' ');
    let milliseconds = parse_float(fields.next()?)?;
    let value = parse_float(fields.next()?)?;
    // Before MLflow 1.0 there were no steps.
    let step = fields.next().map_or(Some(0.0), parse_float)?;
    // Two more numbers are what is left of a line that a crash cut short, with the next one after it.
    let is_joined = fields.clone().all(|field| parse_float(field).is_some()) && fields.next().is_some();
    (!is_joined).then_some([step, milliseconds / 1000.0, value])
}

fn parse(line: &[u8]) -> Line {
    point(line).map_or(Line::Damaged, Line::Point)
}
