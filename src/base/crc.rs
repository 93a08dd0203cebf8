//! CRC-32 for the bytes of tables, all of which are checksummed as they load.
//!
//! Wasm has no instruction for it, and zlib-rs alone takes a fifth as long as the parsing. So a long input is first
//! folded into a short one with the same checksum.

use zlib_rs::crc32::crc32;

/// The polynomial divides x^300 + x^155 + x^117 + x^89 + 1, and so also its 128th power, which has the same terms in
/// words of 128 bits. A word can therefore be dropped, if it is added to those this far after it.
const DISTANCES: [usize; 4] = [145, 183, 211, 300];
const LEFT: usize = 300;
/// A power of two above every distance.
const RING: usize = 512;

/// The checksum of the bytes that gave `before`, followed by these. That of no bytes is zero.
pub fn extend_crc32(before: u32, bytes: &[u8]) -> u32 {
    let (words, odd_bytes) = bytes.as_chunks::<16>();
    if words.len() < 2 * RING {
        return crc32(before, bytes);
    }
    let (folded, left) = words.split_at(words.len() - LEFT);
    let mut dropped = [0u128; RING];
    // The checksum's state is added to the first bytes.
    dropped[0] = u128::from_le_bytes(folded[0]) ^ u128::from(!before);
    for (i, word) in folded.iter().enumerate().skip(1) {
        dropped[i % RING] = with_earlier(word, i, &dropped);
    }
    let mut rest = Vec::with_capacity(16 * (LEFT + 1));
    for (i, word) in (folded.len()..).zip(left) {
        rest.extend(with_earlier(word, i, &dropped).to_le_bytes());
        dropped[i % RING] = 0;
    }
    rest.extend(odd_bytes);
    crc32(!0, &rest)
}

#[inline(always)]
fn with_earlier(word: &[u8; 16], index: usize, dropped: &[u128; RING]) -> u128 {
    let earlier = |distance: usize| dropped[index.wrapping_sub(distance) % RING];
    let [a, b, c, d] = DISTANCES;
    u128::from_le_bytes(*word) ^ earlier(a) ^ earlier(b) ^ earlier(c) ^ earlier(d)
}
