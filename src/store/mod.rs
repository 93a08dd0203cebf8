//! Keeps every point of every run, in chunked columns, by the file that it came from.

mod catalog;
mod facts;
mod ingest;
mod kept;
mod pages;
mod payloads;
mod repeats;
mod restarts;
mod standings;
mod stretches;
mod tally;
mod verdicts;

pub use catalog::{AboutEntry, Catalog, RunEntry, TagEntry};
pub use facts::FileHparams;
pub use payloads::check_room_to_supply;
pub use standings::{Counts, Scope, Standing, Standings};
pub use verdicts::Verdict;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::names::Names;
use crate::batch::{About, Chunk, Column, HparamSet, Kind, Layout, Numbers, Output};
use payloads::{CacheEntry, Slot};
use repeats::Repeats;
use restarts::Restarts;
use std::cell::OnceCell;

/// Chosen by the caller, counting from zero.
pub type FileId = usize;

/// Decodes a column of [`Kind::BareTensor`] as values of a plugin. The store knows the plugin, but no file format.
pub type TensorDecoder = fn(column: Column, plugin: &str, out: &mut Output) -> Result<()>;

#[derive(Default)]
struct File {
    name: String,
    /// A run's files are read in the order of these, and then of their names.
    order: Vec<u8>,
    /// The run of columns that name none.
    run: String,
    /// Goes before the run of columns that name one.
    prefix: String,
    restarts: Vec<f64>,
    /// Of its summaries.
    span: Option<TimeSpan>,
    hparams: Vec<HparamSet>,
    layouts: Vec<Layout>,
    step_name: Option<String>,
    /// The series whose last chunk from this file is provisional.
    provisional: Vec<SeriesId>,
    bytes: usize,
    /// See [`Store::set_budget`].
    budget: Option<usize>,
    /// Its share of the store's `held`.
    held: usize,
}

#[derive(Clone, Copy)]
struct TimeSpan {
    from: f64,
    to: f64,
}

struct SeriesId {
    run: usize,
    tag: usize,
}

struct Tag {
    name: String,
    kind: Kind,
    plugin: String,
}

#[derive(Default)]
struct Run {
    name: String,
    /// In natural order. A run with none has been removed.
    files: Vec<FileId>,
    /// Ascending by tag.
    series: Vec<StoredSeries>,
    /// Worked out when first needed, and forgotten when the run changes.
    restarts: OnceCell<Restarts>,
    repeats: OnceCell<Vec<Repeats>>,
    /// How many repeats it had when `Store::structure` was last asked.
    counted_repeats: u32,
    /// A file that brings verdicts also says how many repeats there are.
    given_repeats: Option<(FileId, u32)>,
}

struct StoredSeries {
    tag: usize,
    /// In the order of the run's files.
    parts: Vec<Part>,
}

/// One file's share of a series.
struct Part {
    file: FileId,
    chunks: Vec<Chunk>,
    extras: Option<Box<Extras>>,
}

/// What most parts do without.
#[derive(Default)]
struct Extras {
    /// One for each point, if the kind has payloads.
    slots: Vec<Slot>,
    about: About,
    verdicts: Vec<Verdict>,
}

#[derive(Default)]
pub struct Store {
    files: Vec<File>,
    run_names: Names,
    runs: Vec<Run>,
    tag_names: Names,
    tags: Vec<Tag>,
    bytes: usize,
    /// Of those, the bytes of payloads that could have been left in their files.
    held: usize,
    /// In the order in which they were last supplied.
    cache: Vec<CacheEntry>,
    /// What the allocator has been made to set aside.
    reserved: usize,
    limit: usize,
    /// Counts changes to the catalog, as opposed to new points.
    structure: u32,
    decode_tensors: Option<TensorDecoder>,
}

impl Store {
    /// A store that refuses data past `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Without a decoder, a batch with bare tensors may be refused.
    pub fn with_tensor_decoder(self, decoder: TensorDecoder) -> Self {
        Self { decode_tensors: Some(decoder), ..self }
    }

