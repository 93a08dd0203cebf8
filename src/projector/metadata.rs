//! What is known of each point: the columns of a metadata file, or a NumPy array of labels.

use crate::base::error::{Error, Result};
use crate::base::limits::METADATA_COLUMNS;
use crate::base::natural::natural_order;
use crate::base::text;
use crate::tensor::{DType, Reader, npy};
use std::collections::BTreeMap;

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

/// Cells are as they were written, since a token may be a quote or a space. An empty line is an empty label.
pub fn from_tsv(file: &[u8], points: usize) -> Result<Vec<Column>> {
    let text = text::decode(file);
    let first = text.lines().next().unwrap_or_default();
    let width = first.split('\t').count();
    if width > METADATA_COLUMNS {
        return Err(Error::value("LIMIT", format!("its {width} columns are over the limit of {METADATA_COLUMNS}")));
    }
    let filled = text.trim_end_matches(['\r', '\n']).lines().count();
    // TensorBoard expects a header only over several columns, but PyTorch writes one whenever it is given one.
    let has_header = filled == points + 1;
    if !has_header && (filled > points || text.lines().count() < points) {
        return Err(mismatch(filled - usize::from(width > 1), points));
    }
    let mut rows: Vec<_> =
        text.lines().skip(has_header.into()).take(points).map(|row| row.splitn(width, '\t')).collect();
    if width > 1 && !has_header && !has_peers_below(&text) {
        return Err(mismatch(filled - 1, points));
    }
    let columns = first.split('\t').zip(1..).map(|(heading, number): (&str, usize)| {
        let cells: Vec<&str> = rows.iter_mut().map(|row| row.next().unwrap_or_default()).collect();
        let name = match (has_header && !heading.is_empty(), width) {
            (true, _) => heading.into(),
            (false, 1) => "label".into(),
            (false, _) => format!("column {number}"),
        };
        Column::new(&name, &cells)
    });
    Ok(columns.collect())
}

/// Whether the first line is a row like the others. If it were a header, one row would be missing.
fn has_peers_below(text: &str) -> bool {
    let mut lines = text.lines();
    let first: Vec<&str> = lines.next().unwrap_or_default().split('\t').collect();
    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
    let is_like = |line: &str| line.split('\t').zip(&first).any(|(a, &b)| a == b || (is_number(a) && is_number(b)));
    lines.any(is_like)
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
