//! Recognises a file by its first bytes.

use super::FORMATS;
use super::file_format::Head;
use crate::base::error::{Error, Result};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Sniffed {
    /// A file of one of the [`FORMATS`].
    File {
        format: &'static str,
    },
    Gzip,
    Zip,
}

/// Of bzip2, xz, Zstandard and 7-Zip.
const OTHER_ARCHIVES: [&[u8]; 4] = [b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf"];

/// What to tell the user about a well-known kind of file that is not read.
fn refusal(bytes: &[u8]) -> Option<&'static str> {
    let is_tar = bytes.get(256..262) == Some(b"\0ustar");
    let is_archive = is_tar || OTHER_ARCHIVES.iter().any(|signature| bytes.starts_with(signature));
    is_archive.then_some("of archives, only zip and gzipped single files are read; unpack it first")
}

/// An error says why the file is no log.
pub fn sniff(head: &Head) -> Result<Sniffed> {
    match head.bytes {
        [0x1f, 0x8b, 8, ..] => return Ok(Sniffed::Gzip),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(Sniffed::Zip),
        _ => {}
    }
    if let Some(message) = refusal(head.bytes) {
        return Err(Error::value("NOT_A_LOG", message));
    }
    for format in FORMATS {
        if (format.recognise)(head)? {
            return Ok(Sniffed::File { format: format.name });
        }
    }
    Err(Error::value("NOT_A_LOG", "not a log"))
}
