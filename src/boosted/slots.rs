//! Numbers the keys that occur, in order of first appearance.

use crate::order::sorted_indices;
use std::collections::HashMap;

/// A table takes four bytes for each possible key, so it is used only up to this many.
const MAX_TABLE_KEYS: u64 = 1 << 22;

pub struct Slots {
    /// Maps a key to its slot plus one, or to 0 if it has none yet.
    lookup: Lookup,
    len: u32,
}

enum Lookup {
    Table(Vec<u32>),
    Hashed(HashMap<u64, u32>),
}

impl Slots {
    /// For `lookups` keys below `bound`. A table is several times faster, and is chosen if they could fairly fill it.
    pub fn new(bound: u64, lookups: usize) -> Self {
        let lookup = match bound <= MAX_TABLE_KEYS.min(16 * lookups as u64) {
            true => Lookup::Table(vec![0; bound as usize]),
            false => Lookup::Hashed(HashMap::new()),
        };
        Self { lookup, len: 0 }
    }

    pub fn count(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn slot(&mut self, key: u64) -> usize {
        let entry = match &mut self.lookup {
            Lookup::Table(table) => &mut table[key as usize],
            Lookup::Hashed(map) => hashed_entry(map, key),
        };
        if *entry == 0 {
            self.len += 1;
            *entry = self.len;
        }
        *entry as usize - 1
    }

    /// Each key with its slot, by ascending key.
    pub fn sorted(&self) -> Vec<(u64, usize)> {
        let mut pairs = Vec::with_capacity(self.count());
        match &self.lookup {
            Lookup::Table(table) => {
                for (key, &entry) in table.iter().enumerate().filter(|(_, entry)| **entry != 0) {
                    pairs.push((key as u64, entry as usize - 1));
                }
            }
            Lookup::Hashed(map) => {
                let mut keys = vec![0; self.count()];
                for (&key, &entry) in map {
                    keys[entry as usize - 1] = key;
                }
                for slot in sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
                    pairs.push((keys[slot], slot));
                }
            }
        }
        pairs
    }
}

#[inline(never)]
fn hashed_entry(map: &mut HashMap<u64, u32>, key: u64) -> &mut u32 {
    map.entry(key).or_insert(0)
}
