//! Reads the rows of a delimited table.

use super::chart;
use super::fields::Role;
use super::plain::Plain;
use super::rows::Rows;
use super::split::Splitter;
use super::state::State;
use super::text::{column_name, is_remark};
use super::vocabulary::find_step;
use crate::base::error::Result;
use crate::base::limits::{TABLE_ROW_BYTES, TAGS};
use crate::base::names::Names;
use crate::batch::{Output, ProblemKind};
use crate::formats::reader::Window;
use memchr::{memchr, memchr_iter};

pub struct Delimited {
    splitter: Splitter,
    plain: Plain,
    /// The role of each column of a long table. Empty while its rows have to go the long way.
    long: Vec<Role>,
    /// The field of each column under the header in force.
    fields: Vec<usize>,
    /// How many columns there are, up to the last that has a name.
    named: usize,
    step: Option<usize>,
    /// A long record is looked at again only when the window has doubled, which keeps the time linear.
    retry_at: usize,
}

impl Delimited {
    pub fn new(state: &State) -> Self {
        let splitter = Splitter::new(state.delimiter as u8, state.decimal as u8);
        Self {
            splitter,
            plain: Plain::default(),
            long: Vec::new(),
            fields: Vec::new(),
            named: 0,
            step: None,
            retry_at: 0,
        }
    }

    fn adopt_header(&mut self, offset: u64, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let header = rows.state.header.clone();
        if let Some(step) = &rows.state.step {
            self.step = find_step(&header, Some(step));
            if let Some(name) = self.step.map(|i| &header[i]).filter(|&name| name != step) {
                rows.set_step(name);
            }
        }
        self.named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.fields.clear();
        let mut seen = Names::default();
        let mut uses = vec![0usize; header.len()];
        for name in &header {
            let uses = &mut uses[seen.intern(&[name.as_bytes()])];
            *uses += 1;
            let unique = match *uses {
                2.. if !name.is_empty() => {
                    let of_run = chart::numbered(name, *uses).filter(|_| rows.state.is_chart);
                    &of_run.unwrap_or_else(|| format!("{name} ({uses})"))
                }
                _ => name,
            };
            self.fields.push(rows.field(unique.as_bytes(), offset, out)?);
        }
        Ok(())
    }

    pub fn read(&mut self, text: &mut Window, stop: u64, last: bool, rows: &mut Rows, out: &mut Output) -> Result<()> {
        if self.fields.is_empty() && !rows.state.header.is_empty() {
            self.adopt_header(text.offset(), rows, out)?;
        }
        if last || text.bytes().len() >= self.retry_at {
            let (delimiter, mark) = self.splitter.marks();
            while text.offset() <= stop {
                let short = if self.long.is_empty() {
                    self.plain.read(text.bytes(), delimiter, mark, &mut rows.state.steps, &mut out.builder)
                } else {
                    rows.read_long(text, &self.long, (delimiter, mark), out)?
                };
                if let Some(len) = short {
                    rows.state.rows += 1;
                    rows.state.lines += 1;
                    text.consume(len);
                    continue;
                }
                let Some(len) = self.splitter.split(text.bytes()) else { break };
                self.row(text, rows, out)?;
                rows.state.lines += self.splitter.lines;
                text.consume(len);
                // A row that could have gone the short way suggests that the next can.
                self.plain.cells.clear();
                self.long.clear();
                let cells = &self.splitter.cells;
                if let Some(step) =
                    self.step.filter(|_| self.splitter.has_plain_cells() && cells.len() == self.fields.len())
                {
                    if cells.iter().all(|cell| cell.number.is_some() || cell.start == cell.end) {
                        self.plain.step = step;
                        rows.plan(&self.fields, &mut self.plain);
                    } else {
                        rows.plan_long(&self.fields, &mut self.long);
                    }
                }
            }
            self.retry_at = (2 * text.bytes().len()).min(TABLE_ROW_BYTES);
        }
        if text.bytes().len() > TABLE_ROW_BYTES && text.offset() <= stop {
            return Err(rows.past_limit("a row is over the limit of 32 MiB; is a quote left open?"));
        }
        Ok(())
    }

