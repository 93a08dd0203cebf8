//! One stored series as a line: its main points in order of x, and its superseded ones apart.

use super::extent::Extent;
use super::line::{Cursor, Line};
use super::request::{Axis, Member};
use super::scan::all_finite;
use super::smooth::{Length, smooth, smooth_above_zero};
use crate::base::error::{Error, Result};
use crate::base::order::sort_indices;
use crate::batch::Kind;
use crate::store::{Counts, Scope, SeriesRef, Standing, Store, has_room};

/// What is done to each run's points before runs are combined.
pub struct Treatment<'a> {
    pub axis: &'a Axis,
    pub weight: f64,
    pub log_y: bool,
    /// Whether the superseded points are wanted, as branches.
    pub branches: bool,
    /// Puts them in the main line instead.
    pub every_point: bool,
}

impl Treatment<'_> {
    pub const NONE: Self = Self { axis: &Axis::Step, weight: 0.0, log_y: false, branches: false, every_point: false };
}

#[derive(Default)]
pub struct Loaded {
    pub main: Line,
    /// Stretches of superseded points, each in order of x.
    pub branches: Vec<Line>,
    /// Points that have no place on this x axis.
    pub unplaced: usize,
    pub counts: Counts,
}

fn values_at(metric: &Line, steps: &[f64]) -> Vec<f64> {
    let mut cursor = Cursor::new(&metric.x);
    steps.iter().map(|&step| cursor.read(step, &metric.y)).collect()
}

impl Loaded {
    /// Takes the counter's values for the steps. A tracker's own steps go on rising through a restart, so only the
    /// counter shows what was redone.
    fn count_by(&mut self, counter: &Line, treatment: &Treatment) {
        self.main.step = values_at(counter, &self.main.step);
        for branch in &mut self.branches {
            branch.step = values_at(counter, &branch.step);
        }
        let steps = &self.main.step;
        let mut kept: Vec<usize> = Vec::new();
        let mut redone = 0;
        for (i, &step) in steps.iter().enumerate() {
            // One point that goes back is no evidence: a final evaluation is often logged at 0.
            let is_redone = |end: f64| steps.get(i + 1).is_some_and(|&next| step < next && next <= end);
            if kept.last().is_some_and(|&last| is_redone(steps[last])) {
                let from = kept.iter().rposition(|&other| steps[other] < step).map_or(0, |before| before + 1);
                if treatment.branches && !treatment.every_point && self.branches.len() < MAX_BRANCHES {
                    self.branches.push(self.main.pick(&kept[from..]));
                }
                redone += (kept.len() - from) as u32;
                kept.truncate(from);
            }
            kept.push(i);
        }
        self.counts.kept = self.counts.kept.saturating_sub(redone);
        self.counts.superseded += redone;
        if !treatment.every_point {
            self.main = self.main.pick(&kept);
        }
    }
}

pub struct Split {
    /// Of every record.
    pub steps: Vec<f64>,
    /// Indices, in order of step.
    pub main: Vec<usize>,
    /// Indices, in file order.
    pub superseded: Vec<usize>,
    pub counts: Counts,
}

/// With `every_point`, the superseded points are among the main ones.
pub fn split(series: SeriesRef, scope: Scope, every_point: bool) -> Split {
    let judged = series.standings(scope);
    let steps = judged.steps;
    let mut main = Vec::new();
    let mut superseded = Vec::new();
    for (i, standing) in judged.standings.into_iter().enumerate() {
        match standing {
            Standing::Superseded if !every_point => superseded.push(i),
            Standing::Superseded | Standing::Kept => main.push(i),
            Standing::OtherRepeat => {}
        }
    }
    if !main.is_sorted_by_key(|&i| steps[i]) {
        sort_indices(&mut main, &|a, b| steps[a].total_cmp(&steps[b]));
    }
    Split { steps, main, superseded, counts: judged.counts }
}

