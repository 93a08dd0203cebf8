//! One stored series as a line: its main points in order of x, and its superseded ones apart.

use super::line::{Cursor, Line};
use super::request::{Axis, Member};
use super::scan::all_finite;
use super::smooth::{Smoothing, smooth};
use crate::base::error::{Error, Result};
use crate::base::order::sorted_indices;
use crate::batch::Kind;
use crate::store::{SeriesRef, Standing, Store, has_room};

#[derive(Default)]
pub struct Loaded {
    pub main: Line,
    /// Stretches of superseded points, each in order of x.
    pub branches: Vec<Line>,
    /// Points that have no place on this x axis.
    pub unplaced: usize,
}

/// Indices into a series.
pub struct Split {
    /// In order of step.
    pub main: Vec<usize>,
    /// In file order.
    pub superseded: Vec<usize>,
}

pub fn split(series: SeriesRef, steps: &[f64], repeat: Option<u32>) -> Split {
    let standings = series.standings(steps, repeat);
    let [mut main, superseded] = [Standing::Kept, Standing::Superseded]
        .map(|wanted| (0..steps.len()).filter(|&i| standings[i] == wanted).collect::<Vec<_>>());
    if !main.is_sorted_by_key(|&i| steps[i]) {
        // Concurrent writers are merged by step.
        main = sorted_indices(main.len(), &|a, b| steps[main[a]].total_cmp(&steps[main[b]]))
            .into_iter()
            .map(|i| main[i])
            .collect();
    }
    Split { main, superseded }
}

/// More stretches than this are noise, as when a step counter restarts every epoch; the latest are kept.
const MAX_BRANCHES: usize = 200;

/// A run without the tag gives an empty line.
pub fn load(store: &Store, member: &Member, axis: &Axis, smoothing: Smoothing, branches: bool) -> Result<Loaded> {
    let Some(series) = find(store, member) else { return Ok(Loaded::default()) };
    let series = series.check_room(0)?;
    let timed = matches!(axis, Axis::Relative | Axis::Wall);
    // Until it is placed, a line has its wall times as x.
    let x = if timed { series.times() } else { Vec::new() };
    let mut loaded =
        Loaded { main: Line { x, y: series.values(), step: series.steps(), ..Line::default() }, ..Loaded::default() };
    if member.repeat.is_some() || !series.is_plain() {
        let all = loaded.main;
        let Split { main, superseded } = split(series, &all.step, member.repeat);
        loaded.main = all.pick(&main);
        if branches && *axis != Axis::Index {
            let stretches = superseded.chunk_by(|&a, &b| b == a + 1 && all.step[a] <= all.step[b]);
            loaded.branches = stretches.rev().take(MAX_BRANCHES).map(|stretch| all.pick(stretch)).collect();
        }
    }
    if let Some(smoothed) = smooth(&loaded.main.y, smoothing.weight(loaded.main.y.len())) {
        loaded.main.raw = std::mem::replace(&mut loaded.main.y, smoothed);
    }

    let metric = match axis {
        Axis::Metric(tag) => {
            let member = Member { tag: tag.clone(), ..member.clone() };
            load(store, &member, &Axis::Step, Smoothing::Weight(0.0), false)?.main
        }
        _ => Line::default(),
    };
    let origin = loaded.main.x.first().copied().unwrap_or(f64::NAN);
    let place = |line: &mut Line| {
        match axis {
            Axis::Step => {
                line.x = std::mem::take(&mut line.step);
                return 0;
            }
            Axis::Wall => {}
            Axis::Relative => line.x.iter_mut().for_each(|time| *time -= origin),
            Axis::Index => line.x = (0..line.y.len()).map(|i| i as f64).collect(),
            Axis::Metric(_) => {
                let mut cursor = Cursor::new(&metric.x);
                line.x = line.step.iter().map(|&step| cursor.read(step, &metric.y)).collect();
            }
        }
        let removed = if all_finite(&line.x) { 0 } else { line.retain(|line, i| line.x[i].is_finite()) };
        line.sort();
        removed
    };
    loaded.unplaced = place(&mut loaded.main);
    for branch in &mut loaded.branches {
        place(branch);
    }
    Ok(loaded)
}

pub struct LoadedMembers {
    pub lines: Vec<Line>,
    /// Points that have no place on this x axis.
    pub unplaced: usize,
}

pub fn load_members(store: &Store, members: &[Member], axis: &Axis, smoothing: Smoothing) -> Result<LoadedMembers> {
    let points: usize = members.iter().filter_map(|member| find(store, member)).map(SeriesRef::count).sum();
    if points > 1 << 22 && !has_room(points.saturating_mul(48)) {
        return Err(Error::value("OUT_OF_MEMORY", format!("there is not enough memory to combine {points} points")));
    }
    let mut all = LoadedMembers { lines: Vec::new(), unplaced: 0 };
    for member in members {
        let loaded = load(store, member, axis, smoothing, false)?;
        all.lines.push(loaded.main);
        all.unplaced += loaded.unplaced;
    }
    Ok(all)
}

/// The store's only errors here are an unknown run and an unknown tag. Charts ask every run for every tag, so neither
/// is a fault.
fn find<'a>(store: &'a Store, member: &Member) -> Option<SeriesRef<'a>> {
    store.series(&member.run, &member.tag, Kind::Scalar).ok()
}
