//! Where a reader puts what it finds: points, and problems with the file.

use super::Batch;
use super::builder::Builder;
use crate::base::limits::PROBLEMS_PER_READ;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ProblemKind {
    Damage,
    Unfinished,
    Skipped,
    /// It stopped the read.
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub offset: Option<f64>,
    pub message: String,
    /// About the end of the file, which the next read looks at again.
    pub provisional: bool,
}

#[derive(Default)]
pub struct Output {
    pub builder: Builder,
    /// Batches that are already closed, before the builder's.
    pub batches: Vec<Batch>,
    pub problems: Vec<Problem>,
    /// Problems past the limit.
    unlisted: u32,
    /// Set once the reader is in the part that will be read again.
    pub provisional: bool,
    /// A report's facts, in JSON.
    pub notes: Vec<String>,
}

impl Output {
    pub fn report(&mut self, kind: ProblemKind, offset: u64, message: String) {
        self.list(kind, Some(offset as f64), message);
    }

    /// For a problem with a whole tag, which has no one place in the file.
    pub fn report_without_offset(&mut self, kind: ProblemKind, message: String) {
        self.list(kind, None, message);
    }

    fn list(&mut self, kind: ProblemKind, offset: Option<f64>, message: String) {
        if self.problems.len() < PROBLEMS_PER_READ || self.provisional || kind == ProblemKind::Error {
            self.problems.push(Problem { kind, offset, message, provisional: self.provisional });
        } else {
            self.unlisted += 1;
        }
    }

    /// Ends the list of problems with the number of those past the limit, if there were any.
    pub fn report_unlisted(&mut self) {
        if self.unlisted > 0 {
            let message = format!("{} more problems like these are not listed", self.unlisted);
            let like = self.problems[PROBLEMS_PER_READ - 1].clone();
            self.problems.push(Problem { message, ..like });
        }
    }
}
