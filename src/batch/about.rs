//! What a writer says about a tag, for people to read.

use crate::base::limits::{DESCRIPTION_BYTES, NAME_BYTES};
use prost::Message;

/// Either may be empty. Of each, the first that is given counts, as in TensorBoard.
#[derive(Clone, PartialEq, Message)]
pub struct About {
    #[prost(string, tag = "1")]
    pub display_name: String,
    /// In Markdown.
    #[prost(string, tag = "2")]
    pub description: String,
}

fn shortened(text: &[u8], limit: usize) -> String {
    match text.get(..limit).filter(|start| start.len() < text.len()) {
        Some(start) => format!("{}…", String::from_utf8_lossy(start).trim_end_matches(char::REPLACEMENT_CHARACTER)),
        None => String::from_utf8_lossy(text).into(),
    }
}

impl About {
    pub fn is_empty(&self) -> bool {
        self.display_name.is_empty() && self.description.is_empty()
    }

    /// Takes whichever it lacks. Returns how many bytes that added.
    pub fn fill(&mut self, display_name: &[u8], description: &[u8]) -> usize {
        let mut added = 0;
        for (own, given, limit) in [
            (&mut self.display_name, display_name, NAME_BYTES),
            (&mut self.description, description, DESCRIPTION_BYTES),
        ] {
            if own.is_empty() {
                *own = shortened(given, limit);
                added += own.len();
            }
        }
        added
    }

    pub fn fill_from(&mut self, other: &Self) -> usize {
        self.fill(other.display_name.as_bytes(), other.description.as_bytes())
    }
}
