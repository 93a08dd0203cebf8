//! Numbers for names, in order of first appearance.
//!
//! Readers look names up on their hot path. Unlike a `HashMap` of joined keys, this allocates nothing to do so.

/// A name is a list of byte strings, so that one type serves tags, runs and pairs of them.
#[derive(Default)]
pub struct Names {
    /// Every name's parts, each after its length.
    bytes: Vec<u8>,
    /// For each name, its hash and where it lies in `bytes`.
    entries: Vec<(u32, std::ops::Range<usize>)>,
    /// An open-addressed table of indices into `entries`: a power of two in size, and at most half full.
    slots: Vec<usize>,
}

const EMPTY: usize = usize::MAX;

fn hash(name: &[&[u8]]) -> u32 {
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
    mix(state, 0) as u32
}

fn length_of(part: &[u8]) -> [u8; 4] {
    (part.len() as u32).to_le_bytes()
}

impl Names {
    /// The slot that holds the name, or the empty one where it belongs. With no name, the latter.
    fn slot(&self, hash: u32, name: Option<&[&[u8]]>) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while let Some((other, range)) = self.entries.get(self.slots[slot]) {
            if let Some(name) = name.filter(|_| *other == hash) {
                let stored = &self.bytes[range.clone()];
                let rest =
                    name.iter().try_fold(stored, |rest, part| rest.strip_prefix(&length_of(part))?.strip_prefix(*part));
                if rest.is_some_and(<[u8]>::is_empty) {
                    break;
                }
            }
            slot = (slot + 1) & mask;
        }
        slot
    }

    pub fn get(&self, name: &[&[u8]]) -> Option<usize> {
        if self.slots.is_empty() {
            return None;
        }
        Some(self.slots[self.slot(hash(name), Some(name))]).filter(|&id| id != EMPTY)
    }

    /// A new name gets the number of names before it, which is its index in a parallel vector.
    pub fn intern(&mut self, name: &[&[u8]]) -> usize {
        if 2 * self.entries.len() >= self.slots.len() {
            self.slots = vec![EMPTY; (2 * self.slots.len()).max(16)];
            for id in 0..self.entries.len() {
                let slot = self.slot(self.entries[id].0, None);
                self.slots[slot] = id;
            }
        }
        let hash = hash(name);
        let slot = self.slot(hash, Some(name));
        if self.slots[slot] == EMPTY {
            let start = self.bytes.len();
            for part in name {
                self.bytes.extend_from_slice(&length_of(part));
                self.bytes.extend_from_slice(part);
            }
            self.slots[slot] = self.entries.len();
            self.entries.push((hash, start..self.bytes.len()));
        }
        self.slots[slot]
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }
}
