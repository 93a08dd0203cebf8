//! One operation or layer, whichever framework wrote it.

use crate::base::error::{Error, Result};
use crate::base::limits::GRAPH_NODES;

/// Longer text is cut, in names that are shown and in attributes.
const TEXT_CHARS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub node: String,
    /// Which of that node's outputs.
    pub port: usize,
    /// It only orders the two, and carries no data.
    pub is_control: bool,
    /// Keras says it here, and not at the output.
    pub shape: Option<String>,
}

impl Input {
    pub fn of(node: String) -> Self {
        Self { node, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// With its scopes before it, between slashes.
    pub name: String,
    pub op: String,
    pub device: String,
    pub inputs: Vec<Input>,
    pub attributes: Vec<(String, String)>,
    /// One for each output, as far as they are known.
    pub shapes: Vec<Option<String>>,
    /// It stands for a function or a nested model, whose results are its inputs.
    pub is_inlined: bool,
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::value("DAMAGED_GRAPH", format!("the graph is damaged: {cause}"))
}

pub fn oversized(what: impl std::fmt::Display) -> Error {
    Error::value("LIMIT", format!("the graph is too large to show: {what}"))
}

/// The nodes that have been read. A function is copied for each call, so a small file could make any amount.
#[derive(Default)]
pub struct Nodes {
    pub all: Vec<Node>,
    bytes: usize,
}

impl Nodes {
    const MOST_BYTES: usize = 256 << 20;

    pub fn push(&mut self, node: Node) -> Result<()> {
        if self.all.len() == GRAPH_NODES {
            return Err(oversized("it has over 250,000 nodes"));
        }
        self.bytes += node.name.len() + node.op.len() + node.device.len();
        self.bytes += node.inputs.iter().map(|input| size_of::<Input>() + input.node.len()).sum::<usize>();
        self.bytes += node.attributes.iter().map(|(key, value)| 32 + key.len() + value.len()).sum::<usize>();
        self.bytes += node.shapes.iter().map(|shape| 16 + shape.as_ref().map_or(0, String::len)).sum::<usize>();
        self.check_room(0)?;
        self.all.push(node);
        Ok(())
    }

    pub fn check_room(&self, bytes: usize) -> Result<()> {
        if self.bytes.saturating_add(bytes) > Self::MOST_BYTES {
            return Err(oversized("its names and attributes take over 256 MiB"));
        }
        Ok(())
    }
}

/// Of bounded length, and without what an SVG file cannot hold.
pub fn printable(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let mut letters = text.chars().map(|letter| if is_barred(letter) { '\u{fffd}' } else { letter });
    let mut shown: String = letters.by_ref().take(TEXT_CHARS).collect();
    if letters.next().is_some() {
        shown.push('…');
    }
    shown
}

pub const SCALAR: &str = "scalar";

/// As in "?×3×224×224".
pub fn shape_text(sizes: impl Iterator<Item = Option<i64>>) -> String {
    let sizes: Vec<String> = sizes.take(16).map(|size| size.map_or("?".into(), |size| size.to_string())).collect();
    if sizes.is_empty() { SCALAR.into() } else { sizes.join("×") }
}
