//! Bytes to text: UTF-8 or UTF-16, with or without a byte-order mark.
//!
//! The standard library converts. encoding_rs would add 125 KB gzipped to a wasm module, since its decoder links the
//! tables of every encoding.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// How much of a text's start [`Encoding::detect`] looks at.
    pub const HEAD_BYTES: usize = 4;

    /// The encoding of a text that starts with `head`, and what follows its byte-order mark.
    pub fn detect(head: &[u8]) -> (Self, &[u8]) {
        match head {
            [0xef, 0xbb, 0xbf, rest @ ..] => (Self::Utf8, rest),
            [0xff, 0xfe, rest @ ..] => (Self::Utf16Le, rest),
            [0xfe, 0xff, rest @ ..] => (Self::Utf16Be, rest),
            // Tables, JSON and YAML open with ASCII, so without a mark UTF-16 shows in where the zeros are.
            [9..=127, 0, 9..=127, 0, ..] => (Self::Utf16Le, head),
            [0, 9..=127, 0, 9..=127, ..] => (Self::Utf16Be, head),
            _ => (Self::Utf8, head),
        }
    }

    /// One piece of a stream as UTF-8, and how many of its bytes that took. The rest is part of a character, and belongs
    /// before the next piece. UTF-8 passes through unchecked, so that a table is parsed in place.
    pub fn to_utf8(self, piece: &[u8]) -> (Cow<'_, [u8]>, usize) {
        let pairs = piece.as_chunks().0.iter().copied();
        let mut units: Vec<u16> = match self {
            Self::Utf8 => return (Cow::Borrowed(piece), piece.len()),
            Self::Utf16Le => pairs.map(u16::from_le_bytes).collect(),
            Self::Utf16Be => pairs.map(u16::from_be_bytes).collect(),
        };
        // The first half of a surrogate pair waits for the second.
        units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        (Cow::Owned(String::from_utf16_lossy(&units).into_bytes()), 2 * units.len())
    }
}

/// A whole file as text, without its byte-order mark. What is not valid in its encoding becomes U+FFFD.
pub fn decode(file: &[u8]) -> String {
    let (encoding, body) = Encoding::detect(file);
    let (utf8, taken) = encoding.to_utf8(body);
    let mut text = String::from_utf8_lossy(&utf8).into_owned();
    if taken < body.len() {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    text
}

/// A name from a stream that [`Encoding::to_utf8`] passed through. If it is not UTF-8 it is taken as Latin-1, which is
/// nearly what Excel writes on Western Windows.
pub fn decode_name(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.into(),
        Err(_) => name.iter().copied().map(char::from).collect(),
    }
}
