//! Collects a reader's points into columns.

use super::{Batch, CHUNK_POINTS, Chunk, Column, Kind, Payload, Point};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::names::Names;

/// Stays valid for the builder's life, across `take`.
pub type ColumnId = usize;

struct Open {
    column: Column,
    /// Points not yet in a chunk. They share `mark`.
    points: Vec<Point>,
    mark: u32,
    /// Whether the store has heard of this column.
    announced: bool,
    /// It has a name over the limit, so its points go nowhere.
    skipped: bool,
}

impl Open {
    #[cold]
    #[inline(never)]
    fn push_slowly(&mut self, point: Point, mark: u32) {
        if self.points.len() >= CHUNK_POINTS || self.mark != mark {
            self.seal();
            self.mark = mark;
        }
        let len = self.points.len();
        self.points.reserve_exact((3 * len).max(4).min(CHUNK_POINTS - len));
        self.points.push(point);
    }

    #[inline(never)]
    fn seal(&mut self) {
        if !self.points.is_empty() && !self.skipped {
            self.column.chunks.push(Chunk::new(&self.points, self.mark));
        }
        self.points.clear();
    }
}

#[derive(Default)]
pub struct Builder {
    names: Names,
    tags: Names,
    open: Vec<Open>,
    /// Everything but the columns.
    pub rest: Batch,
    /// The mark of the points to come.
    pub mark: u32,
    /// The step of the point that was pushed last, until the output takes it.
    pub(super) latest_step: Option<f64>,
    /// A message for each column with a name over the limit. If nobody will report them, such a name is an error.
    pub(super) skips: Option<Vec<String>>,
}

/// Enough of a name to recognise it by.
fn abridged(name: &str) -> String {
    match name.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

impl Builder {
    pub fn column(&mut self, run: Option<&str>, tag: &str, kind: Kind, plugin: &str) -> Result<ColumnId> {
        let name = [run.unwrap_or_default().as_bytes(), tag.as_bytes(), &[kind as u8]];
        if let Some(id) = self.names.get(&name) {
            return Ok(id);
        }
        let refuse = |what: &str, limit: usize| Err(Error::value("LIMIT", format!("more than {limit} {what}")));
        if name[0].len().max(tag.len()).max(plugin.len()) > limits::NAME_BYTES {
            return self.skipped_column(run, tag);
        }
        if self.tags.intern(&[tag.as_bytes()]) >= limits::TAGS {
            return refuse("tags", limits::TAGS);
        }
        if self.open.len() >= limits::SERIES_PER_READ {
            return refuse("pairs of run and tag", limits::SERIES_PER_READ);
        }
        let run = run.map(String::from);
        let tag = tag.into();
        let plugin = plugin.into();
        let column = Column { run, tag, kind: kind.into(), plugin, ..Column::default() };
        self.open.push(Open { column, points: Vec::new(), mark: self.mark, announced: false, skipped: false });
        Ok(self.names.intern(&name))
    }

    #[cold]
    fn skipped_column(&mut self, run: Option<&str>, tag: &str) -> Result<ColumnId> {
        let cause = format!("more than {} bytes in a name", limits::NAME_BYTES);
        let Some(skips) = self.skips.as_mut().filter(|_| self.open.len() < limits::SERIES_PER_READ) else {
            return Err(Error::value("LIMIT", cause));
        };
        let of_run = run.map(|run| format!(" in run \"{}\"", abridged(run))).unwrap_or_default();
        let message = format!("{cause}; skipped the values of \"{}\"{of_run}", abridged(tag));
        // Having one part, this is no other column's name.
        let id = self.names.intern(&[message.as_bytes()]);
        if id == self.open.len() {
            let column = Column::default();
            self.open.push(Open { column, points: Vec::new(), mark: self.mark, announced: true, skipped: true });
            skips.push(message);
        }
        Ok(id)
    }

    pub fn scalar_column(&mut self, run: Option<&str>, tag: &str) -> Result<ColumnId> {
        self.column(run, tag, Kind::Scalar, "scalars")
    }

    #[inline(always)]
    pub fn push(&mut self, id: ColumnId, point: Point) {
        self.latest_step = Some(point[0]);
        let open = &mut self.open[id];
        if open.points.len() < open.points.capacity() && open.mark == self.mark {
            open.points.push(point);
        } else {
            open.push_slowly(point, self.mark);
        }
    }

    pub fn push_payload(&mut self, id: ColumnId, step: f64, time: f64, payload: Payload) {
        self.push(id, [step, time, 0.0]);
        let open = &mut self.open[id];
        if !open.skipped {
            open.column.payloads.push(payload);
        }
    }

    /// Notes what a value's metadata says about its tag.
    pub fn describe(&mut self, id: ColumnId, display_name: &[u8], description: &[u8]) {
        let column = &mut self.open[id].column;
        // TensorFlow 1 repeats the tag when it is given no name.
        let display_name = if display_name == column.tag.as_bytes() { &[] } else { display_name };
        if !display_name.is_empty() || !description.is_empty() {
            column.about.get_or_insert_default().fill(display_name, description);
        }
    }

    pub fn column_count(&self) -> usize {
        self.open.len()
    }

    /// The runs that columns have named so far, each once.
    pub fn named_runs(&self) -> Vec<&str> {
        let mut seen = Names::default();
        let mut runs = Vec::new();
        for run in self.open.iter().filter_map(|open| open.column.run.as_deref()) {
            if seen.intern(&[run.as_bytes()]) == runs.len() {
                runs.push(run);
            }
        }
        runs
    }

    pub fn restart(&mut self, step: f64) {
        self.rest.restarts.push(step);
        self.mark += 1;
    }

    /// What has been collected since the last call. Marks then count restarts from zero again.
    pub fn take(&mut self) -> Batch {
        let mut batch = std::mem::take(&mut self.rest);
        self.mark -= batch.restarts.len() as u32;
        for open in &mut self.open {
            open.seal();
            if !open.column.chunks.is_empty() || !open.announced {
                let chunks = std::mem::take(&mut open.column.chunks);
                let payloads = std::mem::take(&mut open.column.payloads);
                batch.columns.push(Column { chunks, payloads, ..open.column.clone() });
                open.announced = true;
            }
        }
        batch
    }
}
