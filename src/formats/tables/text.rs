//! Text encodings. Tables are parsed as UTF-8, and UTF-16 is converted on the way in.

use crate::formats::reader::Window;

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

/// The text of a delimited cell: with its quotes no longer doubled, and without the apostrophe by which our exports keep a
/// name from being run as a formula.
pub fn unquote(cell: &[u8]) -> String {
    let guarded = matches!(cell, [b'\'', b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\'', ..]);
    let (mut text, mut skip) = (cell[usize::from(guarded)..].to_vec(), false);
    text.retain(|&byte| {
        let second = skip && byte == b'"';
        skip = byte == b'"' && !second;
        !second
    });
    to_string(&text)
}

/// Without the byte-order mark that joining files leaves at the start of a line.
pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// A header's cell, which starts at `position` in its line. `numpy.savetxt` puts "# " before the first.
pub fn column_name(cell: &[u8], position: usize) -> String {
    let cell = without_mark(cell);
    unquote(cell.strip_prefix(b"# ").filter(|_| position == 0).unwrap_or(cell).trim_ascii())
}

/// Comments, and the code fences that come along when a table is copied from a chat.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

/// The start of a cell, for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    to_string(&bytes[..bytes.len().min(1 << 10)]).chars().take(40).collect()
}
