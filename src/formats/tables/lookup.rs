//! Numbers for names that mostly recur in the same order, as the keys of JSON Lines and the tags of a long table do.

use crate::base::names::Names;

#[derive(Default)]
pub struct Lookup {
    names: Names,
    /// Each name, and the one that followed it last time.
    entries: Vec<(Box<[u8]>, usize)>,
    latest: usize,
}

/// In WebAssembly, `==` goes byte by byte.
fn same(mut a: &[u8], mut b: &[u8]) -> bool {
    while let (Some((x, a_rest)), Some((y, b_rest))) = (a.split_first_chunk(), b.split_first_chunk()) {
        if u64::from_le_bytes(*x) != u64::from_le_bytes(*y) {
            return false;
        }
        a = a_rest;
        b = b_rest;
    }
    a == b
}

impl Lookup {
    /// A new name gets the number of names before it. Hashes only when the name is not the one expected.
    pub fn intern(&mut self, parts: [&[u8]; 2]) -> usize {
        if let Some(&(_, expected)) = self.entries.get(self.latest)
            && let Some((first, [SEPARATOR, second @ ..])) = self.entries[expected].0.split_at_checked(parts[0].len())
            && same(first, parts[0])
            && same(second, parts[1])
        {
            self.latest = expected;
            return expected;
        }
        let name = parts.join(&SEPARATOR);
        let id = self.names.intern(&[&name]);
        if id == self.entries.len() {
            self.entries.push((name.into(), id));
        }
        self.entries[self.latest].1 = id;
        self.latest = id;
        id
    }

    pub fn contains(&self, parts: [&[u8]; 2]) -> bool {
        self.names.get(&[&parts.join(&SEPARATOR)]).is_some()
    }
}

/// Not part of any text.
const SEPARATOR: u8 = 0;
