//! The points of one file that nothing has superseded yet, searchable by step.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

struct Point {
    step: f64,
    index: usize,
}

impl Point {
    /// Sorts before every point at this step.
    fn first_at(step: f64) -> Self {
        Self { step, index: 0 }
    }
}

impl Ord for Point {
    fn cmp(&self, other: &Self) -> Ordering {
        // Adding zero makes -0 equal to 0.
        (self.step + 0.0).total_cmp(&(other.step + 0.0)).then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Point {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Point {}

/// Points in order cost nothing each, so a long training with a few restarts is judged in a few searches.
pub(super) struct Kept<'a> {
    /// The file's position among the run's.
    pub file: usize,
    /// The whole series'.
    steps: &'a [f64],
    /// None is empty, and their steps never fall, from one to the next either.
    in_order: Vec<Range<usize>>,
    /// Those that came after a higher step.
    late: BTreeSet<Point>,
}

impl<'a> Kept<'a> {
    pub fn new(file: usize, steps: &'a [f64]) -> Self {
        Self { file, steps, in_order: Vec::new(), late: BTreeSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.in_order.is_empty() && self.late.is_empty()
    }

    /// The first of `points`, whose steps never fall, that is at `step` or beyond.
    fn find(&self, points: &Range<usize>, step: f64) -> usize {
        points.start + self.steps[points.clone()].partition_point(|&other| other < step)
    }

    /// The steps of `points` never fall.
    pub fn add(&mut self, points: Range<usize>) {
        let end = self.in_order.last().map_or(f64::NEG_INFINITY, |last| self.steps[last.end - 1]);
        let goes_on = self.find(&points, end);
        self.late.extend((points.start..goes_on).map(|index| Point { step: self.steps[index], index }));
        if goes_on < points.end {
            self.in_order.push(goes_on..points.end);
        }
    }

    pub fn first_from(&self, step: f64) -> Option<f64> {
        let passed = self.in_order.partition_point(|points| self.steps[points.end - 1] < step);
        let in_order = self.in_order.get(passed).map(|points| self.steps[self.find(points, step)]);
        let late = self.late.range(Point::first_at(step)..).next().map(|point| point.step);
        in_order.into_iter().chain(late).reduce(f64::min)
    }

    /// Moves the points from `step` on to `superseded`.
    pub fn cut(&mut self, step: f64, superseded: &mut Vec<Range<usize>>) {
        while let Some(points) = self.in_order.pop() {
            let from = self.find(&points, step);
            superseded.push(from..points.end);
            if from > points.start {
                self.in_order.push(points.start..from);
                break;
            }
        }
        let late = self.late.split_off(&Point::first_at(step));
        superseded.extend(late.iter().map(|point| point.index..point.index + 1));
    }
}
