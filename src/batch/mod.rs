//! What a reader hands to the store. A batch crosses between workers as a protocol buffer, and is never saved.

mod about;
mod builder;
mod chunk;
mod finished;
mod layout;
mod numbers;
mod output;
mod packed;
mod records;

pub use about::About;
pub use builder::{Builder, ColumnId};
pub use chunk::{CHUNK_POINTS, Chunk, KEPT, Point, SUPERSEDED};
pub use finished::Finished;
pub use layout::Layout;
pub use numbers::Numbers;
pub use output::{GraphPlace, Output, Problem, ProblemKind};
pub use packed::Packed;
pub use records::Records;

use prost::{Enumeration, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Kind {
    Scalar = 0,
    Histogram = 1,
    Text = 2,
    Image = 3,
    Audio = 4,
    PrCurve = 5,
    Other = 6,
    /// Single numbers whose plugin was named earlier than the reader could see. The store settles them.
    BareNumber = 7,
    /// Other such tensors, each with its encoded value as the payload's only string.
    BareTensor = 8,
}

impl Kind {
    /// The kinds that a store holds.
    pub const SETTLED: [Self; 7] =
        [Self::Scalar, Self::Histogram, Self::Text, Self::Image, Self::Audio, Self::PrCurve, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Histogram => "histogram",
            Self::Text => "text",
            Self::Image => "image",
            Self::Audio => "audio",
            Self::PrCurve => "prCurve",
            Self::Other | Self::BareNumber | Self::BareTensor => "other",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::SETTLED.into_iter().find(|kind| kind.name() == name)
    }

    pub fn has_payloads(self) -> bool {
        !matches!(self, Self::Scalar | Self::Other | Self::BareNumber)
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Batch {
    #[prost(message, repeated, tag = "1")]
    pub columns: Vec<Column>,
    /// The step of each restart marker, in file order. A chunk's mark counts those before it.
    #[prost(double, repeated, tag = "2")]
    pub restarts: Vec<f64>,
    #[prost(message, repeated, tag = "3")]
    pub hparams: Vec<HparamSet>,
    #[prost(message, repeated, tag = "4")]
    pub layouts: Vec<Layout>,
    /// From a table's unfinished last line. The file's next batch replaces it.
    #[prost(bool, tag = "5")]
    pub provisional: bool,
    /// Runs that exist even if no column names them.
    #[prost(string, repeated, tag = "6")]
    pub runs: Vec<String>,
    /// What a table's steps are, for users to read: a column's name, or how they were worked out.
    #[prost(string, optional, tag = "7")]
    pub step_name: Option<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Column {
    /// Set by formats that hold several runs.
    #[prost(string, optional, tag = "1")]
    pub run: Option<String>,
    #[prost(string, tag = "2")]
    pub tag: String,
    #[prost(enumeration = "Kind", tag = "3")]
    pub kind: i32,
    #[prost(string, tag = "4")]
    pub plugin: String,
    #[prost(message, repeated, tag = "5")]
    pub chunks: Vec<Chunk>,
    /// One for each point, if the kind has payloads.
    #[prost(message, repeated, tag = "6")]
    pub payloads: Vec<Payload>,
    #[prost(message, optional, boxed, tag = "7")]
    pub about: Option<Box<About>>,
}

/// A value that is more than a number.
#[derive(Clone, PartialEq, Message)]
pub struct Payload {
    /// A tensor's shape; for images and audio, `[width, height, samples]`.
    #[prost(uint32, repeated, tag = "1")]
    pub shape: Vec<u32>,
    #[prost(message, optional, tag = "2")]
    pub numbers: Option<Packed>,
    /// Text, or the media of a report. Media in an event file stays there, at `place`.
    #[prost(bytes = "vec", repeated, tag = "3")]
    pub strings: Vec<Vec<u8>>,
    /// Where its format can read it again.
    #[prost(message, optional, tag = "4")]
    pub place: Option<Place>,
    /// For audio: one for each clip, in Markdown, or none at all.
    #[prost(string, repeated, tag = "5")]
    pub labels: Vec<String>,
}

/// The bytes of a file that hold a value.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Place {
    #[prost(uint64, tag = "1")]
    pub offset: u64,
    #[prost(uint32, tag = "2")]
    pub length: u32,
    /// Their masked CRC-32C, by which a later read knows that the file is the same.
    #[prost(fixed32, tag = "3")]
    pub checksum: u32,
    /// Which of the values in them, as the format counts.
    #[prost(uint32, tag = "4")]
    pub index: u32,
}

/// The hyperparameters of one call. It is also TensorBoard's `SessionStartInfo`, as far as that is read.
#[derive(Clone, PartialEq, Message)]
pub struct HparamSet {
    #[prost(message, repeated, tag = "1")]
    pub hparams: Vec<Hparam>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Hparam {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<HparamValue>,
}

/// `google.protobuf.Value`, as far as hyperparameters use it. With nothing set it is null.
#[derive(Clone, PartialEq, Message)]
pub struct HparamValue {
    #[prost(double, optional, tag = "2")]
    pub number: Option<f64>,
    #[prost(string, optional, tag = "3")]
    pub text: Option<String>,
    #[prost(bool, optional, tag = "4")]
    pub flag: Option<bool>,
}