/// Nothing if the run lacks the tag.
pub fn length<'a>(store: &Store, member: &'a Member) -> Result<Option<Length<'a>>> {
    let Some(series) = find(store, member) else { return Ok(None) };
    let tag = &member.tag;
    if member.scope == Scope::Whole && series.is_plain() {
        return Ok(series.ends().map(|(first, last)| Length {
            tag,
            points: series.count() as f64,
            steps: last - first,
        }));
    }
    let judged = series.check_room(0)?.standings(member.scope);
    let mut kept = Extent::EMPTY;
    for (&step, _) in judged.steps.iter().zip(judged.standings).filter(|&(_, standing)| standing == Standing::Kept) {
        kept.include(step);
    }
    Ok(Some(Length { tag, points: judged.counts.kept.into(), steps: kept.high - kept.low }))
}

/// More stretches than this are noise, as when a step counter restarts every epoch; the latest are kept.
const MAX_BRANCHES: usize = 200;

/// A run without the tag gives an empty line.
pub fn load(store: &Store, member: &Member, treatment: &Treatment) -> Result<Loaded> {
    let Some(series) = find(store, member) else { return Ok(Loaded::default()) };
    let series = series.check_room(0)?;
    let axis = treatment.axis;
    let timed = matches!(axis, Axis::Relative | Axis::Wall);
    // Until it is placed, a line has its wall times as x.
    let x = if timed { series.times() } else { Vec::new() };
    let all = Line { x, y: series.values(), ..Line::default() };
    let mut loaded = Loaded::default();
    if member.scope == Scope::Whole && series.is_plain() {
        loaded.counts.kept = all.y.len() as u32;
        loaded.main = Line { step: series.steps(), ..all };
    } else {
        let Split { steps, main, superseded, counts } = split(series, member.scope, treatment.every_point);
        let all = Line { step: steps, ..all };
        loaded.counts = counts;
        loaded.main = all.pick(&main);
        if treatment.branches && *axis != Axis::Index {
            let stretches = superseded.chunk_by(|&a, &b| b == a + 1 && all.step[a] <= all.step[b]);
            loaded.branches = stretches.rev().take(MAX_BRANCHES).map(|stretch| all.pick(stretch)).collect();
        }
    }
    let metric = match axis {
        Axis::Metric(tag) | Axis::Counter(tag) => {
            load(store, &Member { tag: tag.clone(), ..member.clone() }, &Treatment::NONE)?.main
        }
        _ => Line::default(),
    };
    if matches!(axis, Axis::Counter(_)) && !metric.x.is_empty() {
        loaded.count_by(&metric, treatment);
    }
    let smoother = if treatment.log_y { smooth_above_zero } else { smooth };
    if let Some(smoothed) = smoother(&loaded.main.y, treatment.weight) {
        loaded.main.raw = std::mem::replace(&mut loaded.main.y, smoothed);
    }

    let origin = loaded.main.x.first().copied().unwrap_or(f64::NAN);
    let place = |line: &mut Line| {
        match axis {
            Axis::Step => {
                line.x = std::mem::take(&mut line.step);
                return 0;
            }
            Axis::Counter(_) => line.x = std::mem::take(&mut line.step),
            Axis::Wall => {}
            Axis::Relative => line.x.iter_mut().for_each(|time| *time -= origin),
            Axis::Index => line.x = (0..line.y.len()).map(|i| i as f64).collect(),
            Axis::Metric(_) => line.x = values_at(&metric, &line.step),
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

#[derive(Default)]
pub struct LoadedMembers {
    pub lines: Vec<Line>,
    /// Points that have no place on this x axis.
    pub unplaced: usize,
    pub counts: Counts,
}

pub fn load_members(store: &Store, members: &[Member], treatment: &Treatment) -> Result<LoadedMembers> {
    let points: usize = members.iter().filter_map(|member| find(store, member)).map(SeriesRef::count).sum();
    if points > 1 << 22 && !has_room(points.saturating_mul(48)) {
        return Err(Error::value("OUT_OF_MEMORY", format!("there is not enough memory to combine {points} points")));
    }
    let mut all = LoadedMembers::default();
    for member in members {
        let loaded = load(store, member, &Treatment { branches: false, ..*treatment })?;
        all.lines.push(loaded.main);
        all.unplaced += loaded.unplaced;
        all.counts += loaded.counts;
    }
    Ok(all)
}

/// The store's only errors here are an unknown run and an unknown tag. Charts ask every run for every tag, so neither
/// is a fault.
fn find<'a>(store: &'a Store, member: &Member) -> Option<SeriesRef<'a>> {
    store.series(&member.run, &member.tag, Kind::Scalar).ok()
}
