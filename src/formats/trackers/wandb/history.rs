//! One row of a run's history.
//!
//! Older clients give each top-level key with all that is under it. Newer ones give every leaf by its path, even those
//! of an image or a histogram, in any order.

use super::proto::{History, Item};
use super::steps::Steps;
use crate::base::error::Result;
use crate::base::float::parse_float;
use crate::base::limits::NESTING_DEPTH;
use crate::base::names::Names;
use crate::batch::Output;
use crate::formats::trackers::values::{Row, TYPE_KEY};
use prost::bytes::Bytes;

/// The client adds these to the script's keys.
const OWN_KEYS: [&[u8]; 4] = [b"_step", b"_timestamp", b"_runtime", b"_wandb"];

pub fn write_tag(path: &[Bytes], tag: &mut String) {
    for (i, key) in path.iter().enumerate() {
        if i > 0 {
            tag.push('/');
        }
        match str::from_utf8(key) {
            Ok(key) => tag.push_str(key),
            Err(_) => tag.push_str(&String::from_utf8_lossy(key)),
        }
    }
}

fn own_number(items: &[Item], key: &[u8]) -> Option<f64> {
    let item = items.iter().find(|item| matches!(item.path(), [only] if only == key))?;
    parse_float(&item.value_json).filter(|number| number.is_finite())
}

/// The path of the object whose type this leaf gives.
fn typed_path(item: &Item) -> Option<&[Bytes]> {
    let (last, path) = item.nested_key.split_last()?;
    (last == TYPE_KEY && !path.is_empty()).then_some(path)
}

/// The images, histograms and the like of one row, as they are put together from their leaves.
#[derive(Default)]
struct Objects<'a> {
    names: Names,
    /// Each one's path, and its JSON so far.
    open: Vec<(&'a [Bytes], Vec<u8>)>,
}

fn parts(path: &[Bytes]) -> Vec<&[u8]> {
    path.iter().map(|key| &key[..]).collect()
}

impl<'a> Objects<'a> {
    fn among(items: &'a [Item]) -> Self {
        let mut objects = Self::default();
        for path in items.iter().filter_map(typed_path) {
            if objects.names.intern(&parts(path)) == objects.open.len() {
                objects.open.push((path, Vec::new()));
            }
        }
        objects
    }

    /// Whether the leaf is an object's. What lies deeper in one, such as an image's boxes, is not kept.
    fn take(&mut self, item: &Item) -> bool {
        if self.open.is_empty() {
            return false;
        }
        let path = parts(item.path());
        let mut depths = 1..path.len().min(NESTING_DEPTH);
        let Some(id) = depths.find_map(|depth| self.names.get(&path[..depth])) else { return false };
        let (own_path, json) = &mut self.open[id];
        if let [key] = path[own_path.len()..] {
            json.push(if json.is_empty() { b'{' } else { b',' });
            json.extend(serde_json::to_vec(&String::from_utf8_lossy(key)).expect("text can be written"));
            json.push(b':');
            json.extend_from_slice(&item.value_json);
        }
        true
    }
}

pub fn add(history: &History, offset: u64, steps: &mut Steps, tag: &mut String, out: &mut Output) -> Result<()> {
    let History { items, step } = history;
    let logged = step.map(|step| step.number as f64).or_else(|| own_number(items, b"_step"));
    let time = own_number(items, b"_timestamp").unwrap_or(f64::NAN);
    let row = Row { run: None, step: steps.place(logged, time), time, offset: Some(offset) };
    let mut add = |path: &[Bytes], json: &[u8]| {
        tag.clear();
        write_tag(path, tag);
        row.add(tag, json, out)
    };
    let mut objects = Objects::among(items);
    for item in items {
        let is_own = item.path()[0].starts_with(b"_") && OWN_KEYS.contains(&&item.path()[0][..]);
        if !is_own && !objects.take(item) {
            add(item.path(), &item.value_json)?;
        }
    }
    for (path, mut json) in objects.open.into_iter().filter(|(_, json)| !json.is_empty()) {
        json.push(b'}');
        add(path, &json)?;
    }
    Ok(())
}
