//! Adds and removes files' data. The cost follows the batch, not what is already stored.

use super::stretches::wraps;
use super::{File, FileId, Part, Run, SeriesId, Store, StoredSeries, Tag, TimeSpan, has_room};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::natural::file_order;
use crate::batch::{Batch, Chunk, Column, KEPT, Kind, Output, Problem, ProblemKind};
use prost::Message;

/// Chunks under this size are joined to the next, so that frequent small refreshes stay compact.
const SMALL_CHUNK: usize = 256;

/// The most that a column can add, payloads apart. Its chunks may be joined to others, and then take less.
fn cost(column: &Column) -> usize {
    let chunks: usize = column.chunks.iter().map(Chunk::heap_bytes).sum();
    let about = column.about.as_ref().map_or(0, |about| about.encoded_len());
    chunks + about + size_of::<Part>()
}

impl Part {
    /// Says so if the step overflows in a chunk that is about to be added.
    fn report_wraps(&self, chunk: &Chunk, out: &mut Output) {
        let mut before = self.chunks.last().map_or(0.0, Chunk::last_step);
        let steps = if chunk.rising { vec![chunk.first_step()] } else { chunk.steps().to_vec() };
        for step in steps {
            if wraps(before, step) {
                let message = format!(
                    "the step jumps from {} to {}, as when a 32-bit counter overflows; every point is kept",
                    before as i64, step as i64
                );
                out.report_without_offset(ProblemKind::Damage, message);
            }
            before = step;
        }
    }

    /// Keeps `bytes`, the size of the file's data, up to date.
    fn push(&mut self, mut chunk: Chunk, provisional: bool, bytes: &mut usize) {
        // Joining only chunks of like size keeps both their number and the work logarithmic.
        while let Some(last) = self.chunks.pop_if(|last| {
            let old = last.count();
            let new = chunk.count();
            !provisional && last.mark == chunk.mark && old.max(new) < SMALL_CHUNK && old < (2 * new).max(32)
        }) {
            *bytes -= last.heap_bytes();
            chunk = Chunk::new(&[last.points(), chunk.points()].concat(), chunk.mark);
        }
        // Most parts of a large sweep hold one chunk, and a vector's first growth is to four.
        if self.chunks.is_empty() {
            self.chunks.reserve_exact(1);
        }
        *bytes += chunk.heap_bytes();
        self.chunks.push(chunk);
    }
}

impl Run {
    /// The series is listed from now on.
    fn parts_of(&mut self, tag: usize) -> &mut Vec<Part> {
        let index = self.find(tag).unwrap_or_else(|index| {
            self.series.insert(index, StoredSeries { tag, parts: Vec::with_capacity(1) });
            index
        });
        &mut self.series[index].parts
    }
}

impl Store {
    /// Starts a file, with nothing in it. With `prefix`, the runs that the file itself names begin with that.
    /// `listed` makes its run exist even if it stays empty.
    pub fn open_file(&mut self, id: FileId, name: &str, run: &str, prefix: &str, listed: bool) {
        self.remove_file(id);
        if self.files.len() <= id {
            self.files.resize_with(id + 1, File::default);
        }
        self.files[id] = File {
            name: name.into(),
            order: file_order(name),
            run: run.into(),
            prefix: prefix.into(),
            ..File::default()
        };
        if listed {
            self.join_run(id, None);
        }
    }

    pub fn remove_file(&mut self, id: FileId) {
        let Some(file) = self.files.get_mut(id).filter(|file| !file.name.is_empty()) else { return };
        self.bytes -= file.bytes;
        self.held -= file.held;
        *file = File::default();
        for run in self.runs.iter_mut().filter(|run| run.files.contains(&id)) {
            run.forget_conclusions();
            run.given_repeats.take_if(|(file, _)| *file == id);
            run.files.retain(|&file| file != id);
            run.series.retain_mut(|series| {
                series.parts.retain(|part| part.file != id);
                !series.parts.is_empty()
            });
            self.structure += 1;
        }
    }

