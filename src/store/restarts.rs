//! Which points a restart has superseded, and which belong to independent repeats.
//!
//! Both are worked out when asked for, so the order in which files were loaded cannot matter.

use super::{File, Part, Run, SeriesRef, Store};
use crate::batch::{Chunk, KEPT, Kind, SUPERSEDED};

/// Files whose summaries overlap in wall time were written side by side, and do not supersede each other.
fn concurrent(a: &File, b: &File) -> bool {
    a.span.zip(b.span).is_some_and(|((a_from, a_to), (b_from, b_to))| a_from < b_to && b_from < a_to)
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
    fn sweep(&self, restarts: &[f64], steps: &[f64], flags: &mut [u8]) -> f64 {
        let (mut end, mut applied, mut cut) = (steps.len(), restarts.len(), f64::INFINITY);
        for chunk in self.chunks.iter().rev() {
            let start = end - chunk.count();
            if chunk.mark >= KEPT {
                flags[start..end].fill(u8::from(chunk.mark == SUPERSEDED));
            } else {
                let before = applied.min(chunk.mark as usize);
                cut = cut.min(lowest(&restarts[before..applied]));
                applied = before;
                for i in (start..end).rev() {
                    flags[i] |= u8::from(steps[i] >= cut);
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

impl SeriesRef<'_> {
    /// Whether the steps never decrease and nothing is superseded, which is the usual case. Unpacks nothing.
    pub fn is_plain(self) -> bool {
        let mut previous = f64::NEG_INFINITY;
        let rising = self.chunks().all(|chunk| {
            chunk.rising
                && chunk.mark != SUPERSEDED
                && std::mem::replace(&mut previous, chunk.last_step()) <= chunk.first_step()
        });
        rising && self.run.files.iter().all(|&file| self.store.files[file].restarts.is_empty())
    }

    /// One flag for each of `steps`, which are this series' own. With `repeat`, points of other repeats are flagged 2,
    /// and supersede nothing.
    pub fn superseded(self, steps: &[f64], repeat: Option<u32>) -> Vec<u8> {
        let mut flags = vec![0; steps.len()];
        let (files, parts) = (&self.store.files, &self.series.parts);
        if repeat.is_none() && self.is_plain() {
            return flags;
        }
        let first_repeats = if repeat.is_some() { self.store.repeats(self.run) } else { Vec::new() };

        // For each of the run's files: its share of the points, and the lowest step that the file goes back to.
        let mut seen: Vec<(&File, std::ops::Range<usize>, f64)> = Vec::new();
        let (mut start, mut parts) = (0, parts.iter().peekable());
        for (position, &id) in self.run.files.iter().enumerate() {
            let file = &files[id];
            let part = parts.next_if(|part| part.file == id);
            let range = start..start + part.map_or(0, Part::count);
            start = range.end;
            let (own, own_flags) = (&steps[range.clone()], &mut flags[range.clone()]);
            if let Some(repeat) = repeat {
                let (first, last) = first_repeats[position];
                if first != last || first != repeat {
                    select_repeat(own, repeat.checked_sub(first), own_flags);
                    if last == repeat {
                        seen.push((file, range, f64::INFINITY));
                    }
                    continue;
                }
            }
            let mut cut = match part {
                Some(part) => part.sweep(&file.restarts, own, own_flags),
                None => lowest(&file.restarts),
            };
            let before = seen.iter().rev().find(|(other, range, _)| !range.is_empty() && !concurrent(file, other));
            if let (Some(&first), Some((_, range, _))) = (own.first(), before)
                && first < steps[range.end - 1]
            {
                cut = cut.min(first);
            }
            seen.push((file, range, cut));
        }
        for (i, (file, range, _)) in seen.iter().enumerate() {
            let later = seen[i + 1..].iter().filter(|(other, ..)| !concurrent(file, other));
            let cut = later.map(|&(_, _, cut)| cut).fold(f64::INFINITY, f64::min);
            range.clone().for_each(|i| flags[i] = flags[i].max(u8::from(steps[i] >= cut)));
        }
        flags
    }
}

/// Flags one file's points: 2 outside its `wanted`-th repeat, and 1 where that repeat itself went back.
fn select_repeat(steps: &[f64], wanted: Option<u32>, flags: &mut [u8]) {
    let mut repeat = 0;
    for i in 0..steps.len() {
        repeat += u32::from(i > 0 && steps[i] == steps[0] && steps[i - 1] > steps[0]);
        flags[i] = if Some(repeat) == wanted { 0 } else { 2 };
    }
    let mut cut = f64::INFINITY;
    for i in (0..steps.len()).rev() {
        if flags[i] == 0 {
            flags[i] = u8::from(steps[i] >= cut);
            if i > 0 && steps[i] < steps[i - 1] {
                cut = cut.min(steps[i]);
            }
        }
    }
}

impl Store {
    /// The first and last repeat in each of a run's files. A repeat begins wherever a scalar starts over from its first
    /// step; going back to a later step is a resumption, and stays in the same repeat.
    pub(super) fn repeats(&self, run: &Run) -> Vec<(u32, u32)> {
        let mut starts_over = vec![(false, 0); run.files.len()];
        for series in run.series.iter().filter(|series| self.tags[series.tag].kind == Kind::Scalar) {
            let first = &series.parts[0];
            // A value logged once at the start of every attempt says nothing.
            let moves = first.chunks.last().is_some_and(|last| last.last_step() > first.first_step());
            let mut position = 0;
            for (i, part) in series.parts.iter().enumerate() {
                position += run.files[position..].iter().position(|&file| file == part.file).unwrap_or(0);
                let (at_start, within) = &mut starts_over[position];
                *at_start |= i > 0 && moves && part.first_step() <= first.first_step();
                *within = part.returns.max(*within);
            }
        }
        let mut repeat = 0;
        let bounds = |(at_start, within): (bool, u32)| {
            let first = repeat + u32::from(at_start);
            repeat = first + within;
            (first, repeat)
        };
        starts_over.into_iter().map(bounds).collect()
    }
}
