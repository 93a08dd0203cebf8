//! A logged value in JSON, as W&B and Trackio write it. Nested keys are joined by "/".

use super::note::Note;
use crate::base::error::Result;
use crate::base::float::parse_float;
use crate::base::limits::{NESTING_DEPTH, SUMMARY_ELEMENTS};
use crate::batch::{Kind, Output, Packed, Payload, ProblemKind};
use jiter::Jiter;

/// The key by which an object says that it is one value, such as an image, and not a group of metrics.
pub const TYPE_KEY: &str = "_type";

/// What the values of one row share.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub run: Option<&'a str>,
    pub step: f64,
    pub time: f64,
    /// Of its record, if it is from a stream.
    pub offset: Option<u64>,
}

/// The keys of an object, each with the text of its value.
struct Members<'a> {
    json: &'a [u8],
    jiter: Jiter<'a>,
    has_begun: bool,
}

struct Malformed;

impl From<jiter::JiterError> for Malformed {
    fn from(_: jiter::JiterError) -> Self {
        Self
    }
}

impl<'a> Members<'a> {
    fn of(json: &'a [u8]) -> Self {
        Self { json, jiter: Jiter::new(json).with_allow_inf_nan(), has_begun: false }
    }

    /// Appends the next key to `name`, and gives its value.
    fn next(&mut self, name: &mut String) -> std::result::Result<Option<&'a [u8]>, Malformed> {
        let key = if self.has_begun { self.jiter.next_key()? } else { self.jiter.next_object()? };
        self.has_begun = true;
        let Some(key) = key else { return Ok(None) };
        name.push_str(key);
        let peek = self.jiter.peek()?;
        let start = self.jiter.current_index();
        self.jiter.known_skip(peek)?;
        Ok(Some(&self.json[start..self.jiter.current_index()]))
    }

    fn find(json: &'a [u8], wanted: &str) -> Option<&'a [u8]> {
        let mut members = Self::of(json);
        loop {
            let mut key = String::new();
            let value = members.next(&mut key).ok()??;
            if key == wanted {
                return Some(value);
            }
        }
    }
}

/// JSON has no NaN or infinity. W&B writes them bare, and Trackio as strings.
fn number(json: &[u8]) -> Option<f64> {
    match json {
        b"\"NaN\"" => Some(f64::NAN),
        b"\"Infinity\"" => Some(f64::INFINITY),
        b"\"-Infinity\"" => Some(f64::NEG_INFINITY),
        _ => parse_float(json),
    }
}

fn numbers(json: &[u8]) -> Option<Vec<f64>> {
    let items = json.strip_prefix(b"[")?.strip_suffix(b"]")?;
    if items.trim_ascii().is_empty() {
        return Some(Vec::new());
    }
    items.split(|&byte| byte == b',').map(|item| number(item.trim_ascii())).collect()
}

fn histogram(json: &[u8]) -> Option<Payload> {
    let edges = numbers(Members::find(json, "bins")?)?;
    let counts = numbers(Members::find(json, "values")?)?;
    if (edges.len() != counts.len() + 1 && !counts.is_empty()) || 3 * counts.len() > SUMMARY_ELEMENTS {
        return None;
    }
    let buckets: Vec<f64> =
        edges.windows(2).zip(&counts).flat_map(|(ends, &count)| [ends[0], ends[1], count]).collect();
    Some(Payload { shape: vec![counts.len() as u32, 3], numbers: Some(Packed::of(&buckets)), ..Payload::default() })
}

impl Row<'_> {
    /// `tag` is as it was afterwards.
    pub fn add(&self, tag: &mut String, json: &[u8], out: &mut Output) -> Result<()> {
        self.add_at_depth(tag, json, 0, out)
    }

    /// Adds each member of an object under `prefix` and its key.
    pub fn add_members(&self, prefix: &mut String, json: &[u8], out: &mut Output) -> Result<()> {
        self.add_members_at_depth(prefix, json, 0, out)
    }

    #[inline]
    pub fn add_number(&self, tag: &str, value: f64, out: &mut Output) -> Result<()> {
        let column = out.builder.scalar_column(self.run, tag)?;
        out.builder.push(column, [self.step, self.time, value]);
        Ok(())
    }

    fn add_at_depth(&self, tag: &mut String, json: &[u8], depth: usize, out: &mut Output) -> Result<()> {
        if let Some(value) = number(json) {
            return self.add_number(tag, value, out);
        }
        let not_drawn = match json {
            b"null" => return Ok(()),
            b"true" | b"false" => "booleans",
            [b'"', ..] => "strings",
            [b'[', ..] => "lists",
            [b'{', ..] if depth < NESTING_DEPTH => return self.add_object(tag, json, depth, out),
            [b'{', ..] => return self.skip(tag, "it is nested more than 64 deep", out),
            _ => return self.skip(tag, "it is not valid JSON", out),
        };
        out.builder.column(self.run, tag, Kind::Other, not_drawn).map(drop)
    }

    fn add_object(&self, tag: &mut String, json: &[u8], depth: usize, out: &mut Output) -> Result<()> {
        match Members::find(json, TYPE_KEY) {
            Some(b"\"histogram\"" | b"\"trackio.histogram\"") => {
                let Some(payload) = histogram(json) else {
                    return self.skip(tag, "its bins do not fit its counts", out);
                };
                let column = out.builder.column(self.run, tag, Kind::Histogram, "histograms")?;
                out.builder.push_payload(column, self.step, self.time, payload);
            }
            Some(_) => {
                let Self { run, step, time, .. } = *self;
                Note::Object { run, tag, step, time, json: &String::from_utf8_lossy(json) }.add_to(out);
            }
            None => {
                tag.push('/');
                self.add_members_at_depth(tag, json, depth + 1, out)?;
                tag.pop();
            }
        }
        Ok(())
    }

    fn add_members_at_depth(&self, prefix: &mut String, json: &[u8], depth: usize, out: &mut Output) -> Result<()> {
        let length = prefix.len();
        let mut members = Members::of(json);
        loop {
            let member = members.next(prefix);
            if let Ok(Some(value)) = member {
                self.add_at_depth(prefix, value, depth, out)?;
            }
            prefix.truncate(length);
            match member {
                Ok(Some(_)) => {}
                Ok(None) => return Ok(()),
                Err(Malformed) => return self.skip(&format!("{prefix}…"), "it is not valid JSON", out),
            }
        }
    }

    #[cold]
    fn skip(&self, tag: &str, cause: &str, out: &mut Output) -> Result<()> {
        let tag: String = tag.chars().take(100).collect();
        let message = format!("skipped the value of \"{tag}\" at step {}: {cause}", self.step as i64);
        match self.offset {
            Some(offset) => out.report(ProblemKind::Damage, offset, message),
            None => out.report_without_offset(ProblemKind::Damage, message),
        }
        Ok(())
    }
}
