//! Numbers for names, in order of first appearance.
//!
//! Readers look names up on their hot path. Unlike a `HashMap` of joined keys, this allocates nothing to do so.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::ops::Range;

/// A name is a list of byte strings, so that one type serves tags, runs and pairs of them.
#[derive(Default)]
pub struct Names {
    /// Every name's parts, each after its length.
    bytes: Vec<u8>,
    table: HashTable<Known>,
}

struct Known {
    id: usize,
    hash: u64,
    /// Where the name lies in `bytes`.
    span: Range<usize>,
}

/// A word at a time, since names are long and are hashed on the readers' hot path.
fn hash(name: &[&[u8]]) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    };
    let mut state = 0;
    for part in name {
        let (words, rest) = part.as_chunks();
        state = words.iter().fold(state, |state, &word| mix(state, u64::from_le_bytes(word)));
        state = mix(state, rest.iter().fold(part.len() as u64, |word, &byte| word << 8 | u64::from(byte)));
    }
    mix(state, 0)
}

fn length_of(part: &[u8]) -> [u8; 4] {
    (part.len() as u32).to_le_bytes()
}

impl Known {
    fn is(&self, hash: u64, name: &[&[u8]], bytes: &[u8]) -> bool {
        if self.hash != hash {
            return false;
        }
        let stored = &bytes[self.span.clone()];
        let rest = name.iter().try_fold(stored, |rest, part| rest.strip_prefix(&length_of(part))?.strip_prefix(*part));
        rest.is_some_and(<[u8]>::is_empty)
    }
}

impl Names {
    pub fn get(&self, name: &[&[u8]]) -> Option<usize> {
        let hash = hash(name);
        self.table.find(hash, |known| known.is(hash, name, &self.bytes)).map(|known| known.id)
    }

    /// A new name gets the number of names before it, which is its index in a parallel vector.
    pub fn intern(&mut self, name: &[&[u8]]) -> usize {
        let hash = hash(name);
        let id = self.count();
        match self.table.entry(hash, |known| known.is(hash, name, &self.bytes), |known| known.hash) {
            Entry::Occupied(entry) => entry.get().id,
            Entry::Vacant(entry) => {
                let start = self.bytes.len();
                for part in name {
                    self.bytes.extend_from_slice(&length_of(part));
                    self.bytes.extend_from_slice(part);
                }
                entry.insert(Known { id, hash, span: start..self.bytes.len() });
                id
            }
        }
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }
}
