//! The data inside a report. Users keep reports, so every version of this format stays readable.
//!
//! Version 1 is the signature, a version byte, and then [`Entry`] messages, each after its length as a little-endian
//! u32. An empty entry ends the file. The columns are laid out for gzip, which the caller applies to the whole.

use crate::base::crc32c::CRC;
use crate::base::error::{Error, Result};
use crate::base::limits::{EVENT_RECORD_BYTES, SUMMARY_ELEMENTS};
use crate::batch::{About, KEPT, Kind, Output, Packed, Payload, Place, Records, SUPERSEDED};
use crate::formats::file_format::{FileFormat, Role, Runs};
use crate::formats::reader::{Parser, Window};
use prost::Message;
use prost::bytes::Bytes;

pub const FORMAT: FileFormat = FileFormat {
    runs: Runs::Own,
    reread: Some(|bytes, _, kind| payload(kind, Entry::decode(Bytes::from(bytes)).ok()?)),
    ..FileFormat::new("pack", Role::Log(|_| Ok(Box::new(Pack::default()))), |head| {
        Ok(head.bytes.starts_with(SIGNATURE))
    })
};

pub const SIGNATURE: &[u8] = b"\x89tensorpane\n";
const VERSION: u8 = 1;
/// The kind of an entry that only says that its run exists.
const RUN: &str = "run";
const POINTS_PER_ENTRY: usize = 1 << 20;

/// Consecutive points of one series, or a note.
#[derive(Clone, PartialEq, Message)]
struct Entry {
    #[prost(string, tag = "1")]
    run: String,
    #[prost(string, tag = "2")]
    tag: String,
    /// A [`Kind`]'s name.
    #[prost(string, tag = "3")]
    kind: String,
    #[prost(string, tag = "4")]
    plugin: String,
    #[prost(uint32, tag = "5")]
    count: u32,
    /// In the form of `to_planes`. Steps and times are left out when they equal the previous entry's.
    #[prost(bytes = "vec", tag = "6")]
    steps: Vec<u8>,
    #[prost(bytes = "vec", tag = "7")]
    times: Vec<u8>,
    #[prost(bytes = "vec", tag = "8")]
    values: Vec<u8>,
    /// One byte a point, or nothing if none is superseded.
    #[prost(bytes = "vec", tag = "9")]
    superseded: Vec<u8>,
    /// Kinds with payloads have one point an entry: its shape and strings are here, and its numbers in `values`.
    #[prost(uint32, repeated, tag = "10")]
    shape: Vec<u32>,
    #[prost(bytes = "vec", repeated, tag = "11")]
    strings: Vec<Vec<u8>>,
    /// JSON for the caller: hyperparameters, layouts and remarks.
    #[prost(string, optional, tag = "12")]
    note: Option<String>,
    /// In the first entry of a series. Early reports have neither this nor `labels`, and early readers pass over both.
    #[prost(message, optional, tag = "13")]
    about: Option<About>,
    /// Of an audio point's clips.
    #[prost(string, repeated, tag = "14")]
    labels: Vec<String>,
}

/// The zigzagged differences between neighbours' bit patterns, lowest bytes of all first. The patterns are float32 if
/// that loses nothing, which a reader tells by the length.
fn to_planes(numbers: &[f64]) -> Vec<u8> {
    let single = numbers.iter().all(|&number| f64::from(number as f32).to_bits() == number.to_bits());
    let width = if single { 4 } else { 8 };
    let unused = 64 - 8 * width;
    let mut planes = vec![0; numbers.len() * width];
    let mut previous = 0u64;
    for (i, &number) in numbers.iter().enumerate() {
        let bits = if single { (number as f32).to_bits().into() } else { number.to_bits() };
        let difference = (bits.wrapping_sub(previous) << unused) as i64 >> unused;
        let zigzag = (difference << 1) ^ (difference >> 63);
        for plane in 0..width {
            planes[plane * numbers.len() + i] = (zigzag >> (8 * plane)) as u8;
        }
        previous = bits;
    }
    planes
}

