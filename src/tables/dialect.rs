//! Finds the delimiter, the header and the decimal mark of a delimited table.

use super::delimited::Splitter;
use super::number::{decimal_mark, parse};
use super::rows::{find_step, require_step};
use super::text::{is_remark, to_string};
use super::{Options, State};
use crate::error::{Error, Result};

/// Titles and export details above the header can take up to half of these.
const SAMPLE_ROWS: usize = 100;

struct Row {
    cells: Vec<String>,
    /// Bytes and lines before it.
    start: usize,
    lines: u64,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| parse(cell.as_bytes(), b'.').is_some()).count()
    }
}

fn sample(head: &[u8], delimiter: u8) -> Vec<Row> {
    let (mut splitter, mut rows) = (Splitter::new(delimiter), Vec::new());
    let (mut start, mut lines) = (0, 0);
    while start < head.len() && rows.len() < SAMPLE_ROWS {
        let rest = &head[start..];
        let len = splitter.split(rest).unwrap_or_else(|| {
            splitter.split_last(rest);
            rest.len()
        });
        let row = Row { cells: splitter.cells(rest).map(to_string).collect(), start, lines };
        if row.filled() > 0 && !(is_remark(rest) && row.filled() == 1) {
            rows.push(row);
        }
        lines += splitter.lines;
        start += len;
    }
    rows
}

/// The header's index among the rows, and a score by which delimiters are compared.
fn find_header(rows: &[Row], options: &Options) -> Option<(usize, usize)> {
    let width = rows.get(rows.len() * 2 / 3)?.cells.len();
    let names_step = |row: &Row| row.filled() > 1 && find_step(&row.cells, options.step_column.as_deref()).is_some();
    let candidates = rows.iter().enumerate().take(SAMPLE_ROWS / 2).filter(|(_, row)| names_step(row));
    // A detail such as "Epoch,12" names a step too, but has fewer words than the header.
    if let Some((index, row)) = candidates.min_by_key(|(_, row)| 2 * row.numbers() >= row.filled()) {
        return Some((index, (1 << 20) + row.filled()));
    }
    let first_data =
        rows.iter().position(|row| row.cells.len() == width && row.numbers() > 0 && 2 * row.filled() >= width)?;
    let words = rows[..first_data].iter().enumerate().filter(|(_, row)| row.numbers() == 0 && row.cells.len() >= width);
    let (index, row) = words.min_by_key(|(_, row)| usize::MAX - row.filled())?;
    // Read with commas, "a;b" over "1,5;2" would be one name over two cells, which the filter above refuses.
    Some((index, row.cells.len()))
}

/// Returns the state and the offset at which the header starts. The reader takes that row as any repeated header.
pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<(State, usize)> {
    let mut best: Option<(usize, u8, Vec<Row>, usize)> = None;
    let mut numeric = false;
    for delimiter in *b",\t;|" {
        let rows = sample(head, delimiter);
        numeric |= rows.first().is_some_and(|row| 2 * row.numbers() > row.filled());
        if let Some((index, score)) = find_header(&rows, options)
            && best.as_ref().is_none_or(|best| score > best.0)
        {
            best = Some((score, delimiter, rows, index));
        }
    }
    let Some((_, delimiter, rows, index)) = best else {
        return Err(match numeric {
            true => Error::value(
                "NO_HEADER",
                "it has no header, so its columns have no names; add a first line such as \"step,loss\"",
            ),
            false if whole && head.trim_ascii().is_empty() => Error::value("NOT_A_LOG", "the file is empty"),
            false => Error::value("NOT_A_LOG", "not a log: it is text, but no table of numbers under a header"),
        });
    };
    let header = &rows[index];
    let step = find_step(&header.cells, options.step_column.as_deref());
    require_step(step.map(|i| &header.cells[i]), options)?;
    let data = &rows[index + 1..];
    let is_number = |cell: &String| parse(cell.as_bytes(), b'.').is_some();
    let counts = |i: usize| data.len() < 2 || data.iter().any(|row| row.cells.get(i).is_some_and(is_number));
    // A list of settings has a "key" column too.
    let step = step.filter(|&i| counts(i)).map(|i| header.cells[i].clone());
    require_step(step.as_ref(), options)?;
    let mut cells = data.iter().flat_map(|row| &row.cells);
    let mut decimal = cells.clone().find_map(|cell| decimal_mark(cell.as_bytes()));
    if decimal.is_none() && delimiter == b';' && cells.any(|cell| cell.contains(',') && is_number(cell)) {
        // Spreadsheets separate by semicolons because the comma is taken.
        decimal = Some(b',');
    }
    let decimal = decimal.unwrap_or(0).into();
    Ok((State { delimiter: delimiter.into(), decimal, step, lines: header.lines, ..State::default() }, header.start))
}
