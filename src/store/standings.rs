//! A series as it is to be shown: whole, as one repeat, or with its repeats end to end.

use super::repeats::fresh_starts;
use super::stretches::Stretch;
use super::{FileId, SeriesRef};
use crate::batch::{KEPT, Payload, Records, SUPERSEDED};
use serde::{Deserialize, Serialize};
use std::ops::{AddAssign, Range};

/// What is made of a run's repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    /// A repeat supersedes the one before.
    #[default]
    Whole,
    /// As if only this one had been logged. They count from zero.
    Repeat(u32),
    /// Each repeat's steps carry on from the one before.
    Joined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Kept,
    Superseded,
    /// Not in the repeat that was asked for. Such a point supersedes nothing.
    OtherRepeat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub kept: u32,
    pub superseded: u32,
    /// Of the kept points, those that came after one with a higher step.
    pub out_of_order: u32,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.kept += other.kept;
        self.superseded += other.superseded;
        self.out_of_order += other.out_of_order;
    }
}

/// One step and one standing for each record of a series.
pub struct Standings {
    /// As logged, unless repeats are joined.
    pub steps: Vec<f64>,
    pub standings: Vec<Standing>,
    pub counts: Counts,
}

impl<'a> SeriesRef<'a> {
    /// Whether the steps never fall and nothing can be superseded, which is the usual case. Unpacks nothing.
    pub fn is_plain(self) -> bool {
        let mut previous = f64::NEG_INFINITY;
        for part in &self.series.parts {
            // A new file that begins with the last step of the old one may be redoing it.
            if part.chunks.first().is_some_and(|chunk| chunk.first_step() <= previous) {
                return false;
            }
            previous = part.chunks.last().map_or(previous, |chunk| chunk.last_step());
        }
        let has_markers = self.run.files.iter().any(|&file| !self.store.files[file].restarts.is_empty());
        !has_markers && !self.ever_falls() && self.chunks().all(|chunk| chunk.mark != SUPERSEDED)
    }

    pub(super) fn ever_falls(self) -> bool {
        let mut previous = f64::NEG_INFINITY;
        for chunk in self.chunks() {
            if !chunk.rising || chunk.first_step() < previous {
                return true;
            }
            previous = chunk.last_step();
        }
        false
    }

    pub fn standings(self, scope: Scope) -> Standings {
        if let Some(given) = self.given_standings(scope) {
            return given;
        }
        let mut steps = self.steps();
        let mut standings = vec![Standing::Kept; steps.len()];
        if scope == Scope::Whole && self.is_plain() {
            let counts = Counts { kept: steps.len() as u32, ..Counts::default() };
            return Standings { steps, standings, counts };
        }
        let stretches = self.stretches(&steps);
        match scope {
            Scope::Joined if self.store.repeat_count(self.run) > 1 => self.join(&stretches, &mut steps, &mut standings),
            Scope::Repeat(wanted) if wanted > 0 || self.store.repeat_count(self.run) > 1 => {
                self.select_repeat(wanted, &stretches, &steps, &mut standings);
            }
            _ => {
                supersede(&mut standings, self.all_superseded(&steps, &stretches));
                self.apply_stored_marks(&mut standings);
            }
        }
        let counts = self.counts(&stretches, &steps, &standings);
        Standings { steps, standings, counts }
    }

    /// Reports and exports say themselves which points are superseded.
    pub(super) fn apply_stored_marks(self, standings: &mut [Standing]) {
        let mut start = 0;
        for chunk in self.chunks() {
            let own = &mut standings[start..start + chunk.count()];
            match chunk.mark {
                KEPT => own.fill(Standing::Kept),
                SUPERSEDED => own.fill(Standing::Superseded),
                _ => {}
            }
            start += chunk.count();
        }
    }

    /// Judges some stretches as if nothing had been logged before them, or after their last repeat.
    fn judge_apart(self, stretches: &[Stretch], last_repeat: u32, steps: &[f64], standings: &mut [Standing]) {
        // A marker in a file that also holds the next repeat may be that one's.
        let files = 0..self.store.repeats(self.run).partition_point(|file| file.last <= last_repeat);
        supersede(standings, &self.superseded(steps, stretches, files));
    }

    fn select_repeat(self, wanted: u32, stretches: &[Stretch], steps: &[f64], standings: &mut [Standing]) {
        let repeats = self.repeats_of(stretches, &fresh_starts(steps, stretches));
        let from = repeats.partition_point(|&repeat| repeat < wanted);
        let own = &stretches[from..repeats.partition_point(|&repeat| repeat <= wanted)];
        standings.fill(Standing::OtherRepeat);
        standings[points_of(own)].fill(Standing::Kept);
        self.judge_apart(own, wanted, steps, standings);
    }