    /// Gives the points of a file that names no runs to another run, as when a tracker's run is renamed.
    pub fn move_file(&mut self, id: FileId, run: String) {
        let from = self.join_run(id, None);
        self.runs[from].files.retain(|&file| file != id);
        let mut moved = Vec::new();
        self.runs[from].series.retain_mut(|series| {
            if let Some(at) = series.parts.iter().position(|part| part.file == id) {
                moved.push((series.tag, series.parts.remove(at)));
            }
            !series.parts.is_empty()
        });
        self.files[id].run = run;
        let to = self.join_run(id, None);
        self.files[id].provisional.iter_mut().for_each(|series| series.run = to);
        for (tag, part) in moved {
            let parts = self.runs[to].parts_of(tag);
            parts.insert(parts.partition_point(|other| !self.files[other.file].comes_after(&self.files[id])), part);
        }
    }

    /// Appends to a file. An error leaves everything that was stored before usable.
    pub fn ingest(&mut self, id: FileId, batch: Batch) -> Result<Vec<Problem>> {
        if id >= self.files.len() {
            return Err(Error::value("UNKNOWN_FILE", "the file was never opened"));
        }
        let points: usize = batch.columns.iter().map(cost).sum();
        self.make_room(points + self.payload_cost(id, &batch.columns) + 8 * batch.restarts.len())?;
        self.bytes -= self.files[id].bytes;
        self.retract(id);
        let problems = self.extend(id, batch);
        self.bytes += self.files[id].bytes;
        problems
    }

    fn extend(&mut self, id: FileId, mut batch: Batch) -> Result<Vec<Problem>> {
        if !batch.restarts.is_empty() {
            self.join_run(id, None);
        }
        let file = &mut self.files[id];
        file.bytes += 8 * batch.restarts.len();
        let earlier = file.restarts.len() as u32;
        file.restarts.append(&mut batch.restarts);
        if !batch.hparams.is_empty() || !batch.layouts.is_empty() {
            file.hparams.append(&mut batch.hparams);
            batch.layouts.into_iter().for_each(|layout| layout.add_to(&mut file.layouts));
            self.structure += 1;
        }
        if batch.step_name.is_some() && batch.step_name != file.step_name {
            file.step_name = batch.step_name;
            self.structure += 1;
        }
        for run in &batch.runs {
            self.join_run(id, Some(run));
        }
        let mut out = Output::default();
        let mut own = None;
        let columns = batch.columns.len();
        let is_one_run = batch.columns.iter().all(|column| column.run.is_none());
        for mut column in batch.columns {
            for chunk in column.chunks.iter_mut().filter(|chunk| chunk.mark < KEPT) {
                chunk.mark += earlier;
            }
            let run = match &column.run {
                Some(named) => self.join_run(id, Some(named)),
                None => *own.get_or_insert_with(|| self.join_run(id, None)),
            };
            // A run's first batch usually has all its tags, and a vector that grew to them would be half as long again.
            if is_one_run && self.runs[run].series.is_empty() {
                self.runs[run].series.reserve_exact(columns);
            }
            if matches!(column.kind(), Kind::BareNumber | Kind::BareTensor) {
                for settled in self.settle(run, column, &mut out)? {
                    self.append(id, run, settled, false, &mut out)?;
                }
            } else {
                self.append(id, run, column, batch.provisional, &mut out)?;
            }
        }
        Ok(out.problems)
    }

    fn make_room(&mut self, bytes: usize) -> Result<()> {
        let total = self.bytes.saturating_add(bytes);
        let mut fits = total <= self.limit;
        if fits && total > self.reserved {
            // Growing in steps is much faster, and leaves queries room to work in. But wasm memory never shrinks.
            let ahead = (total / 10).clamp(1 << 20, 128 << 20);
            fits = has_room(bytes + ahead);
            if fits {
                self.reserved = total + ahead / 2;
            }
        }
        if !fits {
            let message =
                format!("memory is full at {} MiB, so loading stopped; what is loaded stays usable", self.bytes >> 20);
            return Err(Error::value("OUT_OF_MEMORY", message));
        }
        Ok(())
    }

    fn retract(&mut self, id: FileId) {
        for SeriesId { run, tag } in std::mem::take(&mut self.files[id].provisional) {
            let run = &mut self.runs[run];
            run.forget_conclusions();
            let Ok(index) = run.find(tag) else { continue };
            let parts = &mut run.series[index].parts;
            let Some(at) = parts.iter().position(|part| part.file == id) else { continue };
            if let Some(chunk) = parts[at].chunks.pop() {
                self.files[id].bytes -= chunk.heap_bytes();
            }
            if parts[at].chunks.is_empty() {
                parts.remove(at);
                self.files[id].bytes -= size_of::<Part>();
            }
            if parts.is_empty() {
                run.series.remove(index);
                if !run.series.iter().any(|series| series.parts.iter().any(|part| part.file == id)) {
                    run.files.retain(|&file| file != id);
                }
                self.structure += 1;
            }
        }
    }

