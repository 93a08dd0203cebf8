//! What one summary value means, in its legacy or its tensor encoding.

use super::proto::{Event, Histogram, HparamsPluginData, Tensor, Value};
use super::tensor::STRING;
use crate::base::crc32c::CRC;
use crate::base::error::Result;
use crate::batch::{HparamSet, Kind, Layout, Packed, Payload, Place};
use crate::formats::file_format::file_changed;
use prost::Message;
use prost::bytes::Bytes;

/// As a place's index: the bytes are one value, and not a whole event.
pub const VALUE_ALONE: u32 = u32::MAX;

/// As a place's index: the bytes are what is wanted.
pub const AS_THEY_ARE: u32 = u32::MAX - 1;

pub enum Content {
    Scalar(f64),
    Payload(Kind, Payload),
    /// Nothing for the plugin's other records, which describe the experiment or end a session.
    Hparams(Option<HparamSet>),
    Layout(Layout),
    /// Listed by its tag, and not drawn.
    Other,
}

type Outcome<T> = std::result::Result<T, &'static str>;

impl Value {
    pub fn name(&self) -> String {
        String::from_utf8_lossy(if self.tag.is_empty() { &self.node_name } else { &self.tag }).into()
    }

    /// The plugin that this value names or, by a legacy encoding, implies.
    pub fn plugin(&self) -> Option<String> {
        let legacy = [
            (self.simple_value.is_some(), "scalars"),
            (self.histogram.is_some(), "histograms"),
            (self.image.is_some(), "images"),
            (self.audio.is_some(), "audio"),
        ];
        if let Some((_, plugin)) = legacy.into_iter().find(|(present, _)| *present) {
            return Some(plugin.into());
        }
        let name = &self.metadata.as_ref()?.plugin.as_ref()?.name;
        (!name.is_empty()).then(|| String::from_utf8_lossy(name).into())
    }

    fn tensor(&self) -> Outcome<&Tensor> {
        self.tensor.as_ref().ok_or("it has no tensor")
    }

    pub fn number(&self) -> Outcome<f64> {
        if let Some(number) = self.simple_value {
            return Ok(number.into());
        }
        let tensor = self.tensor()?;
        if tensor.dims()?.1 == 1 { Ok(tensor.numbers()?[0]) } else { Err("it is not a single number") }
    }

    /// The error says why the value does not fit the plugin.
    pub fn content(&self, plugin: &str, place: Place) -> Outcome<Content> {
        let (kind, payload) = match plugin {
            "scalars" => return self.number().map(Content::Scalar),
            "histograms" => match &self.histogram {
                Some(histogram) => (Kind::Histogram, legacy_histogram(histogram)?),
                None => (Kind::Histogram, self.matrix(|shape| matches!(shape, [_, 3] | [0]))?),
            },
            "pr_curves" => (Kind::PrCurve, self.matrix(|shape| matches!(shape, [6, _]))?),
            "text" => (Kind::Text, self.text()?),
            "images" | "audio" => {
                let kind = if plugin == "images" { Kind::Image } else { Kind::Audio };
                let ([width, height], samples) = self.media(kind)?;
                let shape = vec![width, height, samples.len() as u32];
                let labels = if kind == Kind::Audio { self.clip_labels() } else { Vec::new() };
                (kind, Payload { shape, labels, ..Payload::default() })
            }
            "hparams" => {
                let content = self.metadata.as_ref().and_then(|metadata| metadata.plugin.as_ref());
                let data = HparamsPluginData::decode(content.map(|plugin| plugin.content.clone()).unwrap_or_default());
                let start = data.map_err(|_| "its hyperparameters do not decode")?.session_start;
                return Ok(Content::Hparams(start));
            }
            "custom_scalars" => {
                const DAMAGED: &str = "its layout does not decode";
                let encoded = self.tensor()?.strings.first().ok_or(DAMAGED)?;
                return Layout::decode(encoded.clone()).map(Content::Layout).map_err(|_| DAMAGED);
            }
            _ => return Ok(Content::Other),
        };
        Ok(Content::Payload(kind, Payload { place: Some(place), ..payload }))
    }

    fn matrix(&self, fits: fn(&[u32]) -> bool) -> Outcome<Payload> {
        let tensor = self.tensor()?;
        let (shape, _) = tensor.dims()?;
        if !fits(&shape) {
            return Err("its tensor has the wrong shape");
        }
        Ok(Payload { shape, numbers: Some(Packed::of(&tensor.numbers()?)), ..Payload::default() })
    }

