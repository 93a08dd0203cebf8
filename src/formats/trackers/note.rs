//! What a stream says besides its numbers. `Note` in `www/engine/trackers/notes.ts` is the other end.

use crate::batch::Output;
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Note<'a> {
    /// What is empty was not said this time.
    Run { project: &'a str, group: &'a str, job_type: &'a str, name: &'a str, notes: &'a str, tags: &'a [String] },
    /// A setting at a path of keys. Without `json`, it is removed.
    Config { path: Vec<String>, json: Option<&'a str> },
    /// These tags, or those that start so if it ends in `*`, are meant to be drawn against that metric.
    Axis { tags: &'a str, metric: &'a str },
    /// An image, a table or the like, as the tracker describes it.
    Object { run: Option<&'a str>, tag: &'a str, step: f64, time: f64, json: &'a str },
    /// The file's steps were moved to follow those of the file before it.
    Continued,
}

impl Note<'_> {
    pub fn add_to(&self, out: &mut Output) {
        out.notes.push(serde_json::to_string(self).expect("a note has only text and numbers"));
    }
}
