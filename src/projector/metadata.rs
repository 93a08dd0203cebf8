//! What is known of each point: the columns of a metadata file, or a NumPy array of labels.

use super::lines::text_of;
use crate::base::error::{Error, Result};
use crate::base::limits::METADATA_COLUMNS;
use crate::base::natural::natural_order;
use crate::tensor::{DType, Reader, npy};
use std::collections::BTreeMap;

/// Room for a header, and for empty lines at the end.
const SPARE_LINES: usize = 1000;

#[derive(Debug, PartialEq)]
pub struct Column {
    pub name: String,
    /// The distinct ones, in natural order.
    pub values: Vec<String>,
    /// For each point, the place of its value.
    pub codes: Vec<u32>,
}

impl Column {
    fn new(name: &str, cells: &[&str]) -> Self {
        let mut places: BTreeMap<&str, u32> = cells.iter().map(|&cell| (cell, 0)).collect();
        let distinct: Vec<&str> = places.keys().copied().collect();
        let values: Vec<&str> = natural_order(&distinct).into_iter().map(|place| distinct[place]).collect();
        places.extend(values.iter().copied().zip(0..));
        Self {
            name: name.into(),
            values: values.into_iter().map(String::from).collect(),
            codes: cells.iter().map(|cell| places[cell]).collect(),
        }
    }
}

fn mismatch(rows: usize, points: usize) -> Error {
    let message = format!("it has {rows} rows for {points} points, so there is no telling which belongs to which");
    Error::value("INVALID_METADATA", message)
}

/// Whether the first line is a row like some other, and so no header.
fn starts_with_data(lines: &[&str]) -> bool {
    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
    let is_alike = |(a, b): (&str, &str)| !a.is_empty() && (a == b || (is_number(a) && is_number(b)));
    lines[1..].iter().any(|line| line.split('\t').zip(lines[0].split('\t')).any(is_alike))
}

/// TensorBoard expects a header only over several columns, but PyTorch writes one whenever it is given one. So the
/// number of lines decides, unless the first line speaks against it.
fn has_header(lines: &[&str], width: usize, points: usize) -> Result<bool> {
    let filled = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let is_data = || starts_with_data(lines);
    match width {
        1 if filled <= points && points <= lines.len() => Ok(false),
        1 if filled == points + 1 && !is_data() => Ok(true),
        1 => Err(mismatch(filled, points)),
        _ if filled == points + 1 => Ok(true),
        _ if filled == points && is_data() => Ok(false),
        _ => Err(mismatch(filled.saturating_sub(1), points)),
    }
}

/// Given a tensor of labels, PyTorch writes each as `tensor(7)` or `tensor(7, device='cuda:0')`.
fn unwrapped(cell: &str) -> &str {
    let inside = cell.strip_prefix("tensor(").and_then(|rest| rest.strip_suffix(')'));
    inside.and_then(|inside| inside.split(',').next()).filter(|number| number.parse::<f64>().is_ok()).unwrap_or(cell)
}

/// Cells are as they were written, since a token may be a quote or a space. In a lone column, an empty line is a label.
pub fn from_tsv(file: &[u8], points: usize) -> Result<Vec<Column>> {
    let text = text_of(file);
    let first = text.lines().next().unwrap_or_default();
    // A tab that no other line has is a token.
    let has_columns = text.lines().skip(1).any(|line| line.contains('\t')) || !first.trim().is_empty();
    let width = if has_columns { first.split('\t').count() } else { 1 };
    if width > METADATA_COLUMNS {
        return Err(Error::value("LIMIT", format!("its {width} columns are over the limit of {METADATA_COLUMNS}")));
    }
    let lines = text.lines().filter(|line| width == 1 || !line.trim_matches(' ').is_empty());
    let count = lines.clone().count();
    if count > points + SPARE_LINES {
        return Err(mismatch(count, points));
    }
    let mut lines: Vec<&str> = lines.collect();
    // A token that is a line break is written as two empty lines.
    let last = lines.iter().rposition(|line| !line.is_empty()).unwrap_or(0);
    let gap = lines.windows(2).position(|pair| pair == ["", ""]);
    if let Some(gap) = gap.filter(|&gap| count == points + 1 && gap < last) {
        lines.splice(gap..gap + 2, ["\n"]);
    }
    let has_header = has_header(&lines, width, points)?;
    let mut rows: Vec<_> = lines[has_header.into()..][..points].iter().map(|row| row.splitn(width, '\t')).collect();
    let columns = first.splitn(width, '\t').zip(1..).map(|(heading, number): (&str, usize)| {
        let cells: Vec<&str> = rows.iter_mut().map(|row| unwrapped(row.next().unwrap_or_default())).collect();
        let name = match (has_header && !heading.is_empty(), width) {
            (true, _) => heading.into(),
            (false, 1) => "label".into(),
            (false, _) => format!("column {number}"),
        };
        Column::new(&name, &cells)
    });
    Ok(columns.collect())
}

pub fn from_npy(name: &str, file: &[u8], points: usize) -> Result<Column> {
    let tensor = npy::parse(file)?;
    if tensor.shape != [points] {
        return Err(mismatch(tensor.shape.iter().product(), points));
    }
    let mut texts = tensor.strings.clone();
    if tensor.dtype != DType::String {
        let text_of = |&value: &f64| match tensor.dtype {
            DType::Float32 => (value as f32).to_string(),
            _ => value.to_string(),
        };
        Reader::new("it", tensor.view()?)?.for_each_chunk(&mut |values| texts.extend(values.iter().map(text_of)));
    }
    Ok(Column::new(name, &texts.iter().map(String::as_str).collect::<Vec<_>>()))
}
