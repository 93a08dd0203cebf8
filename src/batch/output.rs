//! Where a reader puts what it finds: points, and problems with the file.

use super::builder::Builder;
use super::{Batch, Place};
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

/// The steps of the points on either side of lost records, as far as this read has met them. The front end has those of
/// the reads before and after it, and puts them into words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub before: Option<f64>,
    pub after: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub offset: Option<f64>,
    pub message: String,
    /// About the end of the file, which the next read looks at again.
    pub provisional: bool,
    /// Other reads of the file may meet it again, and only the first is to be listed.
    pub recurring: bool,
    pub gap: Option<Gap>,
}

/// Where a model's graph lies in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphPlace {
    pub tag: String,
    /// How it is written, as `Graph::read` takes it.
    pub form: &'static str,
    pub place: Place,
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
    pub graphs: Vec<GraphPlace>,
    /// Of the first and the latest record with a point, if the parser calls [`Output::end_record`].
    pub first_step: Option<f64>,
    pub last_step: Option<f64>,
    /// Some gap has no point after it yet.
    has_open_gap: bool,
}

impl Output {
    pub fn report(&mut self, kind: ProblemKind, offset: u64, message: String) {
        self.list(self.problem(kind, Some(offset), message));
    }

    /// For a problem with a whole tag, which has no one place in the file.
    pub fn report_without_offset(&mut self, kind: ProblemKind, message: String) {
        self.list(self.problem(kind, None, message));
    }

    /// For damage that cost whole records, whose steps are therefore unknown.
    pub fn report_gap(&mut self, offset: u64, message: String) {
        let gap = Some(Gap { before: self.last_step, after: None });
        self.has_open_gap = true;
        self.list(Problem { gap, ..self.problem(ProblemKind::Damage, Some(offset), message) });
    }

    /// Whether a gap, or the start of the read, has no point after it yet.
    #[inline(always)]
    pub fn awaits_point(&self) -> bool {
        self.has_open_gap || self.first_step.is_none()
    }

    /// Takes note of the record at `offset`. One call may stand for several records, unless [`Output::awaits_point`].
    #[inline(always)]
    pub fn end_record(&mut self, offset: u64) {
        let step = self.builder.latest_step.take();
        if let Some(step) = step {
            if self.awaits_point() {
                self.close_gaps(step);
            }
            self.last_step = Some(step);
        }
        if self.builder.skips.as_ref().is_some_and(|skips| !skips.is_empty()) {
            self.report_long_names(offset, step);
        }
    }

    #[cold]
    fn close_gaps(&mut self, step: f64) {
        self.has_open_gap = false;
        self.first_step.get_or_insert(step);
        for gap in self.problems.iter_mut().filter_map(|problem| problem.gap.as_mut()) {
            gap.after.get_or_insert(step);
        }
    }

    /// From now on, a name over the limit costs only its own values. The parser must see that it is reported.
    pub fn skip_long_names(&mut self) {
        self.builder.skips.get_or_insert_default();
    }

    /// Reports the names over the limit that the record at `offset` was the first to have.
    pub fn report_long_names(&mut self, offset: u64, step: Option<f64>) {
        for message in self.builder.skips.as_mut().map(std::mem::take).unwrap_or_default() {
            let gap = step.map(|_| Gap { before: step, after: step });
            self.list(Problem { recurring: true, gap, ..self.problem(ProblemKind::Damage, Some(offset), message) });
        }
    }

    fn problem(&self, kind: ProblemKind, offset: Option<u64>, message: String) -> Problem {
        let offset = offset.map(|offset| offset as f64);
        Problem { kind, offset, message, provisional: self.provisional, recurring: false, gap: None }
    }

    fn list(&mut self, problem: Problem) {
        if self.problems.len() < PROBLEMS_PER_READ || self.provisional || problem.kind == ProblemKind::Error {
            self.problems.push(problem);
        } else {
            self.unlisted += 1;
        }
    }

    /// Ends the list of problems with the number of those past the limit, if there were any.
    pub fn report_unlisted(&mut self) {
        if self.unlisted > 0 {
            let message = format!("{} more problems like these are not listed", self.unlisted);
            let like = self.problems[PROBLEMS_PER_READ - 1].clone();
            self.problems.push(Problem { message, recurring: false, gap: None, ..like });
        }
    }
}
