//! Finds the delimiter, the header and the decimal mark of a delimited table.

use super::chart::is_chart;
use super::delimited::Delimited;
use super::header::{self, Form, Header};
use super::number::{decimal_mark, looks_numeric};
use super::options::Options;
use super::plan::Plan;
use super::sample::{Row, each_record, sample};
use super::split::Splitter;
use super::state::State;
use super::survey::Survey;
use super::text::{column_name, is_remark};
use super::vocabulary::find_step;
use super::{Recognised, Syntax};
use crate::base::error::{Error, Result};

/// The sample, as one delimiter splits it.
struct Reading {
    delimiter: u8,
    rows: Vec<Row>,
    header: Header,
}

fn no_table() -> Error {
    Error::value("NOT_A_LOG", "not a log: it is text, but no table of numbers under a header")
}

fn best_reading(head: &[u8], whole: bool, chosen: Option<&str>) -> Result<Reading> {
    let mut best: Option<Reading> = None;
    let mut numeric = false;
    for delimiter in *b",\t;|" {
        let rows = sample(head, delimiter);
        numeric |= rows.first().is_some_and(|row| 2 * row.numbers() > row.filled());
        if let Some(header) = header::find(&rows, delimiter, chosen)
            && best.as_ref().is_none_or(|best| header.score > best.header.score)
        {
            best = Some(Reading { delimiter, rows, header });
        }
    }
    if best.as_ref().is_none_or(|best| best.header.names.len() == 1) {
        let rows = sample(head, b' ');
        if let Some(header) = header::find_spaced(&rows, chosen) {
            return Ok(Reading { delimiter: b' ', rows, header });
        }
    }
    best.ok_or_else(|| match numeric {
        true => Error::value(
            "NO_HEADER",
            "it has no header, so its columns have no names; add a first line such as \"step,loss\"",
        ),
        false if whole && head.trim_ascii().is_empty() => Error::value("NOT_A_LOG", "the file is empty"),
        false => no_table(),
    })
}

pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<Recognised> {
    let chosen = options.step_column.as_deref();
    let Reading { delimiter, rows, header } = best_reading(head, whole, chosen)?;
    let line = &rows[header.index];
    let data = &rows[header.index + 1..];
    let decimal = vote_on_decimal(data, delimiter);
    let body = &head[line.span.end..];
    let (mut plan, _) = Plan::new(head, options, &|survey| {
        fill(survey, &header.names, body, Splitter::new(delimiter, decimal));
        Ok(())
    })?;
    if plan.step.is_none() && data.len() < 2 {
        // Its numbers are yet to come.
        plan.step = find_step(&header.names, chosen).map(|index| header.names[index].clone());
    }
    if plan.step.is_none() && header::is_prose(&rows, &header) {
        return Err(no_table());
    }

    let is_doubtful = plan.is_doubtful;
    let mut state = State {
        delimiter: delimiter.into(),
        decimal: decimal.into(),
        row_names: header.form == Form::RowNames,
        is_chart: is_chart(&header.names),
        lines: line.lines.start,
        ..plan.into_state(options)?
    };
    // The reader takes a plain header as it takes any repeated one, and is handed the others.
    let mut start = line.span.start;
    if header.form != Form::Plain || delimiter == b' ' {
        start = line.span.end;
        state.lines = line.lines.end;
        state.header = header.names;
    }
    let damage = (header.form == Form::Joined).then(|| {
        let message = format!("line {}: skipped a row that is joined to the header, with no line end", line.lines.end);
        (line.span.start, message)
    });
    let syntax = Syntax::Delimited(Box::new(Delimited::new(&state)));
    Ok(Recognised { syntax, state, start, is_doubtful, damage })
}

/// Adds the rows of `body`, up to a header that differs from the first.
fn fill(survey: &mut Survey, names: &[String], body: &[u8], splitter: Splitter) {
    if is_chart(names) {
        survey.implied = Some(names[0].clone());
    }
    let mut fields = Vec::new();
    for name in names {
        // The second column of one name is drawn under another, and is never the step.
        let known = survey.columns.len();
        let id = survey.field(name.as_bytes());
        fields.push(if id < known { survey.field(b"") } else { id });
    }
    each_record(body, splitter, &mut |cells, bytes, _| {
        if is_remark(bytes) {
            return true;
        }
        if cells.iter().all(|cell| cell.number.is_none()) {
            let words = cells.iter().map(|cell| column_name(cell.text(bytes), cell.start));
            let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
            let is_repeat = words.iter().eq(names.iter().filter(|name| !name.is_empty()));
            return is_repeat || !words.iter().any(|word| survey.has_field(word));
        }
        let (named, extra) = cells.split_at_mut(cells.len().min(fields.len()));
        for (cell, &field) in named.iter_mut().zip(&fields) {
            cell.field = field;
        }
        // A row that is too long will be skipped, but may be all there is to go by.
        if survey.rows == 0 || extra.iter().all(|cell| cell.start == cell.end) {
            survey.add(named, bytes);
        }
        !survey.is_full()
    });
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
