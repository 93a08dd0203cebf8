//! Recognises a file by its first bytes.

use super::{events, pack, tables};
use crate::autotune;
use crate::base::error::{Error, Result};

/// "events", "pack", "table", "gzip", "zip", "npy", "parquet" or "pipeline". An error says why it is none of them.
pub fn sniff(head: &[u8], whole: bool, options: &tables::Options) -> Result<&'static str> {
    match events::starts_with_event(head) {
        Some(true) => return Ok("events"),
        Some(false) => {
            return Err(Error::value("NOT_A_LOG", "not a log: its records are not events, as in a data set"));
        }
        None => {}
    }
    let signatures: [(&[u8], _); 6] = [
        (pack::SIGNATURE, "pack"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"PK\x03\x04", "zip"),
        (b"PK\x05\x06", "zip"),
        (b"\x93NUMPY", "npy"),
        (b"PAR1", "parquet"),
    ];
    if let Some((_, format)) = signatures.into_iter().find(|(signature, _)| head.starts_with(signature)) {
        return Ok(format);
    }
    let compressed: [&[u8]; 4] = [b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf"];
    if compressed.iter().any(|signature| head.starts_with(signature)) || head.get(256..262) == Some(b"\0ustar") {
        return Err(Error::value(
            "NOT_A_LOG",
            "of archives, only zip and gzipped single files are read; unpack it first",
        ));
    }
    if autotune::looks_like_snapshot(head) {
        return Ok("pipeline");
    }
    tables::check(head, whole, options).map(|()| "table")
}