fn from_planes(planes: &[u8], count: usize) -> Option<Vec<f64>> {
    let width = [4, 8].into_iter().find(|&width| count.checked_mul(width) == Some(planes.len()))?;
    let mut bits = 0u64;
    let number = |i: usize| {
        let zigzag = (0..width).fold(0, |zigzag, plane| zigzag | u64::from(planes[plane * count + i]) << (8 * plane));
        bits = bits.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
        if width == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    };
    Some((0..count).map(number).collect())
}

/// Writes a stretch of a pack; `take` hands over what has been written so far. Stretches from several can be joined.
#[derive(Default)]
pub struct Packer {
    bytes: Vec<u8>,
    steps: Vec<u8>,
    times: Vec<u8>,
}

impl Packer {
    /// The first stretch.
    pub fn opening() -> Self {
        Self { bytes: [SIGNATURE, &[VERSION]].concat(), ..Self::default() }
    }

    fn write(&mut self, mut entry: Entry) {
        for (column, previous) in [(&mut entry.steps, &mut self.steps), (&mut entry.times, &mut self.times)] {
            if column == previous {
                column.clear();
            } else if !column.is_empty() {
                previous.clone_from(column);
            }
        }
        let encoded = entry.encode_to_vec();
        self.bytes.extend((encoded.len() as u32).to_le_bytes());
        self.bytes.extend(encoded);
    }

    pub fn run(&mut self, run: String) {
        self.write(Entry { run, kind: RUN.into(), ..Entry::default() });
    }

    pub fn note(&mut self, json: String) {
        self.write(Entry { note: Some(json), ..Entry::default() });
    }