    fn text(&self) -> Outcome<Payload> {
        let tensor = self.tensor()?;
        let (shape, count) = tensor.dims()?;
        if tensor.dtype != STRING || tensor.strings.len() != count {
            return Err("its tensor does not hold one string for each element");
        }
        Ok(Payload { shape, strings: tensor.strings.iter().map(|text| text.to_vec()).collect(), ..Payload::default() })
    }

    fn clip_labels(&self) -> Vec<String> {
        let labels = || self.tensor.iter().flat_map(|tensor| tensor.strings.iter().skip(1).step_by(2));
        if labels().all(Bytes::is_empty) {
            return Vec::new();
        }
        labels().map(|label| String::from_utf8_lossy(label).into()).collect()
    }

    /// Width and height, and the encoded samples.
    fn media(&self, kind: Kind) -> Outcome<([u32; 2], Vec<Bytes>)> {
        let size = |digits: &Bytes| str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
        match (kind, &self.image, &self.audio) {
            (Kind::Image, Some(image), _) => Ok(([image.width, image.height], vec![image.encoded.clone()])),
            (Kind::Image, ..) => match self.tensor()?.strings.as_slice() {
                [width, height, samples @ ..] => {
                    let (width, height) = size(width).zip(size(height)).ok_or("its width or height is not a number")?;
                    Ok(([width, height], samples.to_vec()))
                }
                _ => Err("it has no width and height"),
            },
            (_, _, Some(audio)) => Ok(([0, 0], vec![audio.encoded.clone()])),
            // Each clip is followed by its label.
            _ => Ok(([0, 0], self.tensor()?.strings.iter().step_by(2).cloned().collect())),
        }
    }
}

/// As TensorBoard converts it: no empty buckets at the ends, the extremes as outer edges, and float32 throughout.
fn legacy_histogram(histogram: &Histogram) -> Outcome<Payload> {
    let Histogram { min, max, right_edges, counts } = histogram;
    let mut numbers = Vec::new();
    let occupied = |count: &f64| *count > 0.0;
    if let Some((first, last)) = counts.iter().position(occupied).zip(counts.iter().rposition(occupied)) {
        if right_edges.len() < last {
            return Err("it has fewer edges than buckets");
        }
        let single = |number: f64| f64::from(number as f32);
        numbers.resize(3 * (last + 1 - first), 0.0);
        let mut left = single(*min);
        for (bucket, i) in numbers.as_chunks_mut().0.iter_mut().zip(first..) {
            let right = single(if i == last { *max } else { right_edges[i] });
            *bucket = [left, right, single(counts[i])];
            left = right;
        }
    }
    Ok(Payload { shape: vec![numbers.len() as u32 / 3, 3], numbers: Some(Packed::of(&numbers)), ..Payload::default() })
}

/// It decoded when the file was first read, so a failure means other bytes with the same checksum.
fn value_at(bytes: Vec<u8>, place: Place) -> Option<Value> {
    let mut encoded = Bytes::from(bytes);
    if place.index != VALUE_ALONE {
        encoded = Event::decode(encoded).ok()?.summary?.values.get(place.index as usize)?.clone();
    }
    Value::decode(encoded).ok()
}

pub(super) fn reread(bytes: Vec<u8>, place: Place, kind: Kind) -> Option<Payload> {
    let plugin = match kind {
        Kind::Histogram => "histograms",
        Kind::PrCurve => "pr_curves",
        Kind::Text => "text",
        _ => return None,
    };
    let Ok(Content::Payload(_, payload)) = value_at(bytes, place)?.content(plugin, place) else { return None };
    Some(payload)
}

/// One image, clip or graph out of the bytes at its place, read again from the file.
pub fn media_sample(bytes: Vec<u8>, place: Place, kind: Kind, sample: usize) -> Result<Vec<u8>> {
    if CRC.masked(&bytes) != place.checksum {
        return Err(file_changed());
    }
    if place.index == AS_THEY_ARE {
        return Ok(bytes);
    }
    let (_, samples) = value_at(bytes, place).and_then(|value| value.media(kind).ok()).ok_or_else(file_changed)?;
    samples.get(sample).map(|bytes| bytes.to_vec()).ok_or_else(file_changed)
}
