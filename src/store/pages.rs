//! Series whose points come and go while they stay in the catalog.

use super::{FileId, Part, Store, Verdict};
use crate::base::error::Result;
use crate::batch::{About, Batch, Builder, Column, Finished, Kind, Problem};

impl Store {
    /// Lists a run. With `repeats`, it has that many whichever of its series are here.
    pub fn declare_run(&mut self, id: FileId, run: &str, repeats: Option<u32>) {
        let run = self.join_run(id, Some(run));
        self.runs[run].given_repeats = repeats.map(|repeats| (id, repeats));
    }

    /// Lists a series that has no points yet.
    pub fn declare(&mut self, id: FileId, run: &str, tag: &str, kind: Kind, plugin: &str, about: About) -> Result<()> {
        let column = Column {
            run: Some(run.into()),
            tag: tag.into(),
            kind: kind.into(),
            plugin: plugin.into(),
            about: (!about.is_empty()).then(|| Box::new(about)),
            ..Column::default()
        };
        self.ingest(id, Batch { columns: vec![column], ..Batch::default() }).map(drop)
    }

    /// Frees a file's share of a series, which stays listed.
    pub fn empty(&mut self, id: FileId, run: &str, tag: &str, kind: Kind) {
        let bytes = self.part_mut(id, run, tag, kind).map_or(0, Part::clear);
        if let Some(file) = self.files.get_mut(id) {
            file.bytes -= bytes;
            self.bytes -= bytes;
        }
    }

    pub fn add_scalars(&mut self, id: FileId, run: &str, tag: &str, points: Finished) -> Result<Vec<Problem>> {
        let mut builder = Builder::default();
        builder.push_finished(run, tag, points)?;
        self.ingest(id, builder.take())
    }

    /// Takes only the batch's columns of this tag and kind, whichever run they name.
    pub fn add_records(&mut self, id: FileId, run: &str, tag: &str, kind: Kind, batch: Batch) -> Result<Vec<Problem>> {
        let own = batch.columns.into_iter().filter(|column| column.tag == tag && column.kind() == kind);
        let columns = own.map(|column| Column { run: Some(run.into()), ..column }).collect();
        self.ingest(id, Batch { columns, ..Batch::default() })
    }

    /// A series' verdicts come in the order of their scopes.
    pub fn add_verdict(&mut self, id: FileId, run: &str, tag: &str, kind: Kind, verdict: Verdict) {
        if let Some(part) = self.part_mut(id, run, tag, kind) {
            part.extras.get_or_insert_default().verdicts.push(verdict);
        }
    }

    fn part_mut(&mut self, id: FileId, run: &str, tag: &str, kind: Kind) -> Option<&mut Part> {
        let name = [&self.files.get(id)?.prefix, run].concat();
        let run = &mut self.runs[self.run_names.get(&[name.as_bytes()])?];
        run.forget_conclusions();
        let index = run.find(self.tag_names.get(&[tag.as_bytes(), &[kind as u8]])?).ok()?;
        run.series[index].parts.iter_mut().find(|part| part.file == id)
    }
}
