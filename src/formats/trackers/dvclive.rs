//! One of DVCLive's metrics. Each line is a step and a value, after milliseconds if it was logged with its time.

use super::lines::{Line, MetricLines};
use crate::base::float::parse_float;
use crate::formats::file_format::{FileFormat, Role};

pub const FORMAT: FileFormat = FileFormat {
    append_only: true,
    ..FileFormat::new("dvclive", Role::Log(|options| MetricLines::open(options, parse)), |head| {
        Ok(is_header(head.bytes))
    })
};

fn is_header(line: &[u8]) -> bool {
    line.starts_with(b"step\t") || line.starts_with(b"timestamp\tstep\t")
}

fn parse(line: &[u8]) -> Line {
    let mut cells = line.split(|&byte| byte == b'\t').map(parse_float);
    match [cells.next(), cells.next(), cells.next(), cells.next()] {
        [Some(Some(step)), Some(Some(value)), None, _] => Line::Point([step, f64::NAN, value]),
        [Some(Some(milliseconds)), Some(Some(step)), Some(Some(value)), None] => {
            Line::Point([step, milliseconds / 1000.0, value])
        }
        [Some(Some(_)), Some(None), ..] | [Some(Some(_)), Some(Some(_)), Some(None), _] => Line::NoPoint,
        _ if is_header(line) => Line::NoPoint,
        _ => Line::Damaged,
    }
}
