//! The directory and checksums of an .npz file, which is a zip archive of .npy files. Inflating is left to the caller.

use super::bytes::{copy_range, little_endian};
use super::{Bytes, MAX_BYTES, too_large};
use crate::base::error::{Error, Result};

pub const MAX_MEMBERS: usize = 1 << 16;
/// No deflate stream expands by more than this.
const MAX_EXPANSION: usize = 1032;
/// A 32-bit field with this value has its real one in a zip64 record.
const SEE_ZIP64: usize = u32::MAX as usize;

/// One array of the archive.
#[derive(Debug)]
pub struct Member {
    /// Without ".npy".
    pub name: String,
    /// `offset..offset + stored_size` lies within the file.
    pub offset: usize,
    pub stored_size: usize,
    pub size: usize,
    pub deflated: bool,
    pub crc32: u32,
}

/// The archive's .npy files, in its order. Together they inflate to at most [`MAX_BYTES`].
pub fn members(file: &dyn Bytes) -> Result<Vec<Member>> {
    let (count, mut position) = find_directory(file).ok_or_else(|| {
        let is_npy = copy_range(file, 0, 6).is_some_and(|magic| magic == b"\x93NUMPY");
        invalid(if is_npy { "it is an .npy file" } else { "it has no zip directory, and may be cut short" })
    })?;
    if count > MAX_MEMBERS {
        return Err(too_large(format!("the archive has {count} members; the limit is {MAX_MEMBERS}")));
    }
    let (mut members, mut inflated, mut stored) = (Vec::new(), 0usize, 0usize);
    for index in 0..count {
        let damaged = || invalid(&format!("entry {index} of its zip directory is damaged"));
        let (mut member, readable) = read_entry(file, &mut position).ok_or_else(damaged)?;
        // Archives made by macOS carry a resource fork beside each file.
        if !member.name.ends_with(".npy") || member.name.starts_with("__MACOSX/") {
            continue;
        }
        if !readable {
            return Err(invalid(&format!("\"{}\" is encrypted, or compressed other than by deflate", member.name)));
        }
        inflated = inflated.saturating_add(member.size);
        if inflated > MAX_BYTES {
            return Err(too_large(format!("the archive's arrays take more than the limit of {MAX_BYTES} bytes")));
        }
        // Members that share their bytes would let a small file stand for any amount of work.
        stored = stored.saturating_add(member.stored_size);
        let plausible = match member.deflated {
            true => member.size / MAX_EXPANSION <= member.stored_size,
            false => member.size == member.stored_size,
        };
        if !plausible || stored > file.size() {
            return Err(damaged());
        }
        member.name.truncate(member.name.len() - ".npy".len());
        members.push(member);
    }
    Ok(members)
}

fn invalid(reason: &str) -> Error {
    Error::value("INVALID_NPZ", format!("not a valid .npz file: {reason}"))
}

/// The fixed part of a zip record: "PK", two bytes for its kind, then little-endian fields.
struct Record(Vec<u8>);

impl Record {
    fn read(file: &dyn Bytes, offset: usize, signature: &[u8; 4], length: usize) -> Option<Self> {
        copy_range(file, offset, length).filter(|bytes| bytes.starts_with(signature)).map(Self)
    }

    fn field(&self, offset: usize, width: usize) -> usize {
        little_endian(&self.0[offset..offset + width])
    }
}

/// The number of entries in the central directory, and its offset.
fn find_directory(file: &dyn Bytes) -> Option<(usize, usize)> {
    // The end record has 22 bytes, and then a comment of up to 65,535.
    let tail_offset = file.size().saturating_sub(22 + 65_535);
    let tail = copy_range(file, tail_offset, file.size() - tail_offset)?;
    let offset = tail_offset + tail.windows(22).rposition(|record| record.starts_with(b"PK\x05\x06"))?;
    if let Some(locator) = offset.checked_sub(20).and_then(|offset| Record::read(file, offset, b"PK\x06\x07", 20)) {
        let end = Record::read(file, locator.field(8, 8), b"PK\x06\x06", 56)?;
        return Some((end.field(32, 8), end.field(48, 8)));
    }
    let end = Record::read(file, offset, b"PK\x05\x06", 22)?;
    Some((end.field(10, 2), end.field(16, 4)))
}

/// The directory entry at `position`, which moves past it, and whether its bytes are stored or deflated in the clear.
fn read_entry(file: &dyn Bytes, position: &mut usize) -> Option<(Member, bool)> {
    let entry = Record::read(file, *position, b"PK\x01\x02", 46)?;
    let (name_length, extra_length) = (entry.field(28, 2), entry.field(30, 2));
    let variable = copy_range(file, *position + 46, name_length + extra_length + entry.field(32, 2))?;
    *position += 46 + variable.len();

    let mut fields = [entry.field(24, 4), entry.field(20, 4), entry.field(42, 4)];
    let mut wide_fields = zip64_fields(&variable[name_length..name_length + extra_length]).chunks_exact(8);
    for field in fields.iter_mut().filter(|field| **field == SEE_ZIP64) {
        *field = little_endian(wide_fields.next()?);
    }
    let [size, stored_size, local_offset] = fields;
    let local = Record::read(file, local_offset, b"PK\x03\x04", 30)?;
    let offset = local_offset.checked_add(30 + local.field(26, 2) + local.field(28, 2))?;
    if offset.checked_add(stored_size)? > file.size() {
        return None;
    }
    let (encrypted, method) = (entry.field(8, 2) & 1 == 1, entry.field(10, 2));
    let name = String::from_utf8_lossy(&variable[..name_length]).into_owned();
    let member = Member { name, offset, stored_size, size, deflated: method == 8, crc32: entry.field(16, 4) as u32 };
    Some((member, !encrypted && matches!(method, 0 | 8)))
}

/// The body of the extra field with id 1, or nothing.
fn zip64_fields(mut extra: &[u8]) -> &[u8] {
    while let Some((head, rest)) = extra.split_at_checked(4) {
        let Some((body, rest)) = rest.split_at_checked(little_endian(&head[2..])) else { break };
        if head.starts_with(&[1, 0]) {
            return body;
        }
        extra = rest;
    }
    &[]
}

/// Zip's CRC-32, eight bytes at a step. The tables are built on each call, which keeps 8 KB out of the wasm file.
pub fn crc32(data: &dyn Bytes) -> u32 {
    let mut tables = [[0u32; 256]; 8];
    for (byte, entry) in (0..).zip(&mut tables[0]) {
        *entry = (0..8).fold(byte, |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320));
    }
    for i in 256..8 * 256 {
        let previous = tables[i / 256 - 1][i % 256];
        tables[i / 256][i % 256] = (previous >> 8) ^ tables[0][usize::from(previous as u8)];
    }
    let entry = |table: usize, byte: u8| tables[table][usize::from(byte)];

    let (mut crc, mut buffer, size) = (u32::MAX, [0; 1 << 14], data.size());
    for offset in (0..size).step_by(buffer.len()) {
        let length = buffer.len().min(size - offset);
        data.read(offset, &mut buffer[..length]);
        let (words, rest) = buffer[..length].as_chunks();
        for word in words {
            let [a, b, c, d, e, f, g, h] = (u64::from_le_bytes(*word) ^ u64::from(crc)).to_le_bytes();
            crc = entry(7, a) ^ entry(6, b) ^ entry(5, c) ^ entry(4, d);
            crc ^= entry(3, e) ^ entry(2, f) ^ entry(1, g) ^ entry(0, h);
        }
        for byte in rest {
            crc = (crc >> 8) ^ entry(0, crc as u8 ^ byte);
        }
    }
    !crc
}