    /// Each tag is joined by itself, since one may count epochs and another batches, and a third may never start over.
    fn join(self, stretches: &[Stretch], steps: &mut [f64], standings: &mut [Standing]) {
        let starts = fresh_starts(steps, stretches);
        let repeats = self.repeats_of(stretches, &starts);
        let first_step = |i: usize| steps[stretches[i].points.start];
        // A tag with a single step cannot show that it starts over, but the run's other tags can.
        let follows_on = |i: usize| {
            let starts_over = starts[i] || first_step(i) <= first_step(0);
            repeats[i - 1] < repeats[i] && starts_over && !self.are_concurrent(stretches[i - 1].file, stretches[i].file)
        };
        let mut pieces = Vec::new();
        let mut from = 0;
        for to in (1..=stretches.len()).filter(|&i| i == stretches.len() || follows_on(i)) {
            self.judge_apart(&stretches[from..to], repeats[to - 1], steps, standings);
            pieces.push(points_of(&stretches[from..to]));
            from = to;
        }
        lay_end_to_end(&pieces, steps, standings);
    }

    fn counts(self, stretches: &[Stretch], steps: &[f64], standings: &[Standing]) -> Counts {
        let mut counts = Counts::default();
        let mut highest = f64::NEG_INFINITY;
        let mut file = stretches.first().map_or(0, |first| first.file);
        for stretch in stretches {
            // Writers side by side are each in order.
            if self.are_concurrent(file, stretch.file) {
                highest = f64::NEG_INFINITY;
            }
            file = stretch.file;
            for index in stretch.points.clone() {
                counts.superseded += u32::from(standings[index] == Standing::Superseded);
                if standings[index] == Standing::Kept {
                    counts.kept += 1;
                    counts.out_of_order += u32::from(steps[index] < highest);
                    highest = highest.max(steps[index]);
                }
            }
        }
        counts
    }

    pub fn records(self, scope: Scope) -> Records<'a> {
        let Standings { mut steps, mut standings, .. } = self.standings(scope);
        let mut times = self.times();
        let mut values = self.values();
        let mut payloads = self.payloads().map(|(_, payload)| payload).collect();
        if let Scope::Repeat(_) = scope {
            for column in [&mut steps, &mut times, &mut values] {
                drop_other_repeats(column, &standings);
            }
            drop_other_repeats(&mut payloads, &standings);
            standings.retain(|&standing| standing != Standing::OtherRepeat);
        }
        let superseded = standings.into_iter().map(|standing| u8::from(standing == Standing::Superseded)).collect();
        Records { plugin: self.plugin(), about: self.series.about(), steps, times, values, superseded, payloads }
    }

    /// Of one of the records that `records` gives, with its file.
    pub fn payload(self, scope: Scope, index: usize) -> Option<(FileId, &'a Payload)> {
        let Scope::Repeat(_) = scope else { return self.payloads().nth(index) };
        let judged = self.payloads().zip(self.standings(scope).standings);
        judged.filter(|&(_, standing)| standing != Standing::OtherRepeat).map(|(payload, _)| payload).nth(index)
    }
}

fn points_of(stretches: &[Stretch]) -> Range<usize> {
    stretches.first().zip(stretches.last()).map_or(0..0, |(first, last)| first.points.start..last.points.end)
}

fn supersede(standings: &mut [Standing], ranges: &[Range<usize>]) {
    for range in ranges {
        standings[range.clone()].fill(Standing::Superseded);
    }
}

fn drop_other_repeats<T>(column: &mut Vec<T>, standings: &[Standing]) {
    let mut standings = standings.iter();
    column.retain(|_| standings.next() != Some(&Standing::OtherRepeat));
}

/// Shifts each piece's steps to follow the kept ones before.
fn lay_end_to_end(pieces: &[Range<usize>], steps: &mut [f64], standings: &[Standing]) {
    let mut end = f64::NEG_INFINITY;
    for points in pieces {
        let own = &mut steps[points.clone()];
        let first = own[0];
        if first <= end {
            // Epochs 0 to 9 carry on at 10, and so do epochs 1 to 9.
            let interval = own.iter().find(|&&step| step > first).map_or(1.0, |second| second - first);
            let offset = end + (interval - first).max(0.0);
            own.iter_mut().for_each(|step| *step = (*step + offset).min(f64::MAX));
        }
        let kept = points.clone().filter(|&index| standings[index] == Standing::Kept);
        end = kept.map(|index| steps[index]).fold(end, f64::max);
    }
}