    /// Reads what is left at the end of the file: a last line with no line end, or all that follows an open quote.
    pub fn finish(&mut self, text: &mut Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let bytes = text.bytes();
        let closed = self.splitter.split_last(bytes);
        if let Some(quote) = self.splitter.open_quote
            && let Some(end) = memchr(b'\n', &bytes[quote..]).map(|end| quote + end + 1)
        {
            rows.report(ProblemKind::Damage, text.offset(), "skipped a row with a quote that is never closed", out);
            rows.state.lines += memchr_iter(b'\n', &bytes[..end]).count() as u64;
            text.consume(end);
            self.read(text, u64::MAX, true, rows, out)?;
            // Every quote after that one has its pair, so this goes one level deep.
            return self.finish(text, rows, out);
        }
        if closed && (self.splitter.cells.len() >= self.named || bytes.ends_with(b"\r")) {
            return self.row(text, rows, out);
        }
        if !bytes.trim_ascii().is_empty() && !is_remark(bytes) {
            rows.report(
                ProblemKind::Unfinished,
                text.offset(),
                "the row is unfinished, as is normal while training runs",
                out,
            );
        }
        Ok(())
    }

    /// Tells a header that is repeated or changed from a row of units, totals or the like.
    fn is_header(&self, names: &[String], has_numbers: bool, rows: &Rows) -> bool {
        let step = rows.state.step.as_deref();
        let names_step = step.is_some() && names.len() > 1 && find_step(names, step).is_some();
        let is_known = |name: &String| !name.is_empty() && rows.has_field(name);
        match has_numbers {
            true => names_step && names.iter().any(|name| Some(name.as_str()) == step),
            false => names_step || names.iter().any(is_known),
        }
    }

    fn row(&mut self, text: &Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let bytes = text.bytes();
        let offset = text.offset();
        let cells = &self.splitter.cells;
        if cells.len() > TAGS {
            return Err(rows.past_limit("a row is over the limit of 100,000 columns"));
        }
        // Between spaces, a remark's words and numbers would be taken for cells.
        if rows.state.delimiter == u32::from(b' ') && is_remark(bytes) {
            return Ok(());
        }
        let has_step = self.step.and_then(|step| cells.get(step)).is_some_and(|cell| cell.number.is_some());
        if !has_step {
            let first = self.fields.is_empty();
            let has_numbers = cells.iter().any(|cell| cell.number.is_some());
            if !first && (cells.iter().all(|cell| cell.start == cell.end) || is_remark(bytes)) {
                return Ok(());
            }
            if first || !has_numbers || rows.state.step.is_some() {
                let names: Vec<String> = cells.iter().map(|cell| column_name(cell.text(bytes), cell.start)).collect();
                if first || self.is_header(&names, has_numbers, rows) {
                    let unnamed = rows.state.row_names.then(String::new);
                    rows.state.header = unnamed.into_iter().chain(names).collect();
                    return self.adopt_header(offset, rows, out);
                }
            }
            if !has_numbers {
                return Ok(());
            }
        }
        let count = cells.len();
        let width = self.fields.len();
        if count > width && cells[width..].iter().any(|cell| cell.start < cell.end) {
            // Its cells may be under the wrong names.
            rows.report(
                ProblemKind::Damage,
                offset,
                &format!("skipped a row of {count} cells under a header of {width}"),
                out,
            );
            return Ok(());
        }
        if count < self.named && !rows.state.ragged {
            rows.state.ragged = true;
            let message = format!(
                "a row has {count} cells under a header of {}; in it and any like it, the last are taken to be missing",
                self.named
            );
            rows.report(ProblemKind::Damage, offset, &message, out);
        }
        let cells = &mut self.splitter.cells[..count.min(width)];
        let mut i = 0;
        while i < cells.len() {
            cells[i].field = self.fields[i];
            i += 1;
        }
        rows.push(cells, bytes, offset, out)
    }
}
