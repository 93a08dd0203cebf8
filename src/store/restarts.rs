//! Which points a restart has superseded. `docs/restarts.md` states the rule.
//!
//! It is worked out when asked for, so the order in which files and their pieces were loaded cannot matter.

use super::kept::Kept;
use super::stretches::{Earlier, Stretch, redoes, strays, wraps};
use super::{Run, SeriesRef, Store};
use std::cell::OnceCell;
use std::ops::Range;

#[derive(Clone)]
struct Marker {
    /// The file's position among the run's.
    file: usize,
    step: f64,
    /// Some tag went back to this step, which shows that it is in the tags' units and that the restart happened.
    confirmed: bool,
}

/// What a run's tags, taken together, show of its restarts.
#[derive(Clone)]
pub(super) struct Restarts {
    /// In the order of the run's files.
    markers: Vec<Marker>,
    /// For each file in which some tag's first stretch redoes training, the step that it goes back to. Of several, which
    /// may be in different units, it is the highest.
    redone_from: Vec<Option<f64>>,
    /// For each of the run's series, once it has been asked for: the indices of its superseded points.
    verdicts: Vec<OnceCell<Vec<Range<usize>>>>,
}

impl Store {
    /// What one of the run's tags can change of the others' restarts, as numbers to compare.
    pub(super) fn shared_conclusions(&self, run: &Run) -> Vec<f64> {
        let Restarts { markers, redone_from, .. } = self.restarts(run);
        let mut numbers: Vec<f64> = markers.iter().map(|marker| f64::from(u8::from(marker.confirmed))).collect();
        numbers.extend(redone_from.iter().map(|step| step.unwrap_or(f64::INFINITY)));
        let spans: Vec<_> = run.files.iter().filter_map(|&file| self.files[file].span).collect();
        // Spans only widen, so their overlaps differ only if their number does.
        let overlaps = spans.iter().map(|a| spans.iter().filter(|b| a.from < b.to && b.from < a.to).count());
        let own_overlaps = spans.iter().filter(|span| span.from < span.to).count();
        numbers.push((overlaps.sum::<usize>() - own_overlaps) as f64);
        numbers
    }

    fn restarts<'a>(&self, run: &'a Run) -> &'a Restarts {
        run.restarts.get_or_init(|| {
            let markers = run.files.iter().enumerate().flat_map(|(file, &id)| {
                self.files[id].restarts.iter().map(move |&step| Marker { file, step, confirmed: false })
            });
            let unproven = Restarts {
                markers: markers.collect(),
                redone_from: vec![None; run.files.len()],
                verdicts: vec![OnceCell::new(); run.series.len()],
            };
            let mut found = unproven.clone();
            if run.files.len() == 1 && unproven.markers.is_empty() {
                return found;
            }
            // Each tag is judged by itself here, so that the order of the tags cannot matter.
            for series in self.all_series(run).filter(|series| !series.is_plain()) {
                let steps = series.steps();
                let mut judge = Judge::new(series, &steps, &unproven);
                for stretch in series.stretches(&steps) {
                    judge.take(&stretch);
                }
                for marker in judge.confirmed_markers {
                    found.markers[marker].confirmed = true;
                }
                for (file, step) in judge.redoing_files {
                    found.redone_from[file] = Some(found.redone_from[file].map_or(step, |other| other.max(step)));
                }
            }
            found
        })
    }
}

impl<'a> SeriesRef<'a> {
    /// As `superseded`, for the whole series. It is remembered, since every redraw asks.
    pub(super) fn all_superseded(self, steps: &[f64], stretches: &[Stretch]) -> &'a [Range<usize>] {
        let index = self.run.series.partition_point(|other| other.tag < self.series.tag);
        let verdict = &self.store.restarts(self.run).verdicts[index];
        verdict.get_or_init(|| self.superseded(steps, stretches, 0..self.run.files.len()))
    }

    /// The indices of the superseded points, if only `stretches` had been logged. Only the markers in `files`, which
    /// are positions among the run's, can supersede what follows no stretch.
    pub(super) fn superseded(self, steps: &[f64], stretches: &[Stretch], files: Range<usize>) -> Vec<Range<usize>> {
        let restarts = self.store.restarts(self.run);
        let mut judge = Judge::new(self, steps, restarts);
        for stretch in stretches {
            judge.take(stretch);
        }
        // The tag is never logged again after these.
        let last_markers = &restarts.markers[stretches.last().map_or(0, |last| last.markers)..];
        for marker in last_markers.iter().filter(|marker| marker.confirmed && files.contains(&marker.file)) {
            judge.file = marker.file;
            judge.supersede_from(marker.step);
        }
        judge.superseded
    }

    /// Files whose summaries overlap in wall time were written side by side. They are positions among the run's.
    pub(super) fn are_concurrent(self, a: usize, b: usize) -> bool {
        let span = |position: usize| self.store.files[self.run.files[position]].span;
        a != b && span(a).zip(span(b)).is_some_and(|(a, b)| a.from < b.to && b.from < a.to)
    }
}

