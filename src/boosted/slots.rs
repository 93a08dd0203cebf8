//! Gives each key that occurs a slot in an array.

use crate::base::order::sorted_indices;
use std::collections::HashMap;

/// The most array items that direct slots may take, used or not.
const MAX_DIRECT_ITEMS: u64 = 1 << 23;

pub enum Slots {
    /// A key is its own slot. There is a bit for each, set once it has occurred.
    Direct(Vec<u64>),
    /// Slots are numbered in order of first occurrence.
    Hashed(HashMap<u64, u32>),
}

impl Slots {
    /// For `lookups` keys below `bound`, with `width` items to a slot. Direct slots are several times faster, and are
    /// chosen if the lookups could fill a fair share of them.
    pub fn new(bound: u64, lookups: usize, width: usize) -> Self {
        if bound.next_multiple_of(64) <= MAX_DIRECT_ITEMS / width as u64 && bound <= 16 * lookups as u64 {
            Self::Direct(vec![0; bound.div_ceil(64) as usize])
        } else {
            Self::Hashed(HashMap::new())
        }
    }

    /// Replaces each key with its slot.
    pub fn assign(&mut self, keys: &mut [u64]) {
        match self {
            Self::Direct(seen) => {
                for &mut key in keys {
                    seen[(key / 64) as usize] |= 1 << (key % 64);
                }
            }
            Self::Hashed(slots) => {
                for key in keys {
                    let next = slots.len() as u32;
                    *key = u64::from(*slots.entry(*key).or_insert(next));
                }
            }
        }
    }

    /// Every slot so far is below this.
    pub fn bound(&self) -> usize {
        match self {
            Self::Direct(seen) => seen.len() * 64,
            Self::Hashed(slots) => slots.len(),
        }
    }

    /// Each key with its slot, by ascending key.
    pub fn sorted(&self) -> Vec<(u64, usize)> {
        let mut pairs = Vec::with_capacity(self.bound());
        match self {
            Self::Direct(seen) => {
                for key in (0..self.bound()).filter(|key| seen[key / 64] >> (key % 64) & 1 == 1) {
                    pairs.push((key as u64, key));
                }
            }
            Self::Hashed(slots) => {
                let mut keys = vec![0; slots.len()];
                for (&key, &slot) in slots {
                    keys[slot as usize] = key;
                }
                for slot in sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
                    pairs.push((keys[slot], slot));
                }
            }
        }
        pairs
    }
}
