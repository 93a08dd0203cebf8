//! Numbers for names, in order of first appearance.

use std::collections::HashMap;

/// A name is a list of byte strings, so that one type serves tags, runs and pairs of them.
#[derive(Default)]
pub struct Names {
    ids: HashMap<Box<[u8]>, usize>,
}

fn key(parts: &[&[u8]]) -> Vec<u8> {
    let mut key = Vec::with_capacity(parts.iter().map(|part| part.len() + 4).sum());
    for part in parts {
        key.extend_from_slice(&(part.len() as u32).to_le_bytes());
        key.extend_from_slice(part);
    }
    key
}

impl Names {
    pub fn get(&self, name: &[&[u8]]) -> Option<usize> {
        self.ids.get(key(name).as_slice()).copied()
    }

    /// A new name gets the number of names before it, which is its index in a parallel vector.
    pub fn intern(&mut self, name: &[&[u8]]) -> usize {
        let next = self.ids.len();
        *self.ids.entry(key(name).into()).or_insert(next)
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }
}
