//! CRC-32C by table slicing, since WebAssembly has no instruction for it.

use std::sync::LazyLock;

/// Any `u8` and the three numbers after it index the slices, so the hot loop needs no bounds check.
const SLICES: usize = 259;

pub struct Crc {
    /// `slices[k][b]` is the effect of byte `b` with `k` bytes after it.
    slices: Box<[[u32; 256]; SLICES]>,
    /// What the initial state has become after `k` zero bytes.
    initial: [u32; 9],
    /// The checksum of a record header for each short length.
    short_lengths: Box<[u32; 256]>,
}

fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!())
}

/// Built on first use: as constants the tables would add to the download, and do not compress.
pub static CRC: LazyLock<Crc> = LazyLock::new(|| {
    let mut crc = Crc { slices: filled([0; 256]), initial: [u32::MAX; 9], short_lengths: filled(0) };
    for byte in 0..256 {
        crc.slices[0][byte] = (0..8).fold(byte as u32, |state, _| (state >> 1) ^ ((state & 1) * 0x82f6_3b78));
    }
    for k in 1..SLICES {
        for byte in 0..256 {
            crc.slices[k][byte] = crc.byte(crc.slices[k - 1][byte], 0);
        }
    }
    for k in 1..9 {
        crc.initial[k] = crc.byte(crc.initial[k - 1], 0);
    }
    for length in 0..256 {
        crc.short_lengths[length] = crc.masked(&(length as u64).to_le_bytes());
    }
    crc
});

impl Crc {
    #[inline(always)]
    fn byte(&self, state: u32, byte: u8) -> u32 {
        self.slices[0][usize::from(state as u8 ^ byte)] ^ (state >> 8)
    }

    #[inline(always)]
    fn word(&self, state: u32, word: u64) -> u32 {
        self.share((word >> 32) as u32, 0) ^ self.share(word as u32 ^ state, 4)
    }

    /// A checksum is linear: the exclusive or of a share for each byte, which depends on how many bytes come after it.
    /// This is the share of four bytes, read as a little-endian number.
    #[inline(always)]
    pub fn share(&self, bytes: u32, after: u8) -> u32 {
        let Some([d, c, b, a]) = self.slices[usize::from(after)..].first_chunk() else { unreachable!() };
        let byte = |shift: u32| usize::from((bytes >> shift) as u8);
        (a[byte(0)] ^ b[byte(8)]) ^ (c[byte(16)] ^ d[byte(24)])
    }

    pub fn state_after(&self, bytes: &[u8]) -> u32 {
        let Some(first) = bytes.first_chunk() else {
            return bytes.iter().fold(u32::MAX, |state, &byte| self.byte(state, byte));
        };
        // Zeros in front of a zero state change nothing, so the odd bytes go first, as one padded word.
        let odd = (bytes.len() - 1) % 8 + 1;
        let mut state = self.word(0, u64::from_le_bytes(*first) << (64 - 8 * odd)) ^ self.initial[odd];
        let mut rest = &bytes[odd..];
        while let Some((word, after)) = rest.split_first_chunk() {
            state = self.word(state, u64::from_le_bytes(*word));
            rest = after;
        }
        state
    }

    /// The checksum as record files store it.
    #[inline(always)]
    pub fn mask(state: u32) -> u32 {
        (!state).rotate_right(15).wrapping_add(0xa282_ead8)
    }

    #[inline(always)]
    pub fn masked(&self, bytes: &[u8]) -> u32 {
        Self::mask(self.state_after(bytes))
    }

    #[inline(always)]
    pub fn of_length(&self, length: u64) -> u32 {
        if length < 256 { self.short_lengths[length as usize] } else { self.masked(&length.to_le_bytes()) }
    }
}
