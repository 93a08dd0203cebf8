//! What `projector_config.pbtxt` says of each embedding. Its paths are as written, and lead anywhere.

use crate::formats::projector::{Field, fields};
use serde::Serialize;

/// What the configuration does not give is empty.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Listed {
    pub name: String,
    /// Empty if they are in a checkpoint.
    pub vectors: String,
    pub shape: Vec<u32>,
    pub metadata: String,
    pub sprite: String,
    /// The width and height of one picture of the sprite.
    pub cell: Vec<u32>,
    pub bookmarks: String,
}

pub fn listed_in(config: &[u8]) -> Vec<Listed> {
    let mut all = Vec::new();
    for Field { name, text } in fields(config) {
        if name == b"embeddings" && text.is_none() {
            all.push(Listed::default());
        }
        let (Some(last), Some(text)) = (all.last_mut(), text) else { continue };
        match name {
            b"tensor_name" => last.name = text,
            b"tensor_path" => last.vectors = text,
            b"tensor_shape" => last.shape.push(text.parse().unwrap_or(u32::MAX)),
            b"metadata_path" => last.metadata = text,
            b"image_path" => last.sprite = text,
            b"single_image_dim" => last.cell.push(text.parse().unwrap_or(u32::MAX)),
            b"bookmarks_path" => last.bookmarks = text,
            _ => {}
        }
    }
    all
}
