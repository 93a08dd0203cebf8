//! Text encodings. Tables are parsed as UTF-8, and UTF-16 is converted on the way in.

use crate::reader::Window;

pub enum Decoder {
    Utf8,
    Utf16 { big_endian: bool, text: Window },
}

impl Decoder {
    /// Looks at the first four bytes, and consumes a byte-order mark.
    pub fn detect(window: &mut Window) -> Self {
        let utf16 = |big_endian| Self::Utf16 { big_endian, text: Window::default() };
        let (decoder, mark) = match window.bytes() {
            [0xef, 0xbb, 0xbf, ..] => (Self::Utf8, 3),
            [0xff, 0xfe, ..] => (utf16(false), 2),
            [0xfe, 0xff, ..] => (utf16(true), 2),
            [9..=127, 0, 9..=127, 0, ..] => (utf16(false), 0),
            [0, 9..=127, 0, 9..=127, ..] => (utf16(true), 0),
            _ => (Self::Utf8, 0),
        };
        window.consume(mark);
        decoder
    }

    /// The window's contents as UTF-8.
    pub fn text<'a>(&'a mut self, window: &'a mut Window) -> &'a mut Window {
        let Self::Utf16 { big_endian, text } = self else { return window };
        let unit = |bytes: &[u8; 2]| if *big_endian { u16::from_be_bytes(*bytes) } else { u16::from_le_bytes(*bytes) };
        let mut units: Vec<u16> = window.bytes().as_chunks().0.iter().map(unit).collect();
        // The first half of a surrogate pair waits for the second.
        units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        text.extend(String::from_utf16_lossy(&units).as_bytes());
        window.consume(2 * units.len());
        text
    }
}

/// Bytes that are not UTF-8 are taken as Latin-1, which is nearly what Excel writes on Western Windows.
pub fn to_string(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), String::from)
}

/// Without padding, and without the quotes that padding hid from the CSV parser.
#[inline(always)]
pub fn trim(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] if cell[0] != b'"' => inner,
        trimmed => trimmed,
    }
}

/// Comments, and the code fences that come along when a table is copied from a chat.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

/// The start of a cell, for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    to_string(bytes).chars().take(40).collect()
}
