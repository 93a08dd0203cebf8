//! Finds the header among the first lines of a delimited table.

use super::number::looks_numeric;
use super::options::SAMPLE_ROWS;
use super::sample::Row;
use super::vocabulary::{find_step, rank};
use crate::base::float::parse_float;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    /// R's `write.table` starts each row with its name, and gives that no cell in the header.
    RowNames,
    /// It lost its line end, and has the first row behind it.
    Joined,
}

pub struct Header {
    /// Among the rows.
    pub index: usize,
    /// One for each cell of a row.
    pub names: Vec<String>,
    pub form: Form,
    /// By which delimiters are compared.
    pub score: usize,
}

impl Header {
    fn new(index: usize, names: Vec<String>, form: Form, chosen: Option<&str>) -> Self {
        let filled = names.iter().filter(|name| !name.is_empty()).count();
        let score = if filled > 1 && find_step(&names, chosen).is_some() { (1 << 20) + filled } else { names.len() };
        Self { index, names, form, score }
    }

    fn with_row_names(index: usize, names: &[String], chosen: Option<&str>) -> Self {
        Self::new(index, [&[String::new()], names].concat(), Form::RowNames, chosen)
    }
}

fn is_number(cell: &str) -> bool {
    looks_numeric(cell.as_bytes())
}

/// For any delimiter but a space.
pub fn find(rows: &[Row], delimiter: u8, chosen: Option<&str>) -> Option<Header> {
    let first = rows.first()?;
    if has_row_names(first, &first.cells, &rows[1..], delimiter, chosen) {
        return Some(Header::with_row_names(0, &first.cells, chosen));
    }
    if let Some(names) = joined_names(first, &rows[1..]) {
        return Some(Header::new(0, names, Form::Joined, chosen));
    }
    let index = find_by_step(rows, chosen).or_else(|| find_above_numbers(rows))?;
    Some(Header::new(index, rows[index].cells.clone(), Form::Plain, chosen))
}

fn find_by_step(rows: &[Row], chosen: Option<&str>) -> Option<usize> {
    let names_step = |row: &Row| row.filled() > 1 && find_step(&row.cells, chosen).is_some();
    // Titles and export details can take up to half of the sample.
    let candidates = rows.iter().enumerate().take(SAMPLE_ROWS / 2).filter(|(_, row)| names_step(row));
    // A detail such as "Epoch,12" names a step too, but has fewer words than the header.
    let (index, _) = candidates.min_by_key(|(_, row)| 2 * row.numbers() >= row.filled())?;
    Some(index)
}

fn find_above_numbers(rows: &[Row]) -> Option<usize> {
    let width = rows[rows.len() * 2 / 3].cells.len();
    let Some(first_data) =
        rows.iter().position(|row| row.cells.len() == width && row.numbers() > 0 && 2 * row.filled() >= width)
    else {
        // A monitor file, before its first episode ends.
        return rows.iter().position(|row| row.cells.get(..3).is_some_and(|names| names == ["r", "l", "t"]));
    };
    // Read with commas, "a;b" over "1,5;2" would be one name over two cells, which this refuses.
    let words = rows[..first_data].iter().enumerate().filter(|(_, row)| row.numbers() == 0 && row.cells.len() >= width);
    let (index, _) = words.min_by_key(|(_, row)| usize::MAX - row.filled())?;
    Some(index)
}

/// Any text has spaces, so this asks for more: the header comes first or in a comment, it names a step or is in R's
/// quotes, and nearly all the lines below fit it.
pub fn find_spaced(rows: &[Row], chosen: Option<&str>) -> Option<Header> {
    let first = rows.iter().position(|row| !row.is_remark)?;
    let index = if rows[first].numbers() == 0 { first } else { first.checked_sub(1)? };
    let header = &rows[index];
    let mut names = header.cells.clone();
    names[0] = names[0].trim_start_matches('#').into();
    names.retain(|name| !name.is_empty());
    let names_step = find_step(&names, chosen).is_some() || names.iter().any(|name| rank(name).is_some());
    if header.numbers() > 0 || !(names_step || header.starts_quoted) {
        return None;
    }
    let below = &rows[index + 1..];
    if has_row_names(header, &names, below, b' ', chosen) {
        return Some(Header::with_row_names(index, &names, chosen));
    }
    let data: Vec<&Row> = below.iter().filter(|row| !row.is_remark && row.cells != header.cells).collect();
    let fitting = data.iter().filter(|row| row.cells.len() == names.len() && 2 * row.numbers() >= names.len()).count();
    // The last line may be unfinished.
    let is_table = names.len() > 1 && fitting > 0 && 10 * (fitting + 1) >= 9 * data.len();
    is_table.then(|| Header::new(index, names, Form::Plain, chosen))
}

