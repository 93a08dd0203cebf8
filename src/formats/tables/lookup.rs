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
#[inline(always)]
fn same(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let (Some(x), Some(y)) = (a.last_chunk(), b.last_chunk()) else { return a.iter().zip(b).all(|(x, y)| x == y) };
    let mut differences = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
    let (a, b) = (a.as_chunks().0, b.as_chunks().0);
    for i in 0..a.len().min(b.len()) {
        differences |= u64::from_le_bytes(a[i]) ^ u64::from_le_bytes(b[i]);
    }
    differences == 0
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
        self.look_up(parts)
    }

    #[inline(never)]
    fn look_up(&mut self, parts: [&[u8]; 2]) -> usize {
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
