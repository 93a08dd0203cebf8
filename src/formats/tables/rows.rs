//! Turns rows of named cells into points, whichever syntax they came in.

use super::lookup::Lookup;
use super::number::{is_missing, looks_numeric};
use super::options::Options;
use super::plain::{Plain, Target};
use super::state::State;
use super::text::{excerpt, unquote};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::decode_name;
use crate::batch::{ColumnId, KEPT, Output, ProblemKind, SUPERSEDED};

const STEP_COLUMNS: &str =
    "step global_step _step time/total_timesteps training_iteration round round_num key iteration iter epoch";

/// The index of the name that is the step column: the user's choice, or else the first of the usual ones.
pub fn find_step(names: &[String], chosen: Option<&str>) -> Option<usize> {
    let exact = chosen.and_then(|chosen| names.iter().position(|name| name == chosen));
    let mut candidates = chosen.into_iter().chain(STEP_COLUMNS.split(' '));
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
    /// These six make a long table, in a row that has both a tag and a value. Elsewhere they are metrics.
    Run,
    Tag,
    /// In this order, these two stand in for a missing tag column, unless they hold a number.
    MetricName,
    Name,
    Value,
    Superseded,
    Metric,
    Unnamed,
}

const ROLES: [(&str, Role); 14] = [
    ("", Role::Unnamed),
    ("wall time", Role::WallTime),
    ("wall_time", Role::WallTime),
    ("run", Role::Run),
    ("run_id", Role::Run),
    ("run_name", Role::Run),
    ("tag", Role::Tag),
    ("metric", Role::MetricName),
    ("metric_name", Role::MetricName),
    ("variable", Role::MetricName),
    ("key", Role::Name),
    ("name", Role::Name),
    ("value", Role::Value),
    ("superseded", Role::Superseded),
];

/// Flags of a field, which outlast a read.
const DRAWN: u8 = 1;
const REPORTED: u8 = 2;

struct Field {
    name: String,
    role: Role,
    column: Option<ColumnId>,
    flags: u8,
    /// The offset of its first word and what to say about it, should the column turn out to hold numbers.
    held_back: Option<(u64, String)>,
}

/// A span of its row's bytes.
#[derive(Clone, Copy)]
pub struct Cell {
    pub field: usize,
    pub start: usize,
    pub end: usize,
    pub number: Option<f64>,
}

impl Cell {
    #[inline(always)]
    pub fn text<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        &row[self.start..self.end]
    }
}

#[derive(Default)]
pub struct Rows {
    pub state: State,
    names: Lookup,
    fields: Vec<Field>,
    /// A long table's pairs of run and tag, and the column of each.
    series: Lookup,
    columns: Vec<ColumnId>,
}

impl Rows {
    pub fn new(mut state: State) -> Self {
        let names = std::mem::take(&mut state.fields);
        let flags = std::mem::take(&mut state.flags);
        let mut rows = Self { state, ..Self::default() };
        for (name, flags) in names.iter().zip(flags) {
            // A Latin-1 name may have grown past the limit as UTF-8. Its flags are lost, but its rows are still read.
            if let Ok(id) = rows.field(name.as_bytes()) {
                rows.fields[id].flags = flags;
            }
        }
        rows
    }

    /// All that `new` needs to go on from here.
    pub fn snapshot(&self) -> State {
        let mut state = self.state.clone();
        for field in &self.fields {
            state.fields.push(field.name.clone());
            state.flags.push(field.flags);
        }
        state
    }

    pub fn has_points(&self) -> bool {
        self.fields.iter().any(|field| field.flags & DRAWN != 0)
    }

    fn located(&self, message: &str) -> String {
        format!("line {}: {message}", self.state.lines + 1)
    }

    /// About the current line.
    pub fn report(&self, kind: ProblemKind, offset: u64, message: &str, out: &mut Output) {
        out.report(kind, offset, self.located(message));
    }

