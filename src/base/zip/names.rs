//! The names of members, which writers encode in several ways.

use rawzip::ZipFileHeaderRecord;
use rawzip::extra_fields::ExtraFieldId;
use yore::code_pages::CP437;

/// The bytes of a member's name: those of its Unicode path field, if it has a valid one.
pub fn name_bytes(record: &ZipFileHeaderRecord) -> Vec<u8> {
    let path = record.file_path();
    let plain: &[u8] = path.as_ref();
    let field = record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    field.and_then(|(_, field)| unicode_path(field, plain)).unwrap_or(plain).to_vec()
}

/// APPNOTE 4.6.9: version 1, the CRC-32 of the plain name, and UTF-8. A tool that renames a member without knowing the
/// field leaves it stale, which the checksum shows.
fn unicode_path<'a>(field: &'a [u8], plain: &[u8]) -> Option<&'a [u8]> {
    let (crc32, name) = field.strip_prefix(&[1])?.split_first_chunk()?;
    let is_current = u32::from_le_bytes(*crc32) == zlib_rs::crc32::crc32(0, plain);
    (is_current && !name.is_empty() && str::from_utf8(name).is_ok()).then_some(name)
}

/// Info-ZIP and macOS write UTF-8 without setting its flag, so the bytes decide. The format's default is CP437, which has
/// a character for each byte, and so keeps names of any other encoding apart.
///
/// Each part of a path is judged by itself. One in GBK may happen to be UTF-8, and must read alike for all its files.
pub fn decode(name: &[u8]) -> String {
    let decode_part = |part: &[u8]| match str::from_utf8(part) {
        Ok(part) => part.to_string(),
        Err(_) => CP437.decode(part).into_owned(),
    };
    let parts: Vec<String> = name.split(|&byte| byte == b'/').map(decode_part).collect();
    parts.join("/")
}

/// Some Windows tools put backslashes between folders. But in Shift JIS, GBK and Big5 that byte also ends many
/// characters, so after a high byte of such a name it stays, if the archive `has_slashes` or the name ends with it.
pub fn with_slashes(name: &[u8], has_slashes: bool) -> Vec<u8> {
    let is_legacy = str::from_utf8(name).is_err();
    let mut path = name.to_vec();
    for at in memchr::memchr_iter(b'\\', name) {
        let may_end_character = is_legacy && at > 0 && !name[at - 1].is_ascii();
        let ends_character = may_end_character && (has_slashes || at + 1 == name.len());
        if !ends_character {
            path[at] = b'/';
        }
    }
    path
}
