//! Trainings that started over in one run. Going back to a later step is a resumption, and stays in the same repeat.

use super::stretches::{Earlier, Stretch, redoes, strays, wraps};
use super::{Run, SeriesRef, Store};
use crate::batch::Kind;

/// The repeats that one file has points of.
#[derive(Clone, Copy)]
pub(super) struct Repeats {
    pub first: u32,
    pub last: u32,
}

/// With irregular steps, a training that starts over may begin after this many of the points that the last one began
/// with.
const IRREGULAR_START: usize = 2;

/// The steps that a repeat begins with, for as long as they do not fall.
struct Opening<'a>(&'a [f64]);

impl Earlier for Opening<'_> {
    fn first_from(&self, step: f64) -> Option<f64> {
        self.0.get(self.0.partition_point(|&other| other < step)).copied()
    }
}

impl Opening<'_> {
    fn is_done_again_by(&self, steps: &[f64], doubt: usize) -> bool {
        let Some(&latest_start) = self.0.get(IRREGULAR_START).or(self.0.last()) else { return false };
        if steps[0] > latest_start {
            return false;
        }
        let steps = &steps[strays(steps, self)..];
        let Some(&first) = steps.first() else { return false };
        let is_irregular = first < latest_start && self.first_from(first) != Some(first);
        (first <= self.0[0] || is_irregular) && redoes(steps, self, doubt)
    }
}

/// The indices at which a tag starts over. Files play no part, since a writer may be opened for each step.
fn returns(steps: &[f64]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut rising = steps.chunk_by(|a, b| a <= b);
    let mut opening = Opening(rising.next().unwrap_or_default());
    let mut index = opening.0.len();
    for (falls, next) in rising.enumerate() {
        if !wraps(steps[index - 1], next[0]) && opening.is_done_again_by(next, falls - starts.len()) {
            starts.push(index);
            opening = Opening(next);
        }
        index += next.len();
    }
    starts
}

/// For each of a series' stretches, whether the tag starts over with it.
pub(super) fn fresh_starts(steps: &[f64], stretches: &[Stretch]) -> Vec<bool> {
    let mut starts = vec![false; stretches.len()];
    for index in returns(steps) {
        let at = stretches.partition_point(|stretch| stretch.points.start < index);
        let Stretch { file, ref points, .. } = stretches[at];
        // A final result at step 0 belongs to the training before it, though the next file's steps rise from it.
        let ends_file = stretches[at - 1].file == file && stretches.get(at + 1).is_some_and(|next| next.file != file);
        starts[if ends_file && steps[points.end - 1] == 0.0 { at + 1 } else { at }] = true;
    }
    starts
}

/// Where a file's scalars start over.
#[derive(Clone, Copy, Default)]
struct FileStarts {
    /// Of the tags that start over with the file, the latest earlier file that one was logged in.
    after_file: Option<usize>,
    within: u32,
}

impl Store {
    /// The repeats in each of a run's files.
    pub(super) fn repeats<'a>(&self, run: &'a Run) -> &'a [Repeats] {
        run.repeats.get_or_init(|| {
            let mut starts = vec![FileStarts::default(); run.files.len()];
            for series in self.all_series(run).filter(|series| series.kind() == Kind::Scalar && series.ever_falls()) {
                series.note_fresh_starts(&mut starts);
            }
            let mut repeats = Vec::new();
            let mut last = 0;
            let mut began_in = 0;
            for (file, FileStarts { after_file, within }) in starts.into_iter().enumerate() {
                // A tag that is seldom logged may start over some files after the others did.
                let starts_over = after_file.is_some_and(|earlier| earlier >= began_in);
                if starts_over || within > 0 {
                    began_in = file;
                }
                let first = last + u32::from(starts_over);
                last = first + within;
                repeats.push(Repeats { first, last });
            }
            repeats
        })
    }

    pub(super) fn repeat_count(&self, run: &Run) -> u32 {
        if let Some((_, repeats)) = run.given_repeats.filter(|&(file, _)| run.files == [file]) {
            return repeats;
        }
        self.repeats(run).last().map_or(1, |repeats| repeats.last + 1)
    }
}

impl SeriesRef<'_> {
    fn note_fresh_starts(self, files: &mut [FileStarts]) {
        let steps = self.steps();
        let stretches = self.stretches(&steps);
        let starts = fresh_starts(&steps, &stretches);
        let mut within = 0;
        for (pair, &starts_over) in stretches.windows(2).zip(&starts[1..]) {
            let file = &mut files[pair[1].file];
            if pair[0].file == pair[1].file {
                within += u32::from(starts_over);
                file.within = file.within.max(within);
            } else {
                within = 0;
                file.after_file = file.after_file.max(starts_over.then_some(pair[0].file));
            }
        }
    }

    /// The repeat of each of this series' stretches. They never decrease.
    pub(super) fn repeats_of(self, stretches: &[Stretch], starts: &[bool]) -> Vec<u32> {
        let files = self.store.repeats(self.run);
        let mut repeats: Vec<u32> = Vec::new();
        for (i, stretch) in stretches.iter().enumerate() {
            let Repeats { first, last } = files[stretch.file];
            let opens_file = i == 0 || stretches[i - 1].file != stretch.file;
            repeats.push(if opens_file { first } else { last.min(repeats[i - 1] + u32::from(starts[i])) });
        }
        repeats
    }
}