    pub fn past_limit(&self, message: &str) -> Error {
        Error::value("LIMIT", self.located(message))
    }

    fn role(&self, name: &str) -> Role {
        if self.state.step.as_deref() == Some(name) {
            return Role::Step;
        }
        ROLES.iter().find(|(word, _)| name.eq_ignore_ascii_case(word)).map_or(Role::Metric, |&(_, role)| role)
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.names.contains([&[], name.as_bytes()])
    }

    pub fn field(&mut self, name: &[u8]) -> Result<usize> {
        if self.fields.len() > limits::TAGS || name.len() > limits::NAME_BYTES {
            return Err(self.past_limit("the table is over the limit of 100,000 columns, or of 4,096 bytes in a name"));
        }
        let id = self.names.intern([&[], name]);
        if id == self.fields.len() {
            let name = decode_name(name);
            self.fields.push(Field { role: self.role(&name), name, column: None, flags: 0, held_back: None });
        }
        Ok(id)
    }

    pub fn set_step(&mut self, step: &str) -> Result<()> {
        let former = self.state.step.replace(step.into()).unwrap_or_default();
        for name in [&former, step] {
            let id = self.field(name.as_bytes())?;
            self.fields[id].role = self.role(name);
        }
        Ok(())
    }

    /// The cells are spans of `row`, which starts at `offset`. `state.lines` counts the lines before it.
    pub fn push(&mut self, cells: &[Cell], row: &[u8], offset: u64, out: &mut Output) -> Result<()> {
        let mut by_role: [Option<&Cell>; Role::Metric as usize] = Default::default();
        for cell in cells {
            if let Some(slot @ None) = by_role.get_mut(self.fields[cell.field].role as usize) {
                *slot = Some(cell);
            }
        }
        let [step_cell, time, run, tag, metric_name, name, value, superseded] = by_role;
        let step = match step_cell.and_then(|cell| cell.number) {
            Some(step) if step.is_finite() => step,
            _ if cells.iter().all(|cell| cell.number.is_none()) => return Ok(()),
            _ => match &self.state.step {
                None => self.state.rows as f64,
                Some(name) => {
                    let text = excerpt(step_cell.map_or(&[], |cell| cell.text(row)));
                    let what = if text.is_empty() { "missing".into() } else { format!("\"{text}\", not a step") };
                    self.report(
                        ProblemKind::Skipped,
                        offset,
                        &format!("skipped a row whose \"{name}\" is {what}"),
                        out,
                    );
                    return Ok(());
                }
            },
        };
        self.state.rows += 1;
        let time = time.and_then(|cell| cell.number).unwrap_or(f64::NAN);
        let run_name = run.map_or(&[][..], |cell| cell.text(row));

        let stand_in = metric_name.or(name).filter(|cell| cell.number.is_none());
        if let Some(tag) = tag.or(stand_in)
            && let Some(value) = value
            && tag.start < tag.end
        {
            for cell in cells {
                if cell.number.is_some() && self.fields[cell.field].role == Role::Metric {
                    self.report_once(cell.field, offset, "is not drawn, since each row names a tag and its value", out);
                }
            }
            let Some(number) = value.number else {
                self.note_text(value, row, offset, out);
                return Ok(());
            };
            let is_true = |flag: &Cell| flag.number == Some(1.0) || flag.text(row).eq_ignore_ascii_case(b"true");
            out.builder.mark = superseded.map_or(0, |flag| if is_true(flag) { SUPERSEDED } else { KEPT });
            self.fields[value.field].flags |= DRAWN;
            let column = self.long_column(run_name, tag.text(row), out)?;
            out.builder.push(column, [step, time, number]);
            return Ok(());
        }
        if let Some(run) = run {
            self.note_run(run, run_name, offset, out);
        }
        for cell in cells {
            match (cell.number, self.fields[cell.field].column) {
                (Some(number), Some(column)) if self.fields[cell.field].role != Role::Step => {
                    out.builder.push(column, [step, time, number]);
                }
                _ if matches!(self.fields[cell.field].role, Role::Step | Role::WallTime | Role::Unnamed) => {}
                (Some(number), _) => self.first_point(cell.field, [step, time, number], out)?,
                (None, _) if cell.start < cell.end => self.note_text(cell, row, offset, out),
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// Prepares `plain` for rows of these fields, unless they need more than it can do.
    pub fn plan(&self, fields: &[usize], plain: &mut Plain) {
        plain.time = None;
        for (i, field) in fields.iter().map(|&id| &self.fields[id]).enumerate() {
            let target = match field.role {
                Role::Run | Role::Tag | Role::MetricName | Role::Name => return plain.cells.clear(),
                Role::Step | Role::WallTime | Role::Unnamed => Target::Nowhere,
                _ => field.column.map_or(Target::Unknown, Target::Column),
            };
            plain.time = plain.time.or((field.role == Role::WallTime).then_some(i));
            plain.cells.push((target, 0.0));
        }
    }

    #[inline(never)]
    fn first_point(&mut self, id: usize, point: [f64; 3], out: &mut Output) -> Result<()> {
        let field = &mut self.fields[id];
        let column = *field.column.insert(out.builder.scalar_column(None, &field.name)?);
        field.flags |= DRAWN;
        if let Some((offset, message)) = field.held_back.take() {
            field.flags |= REPORTED;
            out.report(ProblemKind::Skipped, offset, message);
        }
        out.builder.push(column, point);
        Ok(())
    }

    fn long_column(&mut self, run: &[u8], tag: &[u8], out: &mut Output) -> Result<ColumnId> {
        let id = self.series.intern([run, tag]);
        if id == self.columns.len() {
            let name = if self.state.delimiter == 0 { decode_name } else { unquote };
            self.columns.push(out.builder.scalar_column((!run.is_empty()).then(|| name(run)).as_deref(), &name(tag))?);
        }
        Ok(self.columns[id])
    }

    fn about(&self, id: usize, message: &str) -> String {
        self.located(&format!("column \"{}\" {message}", self.fields[id].name))
    }

    fn report_once(&mut self, id: usize, offset: u64, message: &str, out: &mut Output) {
        if self.fields[id].flags & REPORTED == 0 {
            self.fields[id].flags |= REPORTED;
            out.report(ProblemKind::Skipped, offset, self.about(id, message));
        }
    }

    /// Says so if a wide table holds several runs, since a table is drawn as one.
    fn note_run(&mut self, cell: &Cell, name: &[u8], offset: u64, out: &mut Output) {
        if self.state.run.is_empty() {
            self.state.run = name.into();
        } else if self.state.run != name && !name.is_empty() {
            let message = "names several runs, which are drawn as one; use the columns run, tag, step and value";
            self.report_once(cell.field, offset, message, out);
        }
    }

    /// Reports, once, each column with text where numbers were to be expected. Columns of plain words are no loss.
    #[inline(never)]
    fn note_text(&mut self, cell: &Cell, row: &[u8], offset: u64, out: &mut Output) {
        let field = &self.fields[cell.field];
        let text = cell.text(row).trim_ascii();
        if field.flags & REPORTED != 0 || field.held_back.is_some() || is_missing(text) {
            return;
        }
        let ambiguous = text.contains(&b',') && looks_numeric(text);
        let cause = if ambiguous { "may have a decimal comma or a thousands separator" } else { "is not a number" };
        let message = format!("has \"{}\", which {cause}, so it and any like it give no point", excerpt(text));
        let percentage = text.strip_suffix(b"%").is_some_and(|number| looks_numeric(number.trim_ascii()));
        if field.flags & DRAWN != 0 || field.role == Role::Value || ambiguous || percentage {
            self.report_once(cell.field, offset, &message, out);
        } else {
            self.fields[cell.field].held_back = Some((offset, self.about(cell.field, &message)));
        }
    }
}
