//! The directory and checksums of an .npz file, which is a zip archive of .npy files. Inflating is left to the caller.

use super::bytes::copy_range;
use super::{Bytes, MAX_BYTES, npy, too_large};
use crate::base::error::{Error, Result};
use crate::base::zip::{self, Archive, Packing, ReaderAt, ZipError};

pub const MAX_MEMBERS: usize = 1 << 16;
/// Bounds the memory of a listing, whatever count the archive declares.
pub const MAX_DIRECTORY_BYTES: u64 = 64 << 20;
/// No deflate stream expands by more than this.
const MAX_EXPANSION: u64 = 1032;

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
    let refuse = |error| refusal(file, error);
    let archive = Archive::open(ZipBytes(file), file.size() as u64).map_err(refuse)?;
    check_directory(&archive)?;
    let mut members = Vec::new();
    let mut inflated = 0u64;
    let mut stored = 0u64;
    for entry in archive.members().map_err(refuse)? {
        let Some(name) = array_name(&entry) else { continue };
        if !matches!(entry.packing, Packing::Stored | Packing::Deflated) {
            return Err(invalid(&format!("\"{}\" is encrypted, or compressed other than by deflate", entry.name)));
        }
        inflated = inflated.saturating_add(entry.size);
        if inflated > MAX_BYTES as u64 {
            return Err(too_large(format!("the archive's arrays take more than the limit of {MAX_BYTES} bytes")));
        }
        // Members that share their bytes would let a small file stand for any amount of work.
        stored = stored.saturating_add(entry.packed_size);
        if stored > file.size() as u64 || entry.size / MAX_EXPANSION > entry.packed_size {
            return Err(damaged(entry.index));
        }
        members.push(Member {
            name: name.into(),
            offset: archive.locate(&entry).map_err(refuse)?.start as usize,
            stored_size: entry.packed_size as usize,
            size: entry.size as usize,
            deflated: entry.packing == Packing::Deflated,
            crc32: entry.crc32,
        });
    }
    Ok(members)
}

/// Zip's CRC-32.
pub fn crc32(data: &dyn Bytes) -> u32 {
    let mut crc = 0;
    let mut buffer = [0; 1 << 14];
    let size = data.size();
    for offset in (0..size).step_by(buffer.len()) {
        let length = buffer.len().min(size - offset);
        data.read(offset, &mut buffer[..length]);
        crc = zlib_rs::crc32::crc32(crc, &buffer[..length]);
    }
    crc
}

fn check_directory(archive: &Archive<ZipBytes>) -> Result<()> {
    let count = archive.declared_count();
    if count > MAX_MEMBERS as u64 {
        return Err(too_large(format!("the archive has {count} members; the limit is {MAX_MEMBERS}")));
    }
    let directory = archive.directory();
    let size = directory.end.saturating_sub(directory.start);
    if size > MAX_DIRECTORY_BYTES {
        return Err(too_large(format!("the archive's directory has {size} bytes; the limit is {MAX_DIRECTORY_BYTES}")));
    }
    Ok(())
}

fn array_name(entry: &zip::Member) -> Option<&str> {
    // Archives made by macOS carry a resource fork beside each file.
    entry.name.strip_suffix(".npy").filter(|name| !name.starts_with("__MACOSX/"))
}

/// Bytes in memory cannot fail to be read, so each of rawzip's causes means only that the place named here is damaged.
fn refusal(file: &dyn Bytes, error: ZipError) -> Error {
    match error {
        ZipError::NoDirectory(_) if copy_range(file, 0, npy::MAGIC.len()).is_some_and(|start| start == npy::MAGIC) => {
            invalid("it is an .npy file")
        }
        ZipError::NoDirectory(_) => invalid("it has no zip directory, and may be cut short"),
        ZipError::Entry { index, .. } | ZipError::Sizes { index } => damaged(index),
        ZipError::Count { found } => damaged(found),
    }
}

fn damaged(index: usize) -> Error {
    invalid(&format!("entry {index} of its zip directory is damaged"))
}

fn invalid(reason: &str) -> Error {
    Error::value("INVALID_NPZ", format!("not a valid .npz file: {reason}"))
}

struct ZipBytes<'a>(&'a dyn Bytes);

impl ReaderAt for ZipBytes<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
        let size = self.0.size();
        let start = offset.min(size as u64) as usize;
        let length = buffer.len().min(size - start);
        self.0.read(start, &mut buffer[..length]);
        Ok(length)
    }
}