    pub fn end(&mut self) {
        self.write(Entry::default());
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// `media` gives the samples of an image or audio point, or `None` to leave the point out.
    pub fn series(
        &mut self,
        run: &str,
        tag: &str,
        kind: Kind,
        records: &Records,
        media: &dyn Fn(usize) -> Option<Vec<Vec<u8>>>,
    ) {
        let Records { plugin, about, steps, times, values, superseded, payloads } = records;
        let named = Entry {
            run: run.into(),
            tag: tag.into(),
            kind: kind.name().into(),
            plugin: (*plugin).into(),
            ..Entry::default()
        };
        let mut about = (!about.is_empty()).then(|| about.clone());
        let mut entry = |from: usize, to: usize| Entry {
            about: about.take(),
            count: (to - from) as u32,
            steps: to_planes(&steps[from..to]),
            times: to_planes(&times[from..to]),
            superseded: if superseded[from..to].contains(&1) { superseded[from..to].to_vec() } else { Vec::new() },
            ..named.clone()
        };
        if !kind.has_payloads() {
            for from in (0..steps.len().max(1)).step_by(POINTS_PER_ENTRY) {
                let to = steps.len().min(from + POINTS_PER_ENTRY);
                self.write(Entry { values: to_planes(&values[from..to]), ..entry(from, to) });
            }
        }
        for (i, payload) in payloads.iter().enumerate() {
            let strings =
                if matches!(kind, Kind::Image | Kind::Audio) { media(i) } else { Some(payload.strings.clone()) };
            let Some(strings) = strings else { continue };
            let values = payload.numbers.as_ref().map(|numbers| to_planes(&numbers.to_vec())).unwrap_or_default();
            let labels = payload.labels.clone();
            self.write(Entry { values, shape: payload.shape.clone(), strings, labels, ..entry(i, i + 1) });
        }
    }
}

#[derive(Default)]
pub struct Pack {
    started: bool,
    steps: Vec<u8>,
    times: Vec<u8>,
}

fn damaged(cause: &str) -> Error {
    Error::value("DAMAGED_REPORT", format!("the report's data is damaged: {cause}"))
}

fn payload(kind: Kind, entry: Entry) -> Option<Payload> {
    let Entry { shape, strings, values, labels, .. } = entry;
    let room = shape.iter().try_fold(1usize, |room, &size| room.checked_mul(size.max(1) as usize));
    let elements = || {
        room.filter(|&room| room <= SUMMARY_ELEMENTS && shape.len() <= 8)
            .map(|room| if shape.contains(&0) { 0 } else { room })
    };
    let numbers = match (kind, shape.as_slice()) {
        (Kind::Histogram, [_, 3] | [0]) | (Kind::PrCurve, [6, _]) => {
            Some(Packed::of(&from_planes(&values, elements()?)?))
        }
        (Kind::Text, _) if elements()? == strings.len() => None,
        (Kind::Image | Kind::Audio, &[_, _, samples]) if samples as usize == strings.len() => None,
        _ => return None,
    };
    Some(Payload { shape, numbers, strings, labels, place: None })
}

impl Pack {
    fn entry(&mut self, encoded: &[u8], offset: u64, out: &mut Output) -> Result<()> {
        let mut entry =
            Entry::decode(Bytes::copy_from_slice(encoded)).map_err(|_| damaged("an entry does not decode"))?;
        if let Some(note) = entry.note {
            out.notes.push(note);
            return Ok(());
        }
        if entry.kind == RUN {
            out.builder.rest.runs.push(entry.run);
            return Ok(());
        }
        let malformed = || damaged("an entry's sizes do not agree");
        let kind = Kind::named(&entry.kind).ok_or_else(malformed)?;
        let count = entry.count as usize;
        let unpack = |column: &mut Vec<u8>, previous: &mut Vec<u8>| {
            if !column.is_empty() {
                *previous = std::mem::take(column);
            }
            if count == 0 { Ok(Vec::new()) } else { from_planes(previous, count).ok_or_else(malformed) }
        };
        let steps = unpack(&mut entry.steps, &mut self.steps)?;
        let times = unpack(&mut entry.times, &mut self.times)?;
        if steps.iter().any(|step| !step.is_finite()) || (kind.has_payloads() && count != 1) {
            return Err(malformed());
        }
        let column = out.builder.column(Some(&entry.run), &entry.tag, kind, &entry.plugin)?;
        if let Some(About { display_name, description }) = &entry.about {
            out.builder.describe(column, display_name.as_bytes(), description.as_bytes());
        }
        let flags = std::mem::take(&mut entry.superseded);
        let mark = |i: usize| if flags.get(i) == Some(&1) { SUPERSEDED } else { KEPT };
        if kind.has_payloads() {
            out.builder.mark = mark(0);
            let mut payload = payload(kind, entry).ok_or_else(malformed)?;
            if !matches!(kind, Kind::Image | Kind::Audio) {
                payload.place =
                    Some(Place { offset, length: encoded.len() as u32, checksum: CRC.masked(encoded), index: 0 });
            }
            out.builder.push_payload(column, steps[0], times[0], payload);
        } else {
            for (i, value) in from_planes(&entry.values, count).ok_or_else(malformed)?.into_iter().enumerate() {
                out.builder.mark = mark(i);
                out.builder.push(column, [steps[i], times[i], value]);
            }
        }
        Ok(())
    }
}

impl Parser for Pack {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        out.skip_long_names();
        if !self.started && window.bytes().len() > SIGNATURE.len() {
            match window.bytes().strip_prefix(SIGNATURE) {
                Some([VERSION, ..]) => window.consume(SIGNATURE.len() + 1),
                Some([version, ..]) if *version > VERSION => {
                    let message = format!("this report has format version {version}; update tensorpane to open it");
                    return Err(Error::value("NEWER_FORMAT", message));
                }
                _ => return Err(damaged("it has no signature")),
            }
            self.started = true;
        }
        while let Some((length, rest)) = window.bytes().split_first_chunk().filter(|_| self.started) {
            let length = match u32::from_le_bytes(*length) as usize {
                0 => return Ok(false),
                length if length > EVENT_RECORD_BYTES + (1 << 20) => return Err(damaged("an entry is over 256 MiB")),
                length => length,
            };
            let Some(encoded) = rest.get(..length) else { break };
            self.entry(encoded, window.offset() + 4, out)?;
            out.report_long_names(window.offset(), None);
            window.consume(4 + length);
        }
        if last { Err(damaged("it ends early")) } else { Ok(true) }
    }
}
