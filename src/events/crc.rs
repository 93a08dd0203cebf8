//! CRC-32C by table slicing, since WebAssembly has no instruction for it.

use std::sync::LazyLock;

pub struct Crc {
    /// `slices[k][b]` is the effect of byte `b` with `k` bytes after it.
    slices: [[u32; 256]; 8],
    /// What the initial state has become after `k` zero bytes.
    initial: [u32; 9],
    /// The checksum of a record header for each short length.
    short_lengths: [u32; 256],
}

/// Built on first use: as constants the tables would add 9 KB that do not compress.
pub static CRC: LazyLock<Crc> = LazyLock::new(|| {
    let mut crc = Crc { slices: [[0; 256]; 8], initial: [u32::MAX; 9], short_lengths: [0; 256] };
    let shift_byte = |state: u32| (0..8).fold(state, |state, _| (state >> 1) ^ ((state & 1) * 0x82f6_3b78));
    for byte in 0..256 {
        let mut state = byte as u32;
        for slice in &mut crc.slices {
            state = shift_byte(state);
            slice[byte] = state;
        }
    }
    for k in 1..9 {
        crc.initial[k] = shift_byte(crc.initial[k - 1]);
    }
    for length in 0..256 {
        crc.short_lengths[length] = crc.masked(&(length as u64).to_le_bytes());
    }
    crc
});

impl Crc {
    #[inline(always)]
    fn word(&self, state: u32, word: u64) -> u32 {
        let (low, high) = (word as u32 ^ state, (word >> 32) as u32);
        let at = |slice: usize, bits: u32| self.slices[slice][(bits & 255) as usize];
        let ahead = at(3, high) ^ at(2, high >> 8) ^ at(1, high >> 16) ^ at(0, high >> 24);
        ahead ^ (at(7, low) ^ at(6, low >> 8)) ^ (at(5, low >> 16) ^ at(4, low >> 24))
    }

    /// The checksum as record files store it.
    #[inline(always)]
    pub fn masked(&self, bytes: &[u8]) -> u32 {
        let mut state = u32::MAX;
        if let Some(first) = bytes.first_chunk() {
            // Zeros in front of a zero state change nothing, so the odd bytes go first, as one padded word.
            let odd = (bytes.len() - 1) % 8 + 1;
            state = self.word(0, u64::from_le_bytes(*first) << (64 - 8 * odd)) ^ self.initial[odd];
            let mut rest = &bytes[odd..];
            while let Some((word, after)) = rest.split_first_chunk() {
                state = self.word(state, u64::from_le_bytes(*word));
                rest = after;
            }
        } else {
            for &byte in bytes {
                state = self.slices[0][usize::from(state as u8 ^ byte)] ^ (state >> 8);
            }
        }
        (!state).rotate_right(15).wrapping_add(0xa282_ead8)
    }

    #[inline(always)]
    pub fn of_length(&self, length: u64) -> u32 {
        if length < 256 { self.short_lengths[length as usize] } else { self.masked(&length.to_le_bytes()) }
    }
}
