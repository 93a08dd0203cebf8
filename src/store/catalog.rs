//! What a store holds, in natural order.

use super::Store;
use crate::base::natural::natural_order;
use serde::Serialize;

#[derive(Serialize)]
pub struct Catalog<'a> {
    pub runs: Vec<RunEntry<'a>>,
    pub tags: Vec<TagEntry<'a>>,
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

impl Store {
    pub fn catalog(&self) -> Catalog<'_> {
        let mut in_use = vec![false; self.tags.len()];
        for series in self.runs.iter().flat_map(|run| &run.series) {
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
        let order = natural_order(&self.runs.iter().map(|run| run.name.as_str()).collect::<Vec<_>>());
        let runs = order.into_iter().map(|id| &self.runs[id]).filter(|run| !run.files.is_empty()).map(|run| RunEntry {
            name: &run.name,
            tags: run.series.iter().map(|series| indices[series.tag]).collect(),
            repeats: self.repeat_count(run),
        });
        Catalog { runs: runs.collect(), tags }
    }
}
