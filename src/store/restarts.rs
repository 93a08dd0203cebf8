//! Which points a restart has superseded, and which belong to independent repeats.
//!
//! Both are worked out when asked for, so the order in which files were loaded cannot matter.

use super::{File, Part, Run, SeriesRef, Store};
use crate::batch::{Chunk, KEPT, Kind, Records, SUPERSEDED};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Kept,
    Superseded,
    /// Not in the repeat that was asked for. Such a point supersedes nothing.
    OtherRepeat,
}

impl Standing {
    #[inline(always)]
    fn supersede_if(&mut self, is_redone: bool) {
        if is_redone && *self == Self::Kept {
            *self = Self::Superseded;
        }
    }
}

/// The repeats that one file has points of.
#[derive(Clone, Copy)]
pub(super) struct Repeats {
    first: u32,
    pub last: u32,
}

/// One file's points of a series.
struct Share<'a> {
    file: &'a File,
    points: Range<usize>,
    /// The lowest step that the file goes back to.
    cut: f64,
}

/// Files whose summaries overlap in wall time were written side by side, and do not supersede each other.
fn concurrent(a: &File, b: &File) -> bool {
    a.span.zip(b.span).is_some_and(|(a, b)| a.from < b.to && b.from < a.to)
}

fn lowest(steps: &[f64]) -> f64 {
    steps.iter().copied().fold(f64::INFINITY, f64::min)
}

impl Part {
    fn count(&self) -> usize {
        self.chunks.iter().map(Chunk::count).sum()
    }

    fn first_step(&self) -> f64 {
        self.chunks.first().map_or(f64::NAN, Chunk::first_step)
    }

    /// Walks backwards, carrying the lowest step that anything later went back to. Returns the last such step.
    fn sweep(&self, restarts: &[f64], steps: &[f64], standings: &mut [Standing]) -> f64 {
        let mut end = steps.len();
        let mut applied = restarts.len();
        let mut cut = f64::INFINITY;
        for chunk in self.chunks.iter().rev() {
            let start = end - chunk.count();
            if chunk.mark == SUPERSEDED {
                standings[start..end].fill(Standing::Superseded);
            } else if chunk.mark != KEPT {
                let before = applied.min(chunk.mark as usize);
                cut = cut.min(lowest(&restarts[before..applied]));
                applied = before;
                for i in (start..end).rev() {
                    standings[i].supersede_if(steps[i] >= cut);
                    if i > 0 && steps[i] < steps[i - 1] {
                        cut = cut.min(steps[i]);
                    }
                }
            }
            end = start;
        }
        cut.min(lowest(&restarts[..applied]))
    }
}

impl<'a> SeriesRef<'a> {
    /// Whether the steps never decrease and nothing is superseded, which is the usual case. Unpacks nothing.
    pub fn is_plain(self) -> bool {
        let mut previous = f64::NEG_INFINITY;
        for chunk in self.chunks() {
            let goes_on = chunk.rising && previous <= chunk.first_step();
            if !goes_on || chunk.mark == SUPERSEDED {
                return false;
            }
            previous = chunk.last_step();
        }
        self.run.files.iter().all(|&file| self.store.files[file].restarts.is_empty())
    }

