//! What a run's files say of it, besides its series.

use super::Store;
use crate::base::error::Result;
use crate::batch::{Hparam, Layout};

impl Store {
    /// In file order, so that of two with one name the later counts.
    pub fn hparams(&self, run: &str) -> Result<impl Iterator<Item = &Hparam>> {
        Ok(self.run(run)?.files.iter().flat_map(|&file| &self.files[file].hparams))
    }

    pub fn layout(&self, run: &str) -> Result<Option<&Layout>> {
        Ok(self.run(run)?.files.iter().rev().find_map(|&file| self.files[file].layout.as_ref()))
    }

    /// For a run from a table: what its steps are.
    pub fn step_name(&self, run: &str) -> Result<Option<&str>> {
        Ok(self.run(run)?.files.iter().rev().find_map(|&file| self.files[file].step_name.as_deref()))
    }
}
