//! Turns rows of named cells into points, whichever syntax they came in.

mod long;
mod notes;
mod points;

use super::fields::{Cell, DRAWN, Field, OVERLONG, Role};
use super::kinds::TRAINING;
use super::lookup::Lookup;
use super::number::is_missing;
use super::plain::{Plain, Target};
use super::state::State;
use super::steps::{Place, Row};
use super::text::excerpt;
use super::vocabulary::rank;
use crate::base::error::Result;
use crate::base::limits::{NAME_BYTES, TAGS};
use crate::base::text::decode_name;
use crate::batch::{ColumnId, Output};
use std::mem::take;

#[derive(Default)]
pub struct Rows {
    pub state: State,
    names: Lookup,
    fields: Vec<Field>,
    /// Pairs of run and tag that are no field's own, and the column of each, unless a name is over the limit.
    series: Lookup,
    columns: Vec<Option<ColumnId>>,
    /// By field, the position of its number in the latest JSON row that had one.
    positions: Vec<usize>,
}

/// One row. Its cells are spans of `bytes`, which start at `offset` in the file.
#[derive(Clone, Copy)]
struct Line<'a> {
    cells: &'a [Cell],
    bytes: &'a [u8],
    offset: u64,
}

/// A row's first cell in each role that has a use for one.
struct ByRole<'a>([Option<&'a Cell>; Role::Metric as usize]);

impl<'a> ByRole<'a> {
    #[inline(always)]
    fn get(&self, role: Role) -> Option<&'a Cell> {
        self.0[role as usize]
    }
}

/// As text, in which a name in Latin-1 grows.
#[inline(always)]
fn is_overlong(name: &[u8]) -> bool {
    name.len() > NAME_BYTES || (2 * name.len() > NAME_BYTES && decode_name(name).len() > NAME_BYTES)
}

impl Rows {
    pub fn new(mut state: State) -> Self {
        let known = take(&mut state.fields).into_iter().zip(take(&mut state.flags)).zip(take(&mut state.owners));
        let mut rows = Self { state, ..Self::default() };
        for ((name, flags), owner) in known {
            let id = rows.intern(name.as_bytes());
            rows.fields[id].owner = owner;
            rows.set_flags(id, flags);
        }
        rows
    }

    /// All that `new` needs to go on from here.
    pub fn snapshot(&self) -> State {
        let mut state = self.state.clone();
        for field in &self.fields {
            state.fields.push(field.name.clone());
            state.flags.push(field.flags);
            state.owners.push(field.owner);
        }
        state
    }

    pub fn has_points(&self) -> bool {
        self.fields.iter().any(|field| field.flags & DRAWN != 0)
    }

    pub fn step_name(&self) -> String {
        self.state.steps.describe(self.state.step.as_deref())
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.names.contains([&[], name.as_bytes()])
    }

    #[inline(always)]
    fn intern(&mut self, name: &[u8]) -> usize {
        let id = self.names.intern([&[], name]);
        if id == self.fields.len() {
            let name = decode_name(name);
            let role = Role::of(&name, &self.state);
            self.fields.push(Field::new(name, role));
        }
        id
    }

    fn set_flags(&mut self, id: usize, flags: u8) {
        self.fields[id].flags |= flags;
        if flags & OVERLONG != 0 {
            self.fields[id].role = Role::Overlong;
        }
    }

    /// The number for a column's cells. A name that is over the limit is reported, as of the line at `offset`.
    pub fn field(&mut self, name: &[u8], offset: u64, out: &mut Output) -> Result<usize> {
        if self.fields.len() > TAGS {
            return Err(self.past_limit("the table is over the limit of 100,000 columns"));
        }
        if !is_overlong(name) {
            return Ok(self.intern(name));
        }
        Ok(self.overlong_field(name, offset, out))
    }

    #[inline(never)]
    fn overlong_field(&mut self, name: &[u8], offset: u64, out: &mut Output) -> usize {
        let id = self.intern(format!("{}…", excerpt(name)).as_bytes());
        self.set_flags(id, OVERLONG);
        self.note_overlong(id, offset, out);
        id
    }

    pub fn set_step(&mut self, step: &str) {
        let former = self.state.step.replace(step.into()).unwrap_or_default();
        for name in [&former, step] {
            let id = self.intern(name.as_bytes());
            self.fields[id].role = Role::of(name, &self.state);
        }
    }

