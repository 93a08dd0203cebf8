//! What was concluded about a series when all of its run was at hand. A site brings these with each series.

use super::SeriesRef;
use super::standings::{Counts, Scope, Standing, Standings};
use std::ops::Range;

/// How a series looks in one scope. Indices past its end stand for its end.
pub struct Verdict {
    pub out_of_order: u32,
    /// Those that are in the scope.
    pub points: Range<usize>,
    /// The starts and ends of the superseded points, in turn. In the whole series, the points say that themselves.
    pub superseded: Vec<u32>,
    /// In threes: from the point at this index on, a step loses this and then gains this.
    pub shifts: Vec<f64>,
}

fn between<T>(items: &mut [T], start: usize, end: usize) -> &mut [T] {
    let end = end.min(items.len());
    &mut items[start.min(end)..end]
}

impl Verdict {
    fn apply(&self, steps: &mut [f64], standings: &mut [Standing]) {
        standings.fill(Standing::OtherRepeat);
        between(standings, self.points.start, self.points.end).fill(Standing::Kept);
        for ends in self.superseded.chunks_exact(2) {
            between(standings, ends[0] as usize, ends[1] as usize).fill(Standing::Superseded);
        }
        for (i, shift) in self.shifts.chunks_exact(3).enumerate() {
            let end = self.shifts.get(3 * (i + 1)).map_or(usize::MAX, |&next| next as usize);
            for step in between(steps, shift[0] as usize, end) {
                *step = (*step - shift[1] + shift[2]).clamp(f64::MIN, f64::MAX);
            }
        }
    }
}

impl<'a> SeriesRef<'a> {
    /// That of the whole series. If its run has several repeats, then that of those joined, and one for each.
    fn verdicts(self) -> &'a [Verdict] {
        match self.series.parts.as_slice() {
            [only] => only.extras.as_ref().map_or(&[], |extras| &extras.verdicts),
            _ => &[],
        }
    }

    /// None if the series came without verdicts, and so has to be judged here.
    pub(super) fn given_standings(self, scope: Scope) -> Option<Standings> {
        let verdicts = self.verdicts();
        let place = match scope {
            _ if verdicts.is_empty() => return None,
            Scope::Joined | Scope::Repeat(0) if verdicts.len() == 1 => 0,
            Scope::Whole => 0,
            Scope::Joined => 1,
            Scope::Repeat(repeat) => (repeat as usize).saturating_add(2),
        };
        let mut steps = self.steps();
        let mut standings = vec![Standing::OtherRepeat; steps.len()];
        let verdict = verdicts.get(place);
        if let Some(verdict) = verdict {
            verdict.apply(&mut steps, &mut standings);
        }
        if place == 0 {
            self.apply_stored_marks(&mut standings);
        }
        let count = |wanted| standings.iter().filter(|&&standing| standing == wanted).count() as u32;
        let counts = Counts {
            kept: count(Standing::Kept),
            superseded: count(Standing::Superseded),
            out_of_order: verdict.map_or(0, |verdict| verdict.out_of_order),
        };
        Some(Standings { steps, standings, counts })
    }
}