    /// Changes whenever the catalog does.
    pub fn structure(&mut self) -> u32 {
        for id in 0..self.runs.len() {
            let repeats = self.repeat_count(&self.runs[id]);
            self.structure += u32::from(repeats != self.runs[id].counted_repeats);
            self.runs[id].counted_repeats = repeats;
        }
        self.structure
    }

    fn run(&self, name: &str) -> Result<&Run> {
        let run = self.run_names.get(&[name.as_bytes()]).map(|id| &self.runs[id]);
        run.filter(|run| !run.files.is_empty())
            .ok_or_else(|| Error::new(ErrorKind::Key, "UNKNOWN_RUN", format!("there is no run \"{name}\"")))
    }

    fn all_series<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = SeriesRef<'a>> {
        run.series.iter().map(move |series| SeriesRef { store: self, run, series })
    }

    pub fn series(&self, run: &str, tag: &str, kind: Kind) -> Result<SeriesRef<'_>> {
        let run = self.run(run)?;
        let series = self.tag_names.get(&[tag.as_bytes(), &[kind as u8]]).and_then(|tag| run.find(tag).ok());
        series.map(|index| SeriesRef { store: self, run, series: &run.series[index] }).ok_or_else(|| {
            let message = format!("run \"{}\" has no {} tag \"{tag}\"", run.name, kind.name());
            Error::new(ErrorKind::Key, "UNKNOWN_TAG", message)
        })
    }
}

impl File {
    fn comes_after(&self, other: &Self) -> bool {
        (&self.order, &self.name) > (&other.order, &other.name)
    }
}

impl Part {
    fn about(&self) -> Option<&About> {
        self.extras.as_ref().map(|extras| &extras.about).filter(|about| !about.is_empty())
    }
}

impl StoredSeries {
    fn about(&self) -> About {
        let mut about = About::default();
        for other in self.parts.iter().filter_map(Part::about) {
            about.fill_from(other);
        }
        about
    }
}

impl Run {
    fn forget_conclusions(&mut self) {
        self.restarts.take();
        self.repeats.take();
    }

    fn find(&self, tag: usize) -> std::result::Result<usize, usize> {
        self.series.binary_search_by_key(&tag, |series| series.tag)
    }
}

/// Whether the allocator can supply `bytes` more. Running out in the middle of an operation would poison the store.
pub fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let room = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&probe);
    room
}

/// Every record of one tag in one run: files in natural order, and records in file order.
#[derive(Clone, Copy)]
pub struct SeriesRef<'a> {
    store: &'a Store,
    run: &'a Run,
    series: &'a StoredSeries,
}

impl<'a> SeriesRef<'a> {
    fn chunks(self) -> impl Iterator<Item = &'a Chunk> {
        self.series.parts.iter().flat_map(|part| &part.chunks)
    }

    pub fn count(self) -> usize {
        self.chunks().map(Chunk::count).sum()
    }

    fn kind(self) -> Kind {
        self.store.tags[self.series.tag].kind
    }

    /// The first and the last step that were logged.
    pub fn ends(self) -> Option<(f64, f64)> {
        Some((self.chunks().next()?.first_step(), self.chunks().last()?.last_step()))
    }

    pub fn plugin(self) -> &'a str {
        &self.store.tags[self.series.tag].plugin
    }

    /// Refuses a series that is too long to unpack and work on, with `results` numbers for each point, in the memory
    /// that is left.
    pub fn check_room(self, results: usize) -> Result<Self> {
        let count = self.count();
        if has_room(count.saturating_mul(48 + 8 * results)) {
            return Ok(self);
        }
        Err(Error::value("OUT_OF_MEMORY", format!("there is not enough memory to work on a series of {count} points")))
    }

    fn unpack(self, column: fn(&Chunk) -> Numbers<'_>) -> Vec<f64> {
        let mut numbers = vec![0.0; self.count()];
        let mut at = 0;
        for chunk in self.chunks() {
            column(chunk).unpack(&mut numbers[at..at + chunk.count()]);
            at += chunk.count();
        }
        numbers
    }

    pub fn steps(self) -> Vec<f64> {
        self.unpack(Chunk::steps)
    }

    pub fn times(self) -> Vec<f64> {
        self.unpack(Chunk::times)
    }

    pub fn values(self) -> Vec<f64> {
        self.unpack(Chunk::values)
    }
}
