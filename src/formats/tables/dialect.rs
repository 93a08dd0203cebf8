//! Finds the delimiter, the header and the decimal mark of a delimited table.

use super::number::{decimal_mark, looks_numeric};
use super::options::{Options, SAMPLE_ROWS};
use super::rows::{find_step, require_step};
use super::split::Splitter;
use super::state::State;
use super::text::{column_name, is_remark};
use crate::base::error::{Error, Result};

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
        self.cells.iter().filter(|cell| looks_numeric(cell.as_bytes())).count()
    }
}

fn sample(head: &[u8], delimiter: u8) -> Vec<Row> {
    let mut splitter = Splitter::new(delimiter, b'.');
    let mut rows = Vec::new();
    let mut start = 0;
    let mut lines = 0;
    while start < head.len() && rows.len() < SAMPLE_ROWS {
        let rest = &head[start..];
        let len = splitter.split(rest).unwrap_or_else(|| {
            splitter.split_last(rest);
            rest.len()
        });
        let cells = splitter.cells.iter().map(|cell| column_name(cell.text(rest), cell.start)).collect();
        let row = Row { cells, start, lines };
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
    // Titles and export details can take up to half of the sample.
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

/// The sample, as one delimiter splits it.
struct Reading {
    score: usize,
    delimiter: u8,
    rows: Vec<Row>,
    header_index: usize,
}

/// Returns the state and the offset at which the header starts. The reader takes that row as any repeated header.
pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<(State, usize)> {
    let mut best: Option<Reading> = None;
    let mut numeric = false;
    for delimiter in *b",\t;|" {
        let rows = sample(head, delimiter);
        numeric |= rows.first().is_some_and(|row| 2 * row.numbers() > row.filled());
        if let Some((index, score)) = find_header(&rows, options)
            && best.as_ref().is_none_or(|best| score > best.score)
        {
            best = Some(Reading { score, delimiter, rows, header_index: index });
        }
    }
    let Some(Reading { delimiter, rows, header_index, .. }) = best else {
        return Err(match numeric {
            true => Error::value(
                "NO_HEADER",
                "it has no header, so its columns have no names; add a first line such as \"step,loss\"",
            ),
            false if whole && head.trim_ascii().is_empty() => Error::value("NOT_A_LOG", "the file is empty"),
            false => Error::value("NOT_A_LOG", "not a log: it is text, but no table of numbers under a header"),
        });
    };
    let header = &rows[header_index];
    let data = &rows[header_index + 1..];
    let step = step_column(&header.cells, data, options.step_column.as_deref());
    require_step(step.as_ref(), options)?;
    let decimal = vote_on_decimal(data, delimiter).into();
    Ok((State { delimiter: delimiter.into(), decimal, step, lines: header.lines, ..State::default() }, header.start))
}

/// Among the columns that hold numbers: a list of settings has a "key" column too.
fn step_column(header: &[String], data: &[Row], chosen: Option<&str>) -> Option<String> {
    let mut names = header.to_vec();
    // Each try rules out one column, and real tables have few that could be the step.
    for _ in 0..8 {
        let index = find_step(&names, chosen)?;
        let name = std::mem::take(&mut names[index]);
        let mut cells = data.iter().filter_map(|row| row.cells.get(index));
        let awaited = chosen == Some(&name) && cells.clone().all(String::is_empty);
        if data.len() < 2 || awaited || cells.any(|cell| looks_numeric(cell.as_bytes())) {
            return Some(name);
        }
    }
    None
}

/// By majority, so that a column of sizes such as "64,64" does not decide. Zero if no number shows the mark.
fn vote_on_decimal(data: &[Row], delimiter: u8) -> u8 {
    let mut points = 0;
    let mut commas = 0;
    let mut unclear = false;
    for cell in data.iter().flat_map(|row| &row.cells) {
        match decimal_mark(cell.as_bytes()) {
            Some(b'.') => points += 1,
            Some(_) => commas += 1,
            None => unclear |= cell.contains(',') && looks_numeric(cell.as_bytes()),
        }
    }
    match points {
        _ if commas > points => b',',
        1.. => b'.',
        // Spreadsheets separate by semicolons because the comma is taken.
        _ if unclear && delimiter == b';' => b',',
        _ => 0,
    }
}
