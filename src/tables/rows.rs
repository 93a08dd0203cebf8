//! Turns rows of named cells into points, whichever syntax they came in.

use super::number::{decimal_mark, is_missing, parse};
use super::text::{excerpt, to_string};
use super::{Options, State};
use crate::batch::{ColumnId, KEPT, SUPERSEDED};
use crate::error::{Error, Result};
use crate::limits;
use crate::names::Names;
use crate::reader::Output;

const STEP_COLUMNS: [&str; 11] = [
    "step",
    "global_step",
    "_step",
    "time/total_timesteps",
    "training_iteration",
    "round",
    "round_num",
    "key",
    "iteration",
    "iter",
    "epoch",
];

/// The index of the name that is the step column: the user's choice, or else the first of the usual ones.
pub fn find_step(names: &[String], chosen: Option<&str>) -> Option<usize> {
    let exact = chosen.and_then(|chosen| names.iter().position(|name| name == chosen));
    let mut candidates = chosen.into_iter().chain(STEP_COLUMNS);
    exact.or_else(|| candidates.find_map(|step| names.iter().position(|name| name.eq_ignore_ascii_case(step))))
}

/// Only a file that the user named can do without a step column.
pub fn require_step(step: Option<&String>, options: &Options) -> Result<()> {
    if step.is_some() || options.direct {
        return Ok(());
    }
    Err(Error::value("NO_STEP_COLUMN", "it has no step column; open the file by itself to draw it by row number"))
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Step,
    WallTime,
    /// These four make a long table, in a row that has both a tag and a value. Elsewhere they are metrics.
    Run,
    Tag,
    Value,
    Superseded,
    Metric,
    Unnamed,
}

struct Field {
    name: String,
    role: Role,
    column: Option<ColumnId>,
    /// The first cell that was neither a number nor blank: line, offset, text.
    text: Option<(u64, u64, String)>,
}

/// A field's number, and the cell's trimmed text.
pub type Cell<'a> = (usize, &'a [u8]);

pub struct Rows {
    pub state: State,
    pub chosen_step: Option<String>,
    names: Names,
    fields: Vec<Field>,
    /// The run, tag and column of a long table's previous row.
    previous: Option<(Vec<u8>, Vec<u8>, ColumnId)>,
    pub points: u64,
    pub from_start: bool,
}

/// Undoes the apostrophe by which our exports keep a name from being run as a formula.
fn unguard(name: &[u8]) -> String {
    let guarded = matches!(name, [b'\'', b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\'', ..]);
    to_string(&name[usize::from(guarded)..])
}

impl Rows {
    pub fn new(state: State, chosen_step: Option<String>) -> Self {
        let from_start = state.rows == 0;
        Self { state, chosen_step, names: Names::default(), fields: Vec::new(), previous: None, points: 0, from_start }
    }

    fn role(&self, name: &str) -> Role {
        let is = |word: &str| name.eq_ignore_ascii_case(word);
        match name {
            "" => Role::Unnamed,
            _ if self.state.step.as_deref() == Some(name) => Role::Step,
            _ if is("wall time") || is("wall_time") => Role::WallTime,
            _ if is("run") => Role::Run,
            _ if is("tag") || is("metric") => Role::Tag,
            _ if is("value") => Role::Value,
            _ if is("superseded") => Role::Superseded,
            _ => Role::Metric,
        }
    }

    pub fn field(&mut self, name: &[u8]) -> Result<usize> {
        if self.fields.len() > limits::TAGS || name.len() > limits::NAME_BYTES {
            let message = format!("more than {} columns, or {} bytes in a name", limits::TAGS, limits::NAME_BYTES);
            return Err(Error::value("LIMIT", message));
        }
        let id = self.names.intern(&[name]);
        if id == self.fields.len() {
            let name = unguard(name);
            self.fields.push(Field { role: self.role(&name), name, column: None, text: None });
        }
        Ok(id)
    }

    pub fn set_step(&mut self, step: Option<String>) {
        self.state.step = step;
        for i in 0..self.fields.len() {
            self.fields[i].role = self.role(&self.fields[i].name);
        }
    }

