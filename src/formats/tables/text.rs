//! A table's text. Tables are parsed as UTF-8, and UTF-16 is converted on the way in.

use crate::base::text::{Encoding, decode_name};
use crate::formats::reader::Window;

pub enum Decoder {
    Utf8,
    Converting { encoding: Encoding, text: Window },
}

impl Decoder {
    /// Looks at the start of a file, and consumes a byte-order mark.
    pub fn detect(window: &mut Window) -> Self {
        let (encoding, body) = Encoding::detect(window.bytes());
        window.consume(window.bytes().len() - body.len());
        match encoding {
            Encoding::Utf8 => Self::Utf8,
            _ => Self::Converting { encoding, text: Window::default() },
        }
    }

    /// The window's contents as UTF-8.
    pub fn text<'a>(&'a mut self, window: &'a mut Window) -> &'a mut Window {
        let Self::Converting { encoding, text } = self else { return window };
        let (utf8, taken) = encoding.to_utf8(window.bytes());
        text.extend(&utf8);
        window.consume(taken);
        text
    }
}

/// The text of a delimited cell: with its quotes no longer doubled, and without the apostrophe by which our exports keep a
/// name from being run as a formula.
pub fn unquote(cell: &[u8]) -> String {
    let guarded = matches!(cell, [b'\'', b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\'', ..]);
    let mut text = cell[usize::from(guarded)..].to_vec();
    let mut after_quote = false;
    text.retain(|&byte| {
        let second = after_quote && byte == b'"';
        after_quote = byte == b'"' && !second;
        !second
    });
    decode_name(&text)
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
    decode_name(&bytes[..bytes.len().min(1 << 10)]).chars().take(40).collect()
}