    pub(super) fn join_run(&mut self, id: FileId, named: Option<&str>) -> usize {
        let file = &self.files[id];
        let name = named.map_or_else(|| file.run.clone(), |run| [&file.prefix, run].concat());
        let run = self.run_names.intern(&[name.as_bytes()]);
        if run == self.runs.len() {
            self.runs.push(Run { name, ..Run::default() });
        }
        self.runs[run].forget_conclusions();
        let files = &mut self.runs[run].files;
        if !files.contains(&id) {
            files.insert(files.partition_point(|&other| !self.files[other].comes_after(file)), id);
            self.structure += 1;
        }
        run
    }

    /// Gives values without metadata the plugin of their tag's first value in the run.
    fn settle(&self, run: usize, column: Column, out: &mut Output) -> Result<Vec<Column>> {
        let known = Kind::SETTLED.into_iter().filter_map(|kind| {
            let tag = self.tag_names.get(&[column.tag.as_bytes(), &[kind as u8]])?;
            let is_in_run = self.runs[run].find(tag).is_ok();
            (is_in_run && !self.tags[tag].plugin.is_empty()).then_some(tag)
        });
        let Some(Tag { kind, plugin, .. }) = known.min().map(|tag| &self.tags[tag]) else {
            let message =
                format!("values of \"{}\" are not shown: the metadata that gives their kind is missing", column.tag);
            out.report_without_offset(ProblemKind::Damage, message);
            return Ok(vec![Column { tag: column.tag, kind: Kind::Other.into(), ..Column::default() }]);
        };
        if column.kind() == Kind::BareNumber {
            if *kind == Kind::Scalar {
                return Ok(vec![Column { kind: Kind::Scalar.into(), plugin: plugin.clone(), ..column }]);
            } else if *kind != Kind::Other {
                out.report_without_offset(
                    ProblemKind::Damage,
                    format!("skipped numbers under \"{}\", which holds {plugin}", column.tag),
                );
            }
            return Ok(Vec::new());
        }
        let decode = self.decode_tensors.ok_or_else(|| Error::value("INTERNAL", "this store cannot decode tensors"))?;
        decode(column, plugin, out)?;
        Ok(out.builder.take().columns)
    }

    fn append(&mut self, id: FileId, run_id: usize, column: Column, provisional: bool, out: &mut Output) -> Result<()> {
        let kind = column.kind();
        let name = [column.tag.as_bytes(), &[kind as u8]];
        if self.tags.len() >= limits::TAGS && self.tag_names.get(&name).is_none() {
            return Err(Error::value("LIMIT", format!("more than {} tags", limits::TAGS)));
        }
        let tag = self.tag_names.intern(&name);
        if tag == self.tags.len() {
            self.tags.push(Tag { name: column.tag, kind, plugin: column.plugin });
        }
        let parts = self.runs[run_id].parts_of(tag);
        let position = parts.iter().rposition(|part| part.file == id).unwrap_or_else(|| {
            let position = parts.partition_point(|part| !self.files[part.file].comes_after(&self.files[id]));
            parts.insert(position, Part { file: id, chunks: Vec::new(), extras: None });
            self.files[id].bytes += size_of::<Part>();
            self.structure += 1;
            position
        });
        let part = &mut parts[position];
        let file = &mut self.files[id];
        if let Some(about) = &column.about {
            let added = part.extras.get_or_insert_default().about.fill_from(about);
            file.bytes += added;
            self.structure += u32::from(added > 0);
        }
        for chunk in column.chunks {
            if provisional {
                file.provisional.push(SeriesId { run: run_id, tag });
            } else {
                part.report_wraps(&chunk, out);
                for time in [chunk.times().get(0), chunk.times().get(chunk.count() - 1)] {
                    let TimeSpan { from, to } = file.span.unwrap_or(TimeSpan { from: time, to: time });
                    file.span = Some(TimeSpan { from: from.min(time), to: to.max(time) });
                }
            }
            part.push(chunk, provisional, &mut file.bytes);
        }
        part.add_payloads(column.payloads, &self.tags[tag], file, &mut self.held);
        Ok(())
    }
}