    /// `offset` is where the row starts, and `state.lines` counts the lines before it.
    pub fn push(&mut self, cells: &[Cell], offset: u64, out: &mut Output) -> Result<()> {
        if self.state.decimal == 0 {
            self.state.decimal = cells.iter().find_map(|(_, text)| decimal_mark(text)).unwrap_or(0).into();
        }
        let decimal = self.state.decimal as u8;
        let mut by_role: [Option<Cell>; 6] = [None; 6];
        for &cell in cells {
            if let Some(slot) = by_role.get_mut(self.fields[cell.0].role as usize) {
                *slot = Some(cell);
            }
        }
        let [step, time, run, tag, value, superseded] = by_role.map(|cell| cell.map(|(_, text)| text));
        let has_numbers = || cells.iter().any(|(_, text)| parse(text, decimal).is_some());
        let step = match &self.state.step {
            None if has_numbers() => self.state.rows as f64,
            None => return Ok(()),
            Some(name) => match step.and_then(|text| parse(text, decimal)).filter(|step| step.is_finite()) {
                Some(step) => step,
                None => {
                    if has_numbers() {
                        let (line, text) = (self.state.lines + 1, excerpt(step.unwrap_or_default()));
                        out.report(
                            "skipped",
                            offset,
                            format!("line {line}: skipped a row whose \"{name}\" is \"{text}\", not a step"),
                        );
                    }
                    return Ok(());
                }
            },
        };
        self.state.rows += 1;
        let time = time.and_then(|text| parse(text, decimal)).unwrap_or(f64::NAN);

        if let (Some(tag), Some(value)) = (tag, value) {
            let Some(value) = parse(value, decimal) else {
                by_role[Role::Value as usize].into_iter().for_each(|cell| self.note_text(cell, offset));
                return Ok(());
            };
            let is_true = |flag: &[u8]| flag == b"1" || flag.eq_ignore_ascii_case(b"true");
            out.builder.mark = superseded.map_or(0, |flag| if is_true(flag) { SUPERSEDED } else { KEPT });
            let column = self.long_column(run.unwrap_or_default(), tag, out)?;
            out.builder.push(column, [step, time, value]);
            self.points += 1;
            return Ok(());
        }
        for &(id, text) in cells {
            let field = &mut self.fields[id];
            if text.is_empty() || matches!(field.role, Role::Step | Role::WallTime | Role::Unnamed) {
                continue;
            }
            let Some(value) = parse(text, decimal) else {
                self.note_text((id, text), offset);
                continue;
            };
            let column = match field.column {
                Some(column) => column,
                None => *field.column.insert(out.builder.scalar_column(None, &field.name)?),
            };
            out.builder.push(column, [step, time, value]);
            self.points += 1;
        }
        Ok(())
    }

    fn long_column(&mut self, run: &[u8], tag: &[u8], out: &mut Output) -> Result<ColumnId> {
        if let Some((previous_run, previous_tag, column)) = &self.previous
            && previous_run == run
            && previous_tag == tag
        {
            return Ok(*column);
        }
        let column = out.builder.scalar_column((!run.is_empty()).then(|| unguard(run)).as_deref(), &unguard(tag))?;
        self.previous = Some((run.to_vec(), tag.to_vec(), column));
        Ok(column)
    }

    #[cold]
    fn note_text(&mut self, (id, text): Cell, offset: u64) {
        if self.fields[id].text.is_none() && !is_missing(text) {
            self.fields[id].text = Some((self.state.lines + 1, offset, excerpt(text)));
        }
    }

    /// Reports, once, each column with text where numbers were to be expected. Columns of plain words are no loss.
    pub fn report_text(&mut self, out: &mut Output) {
        for field in &self.fields {
            let Some((line, offset, text)) = &field.text else { continue };
            let ambiguous = parse(text.as_bytes(), b'.').is_some();
            let with_unit =
                text.strip_suffix('%').is_some_and(|number| parse(number.trim_end().as_bytes(), b'.').is_some());
            let expected = field.column.is_some() || field.role == Role::Value || ambiguous || with_unit;
            if expected && !self.state.reported.contains(&field.name) {
                let cause =
                    if ambiguous { "may have a decimal comma or a thousands separator" } else { "is not a number" };
                let message = format!(
                    "line {line}, column \"{}\": \"{text}\" {cause}, so it and any like it give no point",
                    field.name
                );
                out.report("skipped", *offset, message);
                self.state.reported.push(field.name.clone());
            }
        }
    }
}