/// Compares one tag's stretches, in order, with what is kept of those before.
struct Judge<'a> {
    series: SeriesRef<'a>,
    steps: &'a [f64],
    restarts: &'a Restarts,
    /// The file being read.
    file: usize,
    kept: Vec<Kept<'a>>,
    /// No kept step is higher.
    highest: f64,
    /// The markers and the files that came before the latest stretch that was more than a stray.
    markers_seen: usize,
    files_seen: usize,
    /// How many stretches came out of order.
    doubt: usize,

    superseded: Vec<Range<usize>>,
    confirmed_markers: Vec<usize>,
    redoing_files: Vec<(usize, f64)>,
}

impl Earlier for Judge<'_> {
    fn first_from(&self, step: f64) -> Option<f64> {
        if step > self.highest {
            return None;
        }
        let rivals = self.kept.iter().filter(|kept| !self.series.are_concurrent(kept.file, self.file));
        rivals.filter_map(|kept| kept.first_from(step)).reduce(f64::min)
    }
}

impl<'a> Judge<'a> {
    fn new(series: SeriesRef<'a>, steps: &'a [f64], restarts: &'a Restarts) -> Self {
        Self {
            series,
            steps,
            restarts,
            file: 0,
            kept: Vec::new(),
            highest: f64::NEG_INFINITY,
            markers_seen: 0,
            files_seen: 0,
            doubt: 0,
            superseded: Vec::new(),
            confirmed_markers: Vec::new(),
            redoing_files: Vec::new(),
        }
    }

    fn take(&mut self, stretch: &Stretch) {
        self.file = stretch.file;
        let steps = &self.steps[stretch.points.clone()];
        let before = stretch.points.start.checked_sub(1).map(|index| self.steps[index]);
        let has_wrapped = before.is_some_and(|before| wraps(before, steps[0]));
        let judged = &steps[strays(steps, self)..];
        if let Some(&first) = judged.first() {
            let could_supersede = !has_wrapped && (judged.len() > 1 || self.follows_restart(stretch, first));
            if could_supersede && self.first_from(first).is_some() {
                self.judge_return(stretch, judged);
            }
            self.markers_seen = stretch.markers;
            self.files_seen = stretch.file + 1;
        }
        self.keep(stretch);
    }

    /// Whether it is the tag's first stretch since a marker, or since a file opened by redoing training.
    fn follows_restart(&self, stretch: &Stretch, first: f64) -> bool {
        let new_files = &self.restarts.redone_from[self.files_seen..stretch.file + 1];
        let Some((own, skipped)) = new_files.split_last() else { return stretch.markers > self.markers_seen };
        // A resume that did not log the tag says nothing of the steps before its own.
        let was_redone = skipped.iter().flatten().any(|&from| from <= first);
        stretch.markers > self.markers_seen || own.is_some() || was_redone
    }

    /// `steps` begin at or below the tag's end.
    fn judge_return(&mut self, stretch: &Stretch, steps: &[f64]) {
        let first = steps[0];
        for index in self.markers_seen..stretch.markers {
            let marked = self.restarts.markers[index].step;
            if marked <= first && !self.has_between(marked, first) {
                self.confirmed_markers.push(index);
            }
        }
        let is_redone = redoes(steps, self, self.doubt);
        if is_redone && self.files_seen <= stretch.file {
            self.redoing_files.push((stretch.file, first));
        }
        if is_redone || self.follows_restart(stretch, first) {
            self.supersede_from(first);
        } else {
            self.doubt += 1;
        }
    }

    fn supersede_from(&mut self, step: f64) {
        for kept in &mut self.kept {
            if !self.series.are_concurrent(kept.file, self.file) {
                kept.cut(step, &mut self.superseded);
            }
        }
        self.kept.retain(|kept| !kept.is_empty());
    }

    fn keep(&mut self, stretch: &Stretch) {
        let own = self.kept.pop_if(|kept| kept.file == stretch.file);
        let mut own = own.unwrap_or_else(|| Kept::new(stretch.file, self.steps));
        own.add(stretch.points.clone());
        self.kept.push(own);
        self.highest = self.highest.max(self.steps[stretch.points.end - 1]);
    }
}
