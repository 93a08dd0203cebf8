//! Says what was left out of a table, and mostly once for each column.

use super::{Line, Rows};
use crate::base::error::Error;
use crate::batch::{Output, ProblemKind};
use crate::formats::tables::fields::{Cell, DRAWN, REPORTED, Role};
use crate::formats::tables::number::{is_missing, looks_numeric};
use crate::formats::tables::text::excerpt;

impl Rows {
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

    fn about(&self, id: usize, message: &str) -> String {
        self.located(&format!("column \"{}\" {message}", self.fields[id].name))
    }

    fn report_once(&mut self, id: usize, offset: u64, message: &str, out: &mut Output) {
        if self.fields[id].flags & REPORTED == 0 {
            self.fields[id].flags |= REPORTED;
            out.report(ProblemKind::Skipped, offset, self.about(id, message));
        }
    }

    /// Keeps the later of two numbers that a JSON record gives one metric, as `{"a/b": 1, "a": {"b": 2}}` does.
    pub fn drop_namesakes(&mut self, cells: &mut [Cell], offset: u64, out: &mut Output) {
        self.positions.resize(self.fields.len(), 0);
        for position in 0..cells.len() {
            let Cell { field, number: Some(number), .. } = cells[position] else { continue };
            let earlier = std::mem::replace(&mut self.positions[field], position);
            if earlier < position && cells[earlier].field == field && self.fields[field].role.is_metric() {
                let cell = &mut cells[earlier];
                cell.end = cell.start;
                if cell.number.take().is_some_and(|lost| lost.to_bits() != number.to_bits()) {
                    let message =
                        "has two values in one record, once nested keys are joined by \"/\"; the later is kept";
                    self.report_once(field, offset, message, out);
                }
            }
        }
    }

    /// Says so if a wide table holds several runs, since a table is drawn as one.
    pub(super) fn note_run(&mut self, cell: &Cell, Line { bytes, offset, .. }: Line, out: &mut Output) {
        let name = cell.text(bytes);
        if self.state.run.is_empty() {
            self.state.run = name.into();
        } else if self.state.run != name && !name.is_empty() {
            let message = "names several runs, which are drawn as one; use the columns run, tag, step and value";
            self.report_once(cell.field, offset, message, out);
        }
    }

    /// Reports, once, each column with text where numbers were to be expected. Columns of plain words are no loss.
    #[inline(never)]
    pub(super) fn note_text(&mut self, cell: &Cell, Line { bytes, offset, .. }: Line, out: &mut Output) {
        let field = &self.fields[cell.field];
        let text = cell.text(bytes).trim_ascii();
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

    pub(super) fn note_no_step(&self, step: Option<&Cell>, line: Line, out: &mut Output) {
        let name = self.state.step.as_deref().unwrap_or_default();
        let text = excerpt(step.map_or(&[], |cell| cell.text(line.bytes)));
        let what = if text.is_empty() { "missing".into() } else { format!("\"{text}\", not a step") };
        self.report(ProblemKind::Skipped, line.offset, &format!("skipped a row whose \"{name}\" is {what}"), out);
    }

    /// The other numbers in a row of a long table.
    pub(super) fn note_undrawn(&mut self, line: Line, out: &mut Output) {
        for cell in line.cells {
            if cell.number.is_some() && self.fields[cell.field].role.is_metric() {
                self.report_once(
                    cell.field,
                    line.offset,
                    "is not drawn, since each row names a tag and its value",
                    out,
                );
            }
        }
    }

    /// Says so if the word did not become that of a kind.
    pub(super) fn note_label(&mut self, cell: &Cell, line: Line, out: &mut Output) {
        if self.state.steps.kinds.find(cell.text(line.bytes)).is_none() {
            let message =
                "has too many words, or too long ones, to tell kinds of rows apart; the rest count as training";
            self.report_once(cell.field, line.offset, message, out);
        }
    }

    pub(super) fn note_overlong(&mut self, id: usize, offset: u64, out: &mut Output) {
        let field = &mut self.fields[id];
        if field.flags & REPORTED == 0 {
            field.flags |= REPORTED;
            let message =
                format!("skipped the points of \"{}\", whose name is over the limit of 4,096 bytes", field.name);
            self.report(ProblemKind::Damage, offset, &message, out);
        }
    }

    /// The extremes of a single run mostly repeat its line, and are then no loss.
    pub(super) fn note_extreme(&mut self, index: usize, line: Line, out: &mut Output) {
        let own_line = line.cells[..index].iter().rfind(|cell| self.fields[cell.field].role != Role::Extreme);
        let extreme = line.cells[index].finite();
        if !self.state.lost_extremes && extreme.is_some() && extreme != own_line.and_then(Cell::finite) {
            self.state.lost_extremes = true;
            let message = "the chart's __MIN and __MAX columns are not drawn, though they differ from its lines";
            self.report(ProblemKind::Skipped, line.offset, message, out);
        }
    }
}