/// A header may also be short because it lacks its last name, so the first cells must look like R's.
fn has_row_names(header: &Row, names: &[String], below: &[Row], delimiter: u8, chosen: Option<&str>) -> bool {
    let mut data: Vec<&Row> = below.iter().filter(|row| !row.is_remark && row.cells != header.cells).collect();
    // The last line may be unfinished.
    data.pop_if(|last| last.cells.len() <= names.len());
    let is_wider = |row: &&Row| row.cells.len() == names.len() + 1 && !row.cells[names.len()].is_empty();
    if data.is_empty() || !data.iter().all(is_wider) || header.numbers() > 0 {
        return false;
    }
    if header.starts_quoted {
        // Unlike R, a writer that quotes everything has numbers in quotes too.
        return data.iter().all(|row| row.starts_quoted) && data.iter().any(|row| row.has_bare_number);
    }
    let is_whole = |cell: &String| cell.bytes().all(|byte| byte.is_ascii_digit());
    let is_numbered = data.iter().zip(1..).all(|(row, number): (_, u32)| row.cells[0] == number.to_string());
    let has_steps = find_step(names, chosen).is_some_and(|step| data.iter().all(|row| is_whole(&row.cells[step + 1])));
    matches!(delimiter, b' ' | b'\t') && is_numbered && has_steps
}

/// The names in a line such as `r,l,t-9.0,10,1.5`, whose cells after the header's are like those of the rows below.
fn joined_names(line: &Row, below: &[Row]) -> Option<Vec<String>> {
    let next = &below.first().filter(|row| row.numbers() > 0)?.cells;
    let width = next.len();
    if width < 2 || line.cells.len() != 2 * width - 1 || below[below.len() / 2].cells.len() != width {
        return None;
    }
    let (names, rest) = line.cells.split_at(width);
    let is_like = |(cell, under): (&String, &String)| is_number(cell) == is_number(under) || under.is_empty();
    let is_row = rest.iter().any(|cell| is_number(cell))
        && rest.iter().zip(&next[1..]).filter(|(cell, _)| !cell.is_empty()).all(is_like);
    if !is_row || names.iter().any(|name| is_number(name)) {
        return None;
    }
    let mut names = names.to_vec();
    let last = &mut names[width - 1];
    last.truncate(name_length(last, &next[0])?);
    Some(names)
}

/// Where a name ends and a cell like `under` begins. In `top510`, only the cell under it says how many digits are its.
fn name_length(joined: &str, under: &str) -> Option<usize> {
    let Some(number) = parse_float(under.as_bytes()) else { return joined.strip_suffix(under).map(str::len) };
    let starts = joined.len().saturating_sub(32).max(1)..joined.len();
    let cuts = starts.filter_map(|at| Some((at, parse_float(&joined.as_bytes()[at..])?)));
    let cuts: Vec<(usize, f64)> = cuts.collect();
    let is_count = under.bytes().all(|byte| byte.is_ascii_digit());
    let earlier_count = cuts.iter().find(|&&(_, first)| is_count && first <= number);
    earlier_count.or(cuts.first()).map(|&(at, _)| at)
}

/// Whether a header that names no step is rather a line of a console log, with a block of numbers further down.
pub fn is_prose(rows: &[Row], header: &Header) -> bool {
    let (above, below) = rows.split_at(header.index + 1);
    let has_level = |cell: &String| {
        let mut words = cell.split(|letter: char| !letter.is_ascii_alphabetic());
        cell.contains(' ') && words.any(|word| ["DEBUG", "INFO", "WARN", "WARNING"].contains(&word))
    };
    let is_sentence = |cell: &String| cell.contains(": ") || cell.ends_with(':') || cell.split(' ').count() > 6;
    let is_text = |row: &&Row| {
        let has_letters = row.cells.iter().any(|cell| cell.contains(char::is_alphabetic));
        has_letters
            && row.numbers() == 0
            && !row.is_remark
            && (row.cells.len() == 1 || row.cells.len() < header.names.len())
    };
    let is_interrupted = below.first().is_some_and(|row| is_text(&row));
    let is_amid_text = header.index > 0 || below.iter().any(|row| is_text(&row));
    above.iter().any(|row| !row.is_remark && row.cells.iter().any(has_level))
        || 2 * below.iter().filter(is_text).count() > below.len()
        || (is_amid_text && header.names.iter().any(is_sentence))
        || (header.index > 0 && is_interrupted)
}
