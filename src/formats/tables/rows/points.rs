//! Hands the numbers of a placed row to the builder, under their runs and tags.

use super::{ByRole, Line, Rows, is_overlong};
use crate::base::error::Result;
use crate::base::text::decode_name;
use crate::batch::{ColumnId, KEPT, Output, ProblemKind, SUPERSEDED};
use crate::formats::tables::chart;
use crate::formats::tables::fields::{Cell, DRAWN, REPORTED, Role};
use crate::formats::tables::kinds::{Kind, TRAINING};
use crate::formats::tables::steps::Place;
use crate::formats::tables::text::unquote;

impl Rows {
    #[inline(always)]
    pub(super) fn push_wide(&mut self, line: Line, place: Place, time: f64, out: &mut Output) -> Result<()> {
        for (i, cell) in line.cells.iter().enumerate() {
            let field = &self.fields[cell.field];
            match (cell.number, field.column) {
                (Some(number), Some(column)) if field.role != Role::Step && field.owner == place.kind => {
                    out.builder.push(column, [place.step, time, number]);
                }
                _ if matches!(field.role, Role::Step | Role::WallTime | Role::Unnamed | Role::Overlong) => {}
                _ if field.role == Role::Extreme => self.note_extreme(i, line, out),
                // The training rows tell which epoch a step is in.
                _ if field.role == Role::Epoch && place.kind != TRAINING => {}
                (Some(number), _) => {
                    if let Some(column) = self.wide_column(cell.field, place.kind, line.offset, out)? {
                        out.builder.push(column, [place.step, time, number]);
                    }
                }
                (None, _) if cell.start < cell.end => self.note_text(cell, line, out),
                (None, _) => {}
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn wide_column(&mut self, id: usize, kind: Kind, offset: u64, out: &mut Output) -> Result<Option<ColumnId>> {
        let field = &mut self.fields[id];
        if let Some((offset, message)) = field.held_back.take() {
            field.flags |= REPORTED;
            out.report(ProblemKind::Skipped, offset, message);
        }
        if !field.claim(kind) {
            let tag = self.prefixed(kind, self.fields[id].name.as_bytes());
            return self.series_column([&[], &tag], decode_name, offset, out);
        }
        let column = match chart::run_and_tag(&field.name).filter(|_| self.state.is_chart) {
            Some((run, tag)) => out.builder.scalar_column(Some(run), tag)?,
            None => out.builder.scalar_column(None, &field.name)?,
        };
        field.column = Some(column);
        Ok(field.column)
    }

    #[inline(always)]
    pub(super) fn push_long(
        &mut self,
        [tag, value]: [&Cell; 2],
        by_role: &ByRole,
        line: Line,
        place: Place,
        time: f64,
        out: &mut Output,
    ) -> Result<()> {
        let Some(number) = value.number else {
            self.note_text(value, line, out);
            return Ok(());
        };
        let is_true = |flag: &Cell| flag.number == Some(1.0) || flag.text(line.bytes).eq_ignore_ascii_case(b"true");
        out.builder.mark =
            by_role.get(Role::Superseded).map_or(0, |flag| if is_true(flag) { SUPERSEDED } else { KEPT });
        self.fields[value.field].flags |= DRAWN;
        let decode = if self.state.delimiter == 0 { decode_name } else { unquote };
        let run = by_role.get(Role::Run).map_or(&[][..], |cell| cell.text(line.bytes));
        let tag = tag.text(line.bytes);
        // Only a table with kinds of rows needs to remember its tags from one read to the next.
        let has_kinds = by_role.get(Role::Kind).is_some() || place.kind != TRAINING;
        let column = if has_kinds && !self.claim_tag(tag, place.kind, line.offset, out)? {
            self.series_column([run, &self.prefixed(place.kind, tag)], decode, line.offset, out)?
        } else {
            self.series_column([run, tag], decode, line.offset, out)?
        };
        if let Some(column) = column {
            out.builder.push(column, [place.step, time, number]);
        }
        Ok(())
    }

    /// Whether the tag's plain name is this kind's.
    fn claim_tag(&mut self, tag: &[u8], kind: Kind, offset: u64, out: &mut Output) -> Result<bool> {
        let id = self.field(decode_name(tag).as_bytes(), offset, out)?;
        Ok(self.fields[id].role == Role::Overlong || self.fields[id].claim(kind))
    }

    fn prefixed(&self, kind: Kind, tag: &[u8]) -> Vec<u8> {
        [self.state.steps.kinds.word(kind), b"/", tag].concat()
    }

    /// The column of a run and a tag, unless either name is over the limit.
    #[inline(always)]
    pub(super) fn series_column(
        &mut self,
        names: [&[u8]; 2],
        decode: fn(&[u8]) -> String,
        offset: u64,
        out: &mut Output,
    ) -> Result<Option<ColumnId>> {
        let id = self.series.intern(names);
        if id == self.columns.len() {
            self.add_series(names.map(decode), offset, out)?;
        }
        Ok(self.columns[id])
    }

    #[inline(never)]
    fn add_series(&mut self, [run, tag]: [String; 2], offset: u64, out: &mut Output) -> Result<()> {
        let column = match [&run, &tag].into_iter().find(|name| is_overlong(name.as_bytes())) {
            Some(name) => {
                // Which reports it, once for the whole file.
                self.field(name.as_bytes(), offset, out)?;
                None
            }
            None => Some(out.builder.scalar_column((!run.is_empty()).then_some(&run), &tag)?),
        };
        self.columns.push(column);
        Ok(())
    }
}
