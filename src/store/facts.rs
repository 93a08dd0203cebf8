//! What a run's files say of it, besides its series.

use super::{SeriesRef, Store};
use crate::base::error::Result;
use crate::batch::{HparamSet, Kind, Layout, Payload};

/// PyTorch and tensorboardX put a suffix after the tag of any text.
const TABLE_TAGS: [&str; 2] = ["hyperparameters", "hyperparameters/text_summary"];

/// Whether the tag's values may be tables of hyperparameters.
pub(super) fn is_hparam_table(kind: Kind, tag: &str) -> bool {
    kind == Kind::Text && TABLE_TAGS.iter().any(|name| name.eq_ignore_ascii_case(tag))
}

/// What one file says of a run's hyperparameters, in the order in which it was logged.
pub struct FileHparams<'a> {
    /// The file has points of the repeats from this one to `last_repeat`.
    pub first_repeat: u32,
    pub last_repeat: u32,
    pub sets: &'a [HparamSet],
    /// Text that may be a table of hyperparameters.
    pub texts: Vec<&'a Payload>,
}

impl Store {
    /// One for each of the run's files that says something, in their order.
    pub fn hparams(&self, run: &str) -> Result<Vec<FileHparams<'_>>> {
        let run = self.run(run)?;
        let is_table = |tag: usize| is_hparam_table(self.tags[tag].kind, &self.tags[tag].name);
        let table = run.series.iter().find(|series| is_table(series.tag));
        if table.is_none() && run.files.iter().all(|&file| self.files[file].hparams.is_empty()) {
            return Ok(Vec::new());
        }
        let texts = || table.into_iter().flat_map(|series| SeriesRef { store: self, run, series }.payloads());
        let files = run.files.iter().zip(self.repeats(run)).map(|(&id, repeats)| FileHparams {
            first_repeat: repeats.first,
            last_repeat: repeats.last,
            sets: &self.files[id].hparams,
            texts: texts().filter(|(file, _)| *file == id).map(|(_, text)| text).collect(),
        });
        Ok(files.filter(|file| !file.sets.is_empty() || !file.texts.is_empty()).collect())
    }

    /// Whether the run holds only what `add_hparams` writes: hyperparameters, and with them one value of each metric.
    pub fn has_only_results(&self, run: &str) -> Result<bool> {
        let run = self.run(run)?;
        let calls: usize = run.files.iter().map(|&file| self.files[file].hparams.len()).sum();
        let mut all = run.series.iter().map(|series| (&self.tags[series.tag], SeriesRef { store: self, run, series }));
        Ok(calls > 0 && all.all(|(tag, series)| tag.kind == Kind::Scalar && series.count() <= calls))
    }

    pub fn layout(&self, run: &str) -> Result<Layout> {
        Ok(Layout::merged(self.run(run)?.files.iter().flat_map(|&file| &self.files[file].layouts)))
    }

    /// For a run from a table: what its steps are.
    pub fn step_name(&self, run: &str) -> Result<Option<&str>> {
        Ok(self.run(run)?.files.iter().rev().find_map(|&file| self.files[file].step_name.as_deref()))
    }
}