    /// The records of one repeat or, with `None`, of the whole run.
    pub fn records(self, repeat: Option<u32>) -> Records<'a> {
        let mut steps = self.steps();
        let mut times = self.times();
        let mut values = self.values();
        let mut payloads = self.payloads().map(|(_, payload)| payload).collect();
        let mut standings = self.standings(&steps, repeat);
        if repeat.is_some() {
            for column in [&mut steps, &mut times, &mut values] {
                drop_other_repeats(column, &standings);
            }
            drop_other_repeats(&mut payloads, &standings);
            standings.retain(|&standing| standing != Standing::OtherRepeat);
        }
        let superseded = standings.into_iter().map(|standing| u8::from(standing == Standing::Superseded)).collect();
        Records { plugin: self.plugin(), steps, times, values, superseded, payloads }
    }

    /// One for each of `steps`, which are this series' own.
    pub fn standings(self, steps: &[f64], repeat: Option<u32>) -> Vec<Standing> {
        let mut standings = vec![Standing::Kept; steps.len()];
        if repeat.is_none() && self.is_plain() {
            return standings;
        }
        let repeats = if repeat.is_some() { self.store.repeats(self.run) } else { Vec::new() };

        let mut shares: Vec<Share> = Vec::new();
        let mut parts = self.series.parts.iter().peekable();
        let mut start = 0;
        for (position, &id) in self.run.files.iter().enumerate() {
            let file = &self.store.files[id];
            let part = parts.next_if(|part| part.file == id);
            let points = start..start + part.map_or(0, Part::count);
            start = points.end;
            let own_steps = &steps[points.clone()];
            let own_standings = &mut standings[points.clone()];
            if let Some(repeat) = repeat {
                let Repeats { first, last } = repeats[position];
                if first != last || first != repeat {
                    select_repeat(own_steps, repeat.checked_sub(first), own_standings);
                    if last == repeat {
                        shares.push(Share { file, points, cut: f64::INFINITY });
                    }
                    continue;
                }
            }
            let mut cut = match part {
                Some(part) => part.sweep(&file.restarts, own_steps, own_standings),
                None => lowest(&file.restarts),
            };
            if let Some(&first) = own_steps.first()
                && let Some(before) =
                    shares.iter().rfind(|other| !other.points.is_empty() && !concurrent(file, other.file))
                && first < steps[before.points.end - 1]
            {
                cut = cut.min(first);
            }
            shares.push(Share { file, points, cut });
        }
        for (position, share) in shares.iter().enumerate() {
            let later = shares[position + 1..].iter().filter(|other| !concurrent(share.file, other.file));
            let cut = later.map(|other| other.cut).fold(f64::INFINITY, f64::min);
            for i in share.points.clone() {
                standings[i].supersede_if(steps[i] >= cut);
            }
        }
        standings
    }
}

fn drop_other_repeats<T>(column: &mut Vec<T>, standings: &[Standing]) {
    let mut standings = standings.iter();
    column.retain(|_| standings.next() != Some(&Standing::OtherRepeat));
}

/// Sets apart the points of one file that are outside its `wanted`-th repeat, and those that the repeat itself redid.
fn select_repeat(steps: &[f64], wanted: Option<u32>, standings: &mut [Standing]) {
    let mut repeat = 0;
    for i in 0..steps.len() {
        if i > 0 && steps[i] == steps[0] && steps[i - 1] > steps[0] {
            repeat += 1;
        }
        if Some(repeat) != wanted {
            standings[i] = Standing::OtherRepeat;
        }
    }
    let mut cut = f64::INFINITY;
    for i in (0..steps.len()).rev() {
        if standings[i] == Standing::Kept {
            standings[i].supersede_if(steps[i] >= cut);
            if i > 0 && steps[i] < steps[i - 1] {
                cut = cut.min(steps[i]);
            }
        }
    }
}

/// Where a file's scalars start over.
#[derive(Clone, Copy, Default)]
struct FreshStarts {
    at_its_start: bool,
    within: u32,
}

impl Store {
    /// The repeats in each of a run's files. A repeat begins wherever a scalar starts over from its first step; going
    /// back to a later step is a resumption, and stays in the same repeat.
    pub(super) fn repeats(&self, run: &Run) -> Vec<Repeats> {
        let mut fresh_starts = vec![FreshStarts::default(); run.files.len()];
        for series in run.series.iter().filter(|series| self.tags[series.tag].kind == Kind::Scalar) {
            let first = &series.parts[0];
            // A value logged once at the start of every attempt says nothing.
            let moves = first.chunks.last().is_some_and(|last| last.last_step() > first.first_step());
            let mut position = 0;
            for (i, part) in series.parts.iter().enumerate() {
                position += run.files[position..].iter().position(|&file| file == part.file).unwrap_or(0);
                let starts = &mut fresh_starts[position];
                starts.at_its_start |= i > 0 && moves && part.first_step() <= first.first_step();
                starts.within = part.returns.max(starts.within);
            }
        }
        let mut last = 0;
        let bounds = |starts: FreshStarts| {
            let first = last + u32::from(starts.at_its_start);
            last = first + starts.within;
            Repeats { first, last }
        };
        fresh_starts.into_iter().map(bounds).collect()
    }
}
