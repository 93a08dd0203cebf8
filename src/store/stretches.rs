//! A series cut wherever training might have been restarted, and what a stretch's steps say about that.

use super::SeriesRef;
use crate::batch::{Chunk, KEPT};
use std::ops::Range;

/// Points of one file whose steps never fall, with no restart marker among them.
#[derive(Clone)]
pub(super) struct Stretch {
    /// The file's position among the run's.
    pub file: usize,
    /// How many of the run's restart markers come before it.
    pub markers: usize,
    /// Indices into the series. Never empty.
    pub points: Range<usize>,
}

impl SeriesRef<'_> {
    /// `steps` are this series' own.
    pub(super) fn stretches(self, steps: &[f64]) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        let mut parts = self.series.parts.iter().peekable();
        let mut earlier_markers = 0;
        let mut start = 0;
        for (file, &id) in self.run.files.iter().enumerate() {
            for chunk in parts.next_if(|part| part.file == id).iter().flat_map(|part| &part.chunks) {
                let markers = earlier_markers + if chunk.mark < KEPT { chunk.mark as usize } else { 0 };
                for length in rising_lengths(chunk, &steps[start..start + chunk.count()]) {
                    extend(&mut stretches, Stretch { file, markers, points: start..start + length }, steps);
                    start += length;
                }
            }
            earlier_markers += self.store.files[id].restarts.len();
        }
        stretches
    }
}

fn rising_lengths(chunk: &Chunk, steps: &[f64]) -> Vec<usize> {
    if chunk.rising { vec![steps.len()] } else { steps.chunk_by(|a, b| a <= b).map(<[f64]>::len).collect() }
}

fn extend(stretches: &mut Vec<Stretch>, next: Stretch, steps: &[f64]) {
    let start = next.points.start;
    match stretches.last_mut() {
        Some(last) if last.file == next.file && last.markers == next.markers && steps[start - 1] <= steps[start] => {
            last.points.end = next.points.end;
        }
        _ => stretches.push(next),
    }
}

/// The steps that a tag has so far.
pub(super) trait Earlier {
    /// The least that is `step` or more.
    fn first_from(&self, step: f64) -> Option<f64>;

    fn has_between(&self, low: f64, high: f64) -> bool {
        self.first_from(low.next_up()).is_some_and(|step| step < high)
    }
}

/// How many points at the start of a stretch are strays: at step 0, and not the start of a training. A separate call
/// to evaluate or to log a final result writes them.
pub(super) fn strays(steps: &[f64], earlier: &dyn Earlier) -> usize {
    let zeros = steps.iter().take_while(|&&step| step == 0.0).count();
    match steps[zeros..] {
        _ if zeros == 0 => 0,
        // A training that logs less often than the last one also skips steps.
        [second, third, ..] if third == 2.0 * second => 0,
        [second, ..] if !earlier.has_between(0.0, second) => 0,
        _ => zeros,
    }
}

/// With irregular steps none need occur twice, and this many over the same range are the evidence.
const OVERLAP: usize = 8;
/// Shuffled steps rise for a while by chance, so each stretch that came out of order asks for one more, up to this many.
const MOST_OVERLAP: usize = 16;
/// Old points must lie among those in this many places. Checkpoints in the order of their names leap over them all at
/// once.
const INTERLEAVED: usize = 3;
const REPEATED: usize = 2;

/// Whether a stretch does again what the tag has done. `doubt` counts the earlier ones that came out of order.
pub(super) fn redoes(steps: &[f64], earlier: &dyn Earlier, doubt: usize) -> bool {
    let overlap = MOST_OVERLAP.min(OVERLAP + doubt);
    let mut repeated = 0;
    let mut interleaved = 0;
    let mut next_old = None;
    for (index, equal) in steps.chunk_by(|a, b| a == b).enumerate() {
        let step = equal[0];
        // Searching is the costly part, and is needed only once an old point has been passed.
        let old = next_old.filter(|&old| old >= step).or_else(|| earlier.first_from(step));
        let Some(old) = old else { return false };
        repeated += usize::from(old == step);
        interleaved += usize::from(next_old.is_some_and(|passed| passed < step));
        next_old = Some(old);
        if repeated >= REPEATED || (index + 1 >= overlap && interleaved >= INTERLEAVED) {
            return true;
        }
    }
    false
}

/// Whether a signed 32-bit counter has overflowed between two steps.
pub(super) fn wraps(before: f64, after: f64) -> bool {
    const LIMIT: f64 = (1u32 << 31) as f64;
    before < LIMIT && (-LIMIT..0.0).contains(&after) && before - after > LIMIT
}
