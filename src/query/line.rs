//! One series as a line: its main points in order of x, and its superseded ones apart.

use super::pick;
use super::scan::{all_finite, same};
use super::smooth::{Smoothing, smooth};
use crate::base::error::Result;
use crate::base::order::sorted_indices;
use crate::batch::Kind;
use crate::store::{SeriesRef, Standing, Store};

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub run: String,
    pub tag: String,
    /// One of the run's independent repeats, counting from zero.
    pub repeat: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Axis {
    Step,
    /// Seconds since the line's first point.
    Relative,
    Wall,
    Index,
    /// Another scalar of the same run, interpolated at each point's step.
    Metric(String),
}

/// Columns of one length. Those that do not apply are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Finite, and never decreasing, so that a zoom window is two binary searches.
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// The values before smoothing, if it changed them.
    pub raw: Vec<f64>,
    /// If x is not the step.
    pub step: Vec<f64>,
    /// A group's band, and how many members contribute.
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub count: Vec<f64>,
}

impl Line {
    pub fn columns(&self) -> [&[f64]; 7] {
        [&self.x, &self.y, &self.raw, &self.step, &self.low, &self.high, &self.count]
    }

    pub fn pick(&self, indices: &[usize]) -> Self {
        let [x, y, raw, step, low, high, count] = self.columns().map(|column| pick(column, indices));
        Self { x, y, raw, step, low, high, count }
    }

    /// Returns how many points it removed.
    pub fn retain(&mut self, keep: impl Fn(&Self, usize) -> bool) -> usize {
        let (mut indices, mut kept) = (vec![0; self.x.len()], 0);
        for i in 0..self.x.len() {
            indices[kept] = i;
            kept += usize::from(keep(self, i));
        }
        indices.truncate(kept);
        let removed = self.x.len() - indices.len();
        if removed > 0 {
            *self = self.pick(&indices);
        }
        removed
    }

    pub fn sort(&mut self) {
        if !self.x.is_sorted() {
            *self = self.pick(&sorted_indices(self.x.len(), &|a, b| self.x[a].total_cmp(&self.x[b])));
        }
    }
}

/// Reads a line at ascending x: the last of equal points, linear between neighbours, and NaN beyond its ends.
pub struct Cursor<'a> {
    x: &'a [f64],
    /// How many points lie at or before the last x asked for.
    passed: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(x: &'a [f64]) -> Self {
        Self { x, passed: 0 }
    }

    /// If the points to come lie at exactly `at`, one at each, passes them and returns their indices.
    pub fn pass_exactly(&mut self, at: &[f64]) -> Option<std::ops::Range<usize>> {
        let range = self.passed..self.passed + at.len();
        (same(self.x.get(range.clone())?, at) && self.x.get(range.end) != at.last()).then(|| {
            self.passed = range.end;
            range
        })
    }

    #[inline(always)]
    pub fn read(&mut self, at: f64, y: &[f64]) -> f64 {
        while self.passed < self.x.len() && self.x[self.passed] <= at {
            self.passed += 1;
        }
        let Some(i) = self.passed.checked_sub(1) else { return f64::NAN };
        match self.x.get(i + 1) {
            _ if self.x[i] == at => y[i],
            Some(next) => y[i] + (y[i + 1] - y[i]) * ((at - self.x[i]) / (next - self.x[i])),
            None => f64::NAN,
        }
    }
}

#[derive(Default)]
pub struct Loaded {
    pub main: Line,
    /// Stretches of superseded points, each in order of x.
    pub branches: Vec<Line>,
    /// Points that have no place on this x axis.
    pub unplaced: usize,
}

/// The indices of a series' main line, in order of step, and those of its superseded points, in file order.
pub fn split(series: SeriesRef, steps: &[f64], repeat: Option<u32>) -> (Vec<usize>, Vec<usize>) {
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
    (main, superseded)
}

/// More stretches than this are noise, as when a step counter restarts every epoch; the latest are kept.
const MAX_BRANCHES: usize = 200;

/// A run without the tag gives an empty line.
pub fn load(store: &Store, source: &Source, axis: &Axis, smoothing: Smoothing, branches: bool) -> Result<Loaded> {
    let Ok(series) = store.series(&source.run, &source.tag, Kind::Scalar) else { return Ok(Loaded::default()) };
    let series = series.check_room(0)?;
    let timed = matches!(axis, Axis::Relative | Axis::Wall);
    // Until it is placed, a line has its wall times as x.
    let x = if timed { series.times() } else { Vec::new() };
    let mut loaded =
        Loaded { main: Line { x, y: series.values(), step: series.steps(), ..Line::default() }, ..Loaded::default() };
    if source.repeat.is_some() || !series.is_plain() {
        let all = loaded.main;
        let (main, superseded) = split(series, &all.step, source.repeat);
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
            let source = Source { tag: tag.clone(), ..source.clone() };
            load(store, &source, &Axis::Step, Smoothing::Weight(0.0), false)?.main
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
