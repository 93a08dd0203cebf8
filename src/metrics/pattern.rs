//! Users' regular expressions. They match in linear time, so none can freeze the page.

use crate::base::error::{Error, Result};
use crate::base::limits;
use regex_lite::{Regex, RegexBuilder};

/// Unanchored, and blind to the case of ASCII letters unless it starts with `(?-i)`.
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self> {
        let built = RegexBuilder::new(source).case_insensitive(true).size_limit(limits::PATTERN_BYTES).build();
        built.map(Self).map_err(|cause| Error::value("INVALID_PATTERN", format!("invalid regular expression: {cause}")))
    }

    /// What the groups captured, joined by commas; the whole match if there are none.
    pub fn capture(&self, text: &str) -> Option<String> {
        let captures = self.0.captures(text)?;
        let groups = captures.iter().skip(usize::from(captures.len() > 1));
        Some(groups.flatten().map(|group| group.as_str()).collect::<Vec<_>>().join(", "))
    }
}