    /// The cells are spans of `bytes`, which start at `offset`. `state.lines` counts the lines before them.
    pub fn push(&mut self, cells: &[Cell], bytes: &[u8], offset: u64, out: &mut Output) -> Result<()> {
        let line = Line { cells, bytes, offset };
        let mut by_role = ByRole(Default::default());
        let mut row = Row::default();
        for cell in cells {
            let field = &self.fields[cell.field];
            if let Some(slot @ None) = by_role.0.get_mut(field.role as usize) {
                *slot = Some(cell);
            }
            if cell.number.is_some() && field.role.is_metric() && field.role != Role::Epoch {
                row.familiar += u32::from(field.is_drawn_for_training());
                row.novel += u32::from(!field.is_drawn_for_training());
            }
        }
        let Some(place) = self.place(row, &by_role, line, out) else { return Ok(()) };
        self.state.rows += 1;
        let time = by_role.get(Role::WallTime).and_then(|cell| cell.number).unwrap_or(f64::NAN);

        let stand_in = by_role.get(Role::MetricName).or(by_role.get(Role::Name)).filter(|cell| cell.number.is_none());
        if let Some(tag) = by_role.get(Role::Tag).or(stand_in)
            && let Some(value) = by_role.get(Role::Value)
            && tag.start < tag.end
        {
            if row.familiar + row.novel > 0 || by_role.get(Role::Epoch).is_some() {
                self.note_undrawn(line, out);
            }
            return self.push_long([tag, value], &by_role, line, place, time, out);
        }
        if let Some(run) = by_role.get(Role::Run) {
            self.note_run(run, line, out);
        }
        self.push_wide(line, place, time, out)
    }

    /// `None` if the row has no number, or is reported as having no step.
    #[inline(always)]
    fn place(&mut self, mut row: Row, by_role: &ByRole, line: Line, out: &mut Output) -> Option<Place> {
        let step = by_role.get(Role::Step).or(by_role.get(Role::Length));
        row.counter = step.and_then(Cell::finite);
        row.epoch = by_role.get(Role::Epoch).and_then(Cell::finite);
        let is_ordinary = row.novel == 0 && row.epoch.is_none() && by_role.get(Role::Kind).is_none();
        if let Some(counter) = row.counter.filter(|_| is_ordinary && !self.state.steps.is_cumulative())
            && let Some(step) = self.state.steps.follow(counter, None)
        {
            return Some(Place { step, kind: TRAINING });
        }
        self.place_slowly(row, step, by_role, line, out)
    }

    #[inline(never)]
    fn place_slowly(
        &mut self,
        mut row: Row,
        step: Option<&Cell>,
        by_role: &ByRole,
        line: Line,
        out: &mut Output,
    ) -> Option<Place> {
        if row.counter.is_none() {
            if line.cells.iter().all(|cell| cell.number.is_none()) {
                return None;
            }
            if self.state.step.is_none() {
                row.counter = Some(self.state.rows as f64);
            } else if step.is_some_and(|cell| !is_missing(cell.text(line.bytes))) {
                self.note_no_step(step, line, out);
                return None;
            }
        }
        let label = by_role.get(Role::Kind).filter(|cell| cell.number.is_none() && !is_missing(cell.text(line.bytes)));
        let word = match label {
            Some(cell) => cell.text(line.bytes),
            None if row.counter.is_none() && self.counts_validation(line) => b"val",
            None => b"",
        };
        let place = self.state.steps.place(&row, word);
        if let Some(label) = label {
            self.note_label(label, line, out);
        }
        if place.is_none() {
            self.note_no_step(step, line, out);
        }
        place
    }

    /// Whether the row has a step column of its own, such as `eval/step`.
    #[inline(never)]
    fn counts_validation(&self, line: Line) -> bool {
        let is_counter = |cell: &Cell| rank(&self.fields[cell.field].name).is_some_and(|rank| rank.is_evaluation);
        line.cells.iter().any(|cell| cell.number.is_some() && is_counter(cell))
    }

    /// Prepares `plain` for rows of these fields, unless they need more than it can do.
    pub fn plan(&self, fields: &[usize], plain: &mut Plain) {
        plain.time = None;
        plain.epoch = None;
        for (i, field) in fields.iter().map(|&id| &self.fields[id]).enumerate() {
            let target = match field.role {
                Role::Run | Role::Tag | Role::MetricName | Role::Name | Role::Extreme => return plain.cells.clear(),
                Role::Step | Role::WallTime | Role::Unnamed | Role::Overlong => Target::Nowhere,
                _ => field.column.filter(|_| field.is_drawn_for_training()).map_or(Target::Unknown, Target::Column),
            };
            plain.time = plain.time.or((field.role == Role::WallTime).then_some(i));
            plain.epoch = plain.epoch.or((field.role == Role::Epoch).then_some(i));
            plain.cells.push((target, 0.0));
        }
    }
}
