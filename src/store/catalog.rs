//! What a store holds, in natural order.

use super::{Run, Store};
use crate::base::names::Names;
use crate::base::natural::natural_order;
use crate::batch::About;
use serde::Serialize;

#[derive(Serialize)]
pub struct Catalog<'a> {
    pub runs: Vec<RunEntry<'a>>,
    pub tags: Vec<TagEntry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<AboutEntry>,
}

/// What some runs say about a tag. Others may say something else, or nothing.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AboutEntry {
    /// Indices into the catalog's tags and runs.
    pub tag: u32,
    pub runs: Vec<u32>,
    pub display_name: String,
    pub description: String,
}

/// `indices` gives each stored tag's place in the catalog.
fn about_entries(runs: &[&Run], indices: &[u32]) -> Vec<AboutEntry> {
    let mut known = Names::default();
    let mut entries = Vec::new();
    for (run, index) in runs.iter().zip(0..) {
        for series in run.series.iter().filter(|series| series.parts.iter().any(|part| part.about().is_some())) {
            let tag = indices[series.tag];
            let About { display_name, description } = series.about();
            let id = known.intern(&[&tag.to_le_bytes(), display_name.as_bytes(), description.as_bytes()]);
            if id == entries.len() {
                entries.push(AboutEntry { tag, runs: Vec::new(), display_name, description });
            }
            entries[id].runs.push(index);
        }
    }
    entries
}

#[derive(Serialize)]
pub struct RunEntry<'a> {
    pub name: &'a str,
    /// Indices into the catalog's tags.
    pub tags: Vec<u32>,
    /// How many independent repeats it could be split into.
    pub repeats: u32,
}

#[derive(Serialize)]
pub struct TagEntry<'a> {
    pub tag: &'a str,
    pub kind: &'static str,
    pub plugin: &'a str,
}

/// A run whose name starts with this answers queries, but is in no catalog. `www/engine/trackers` makes such runs.
const UNLISTED: &[u8] = b"\0unlisted\0";

impl Run {
    fn is_listed(&self) -> bool {
        !self.files.is_empty() && !self.name.as_bytes().starts_with(UNLISTED)
    }
}

impl Store {
    pub fn catalog(&self) -> Catalog<'_> {
        let order = natural_order(&self.runs.iter().map(|run| run.name.as_str()).collect::<Vec<_>>());
        let listed: Vec<_> = order.into_iter().map(|id| &self.runs[id]).filter(|run| run.is_listed()).collect();
        let mut in_use = vec![false; self.tags.len()];
        for series in listed.iter().flat_map(|run| &run.series) {
            in_use[series.tag] = true;
        }
        let mut indices = vec![0; self.tags.len()];
        let mut tags = Vec::new();
        for id in natural_order(&self.tags.iter().map(|tag| tag.name.as_str()).collect::<Vec<_>>()) {
            if in_use[id] {
                indices[id] = tags.len() as u32;
                let tag = &self.tags[id];
                tags.push(TagEntry { tag: &tag.name, kind: tag.kind.name(), plugin: &tag.plugin });
            }
        }
        let runs = listed.iter().map(|run| RunEntry {
            name: &run.name,
            tags: run.series.iter().map(|series| indices[series.tag]).collect(),
            repeats: self.repeat_count(run),
        });
        Catalog { runs: runs.collect(), tags, about: about_entries(&listed, &indices) }
    }
}
