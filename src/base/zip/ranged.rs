//! An archive of logs, which is never held whole. The caller fetches its tail, then its directory, then the local
//! header of each file that it wants.

use super::{Archive, Member, Packing, ReaderAt, names};
use crate::base::error::{Error, Result};
use std::collections::BTreeMap;
use std::ops::Range;

/// The fixed part of a local header, which is all that [`Directory::locate`] needs of it.
pub const HEADER_BYTES: u64 = 30;
const MAX_DIRECTORY_BYTES: u64 = 64 << 20;

/// The bytes of a file from `start` on. To a reader, the file ends anywhere outside them.
#[derive(Default)]
pub struct Excerpt {
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl ReaderAt for Excerpt {
    fn read_at(&self, out: &mut [u8], offset: u64) -> std::io::Result<usize> {
        match offset.checked_sub(self.start) {
            Some(at) if at < self.bytes.len() as u64 => self.bytes.read_at(out, at),
            _ => Ok(0),
        }
    }
}

/// Whichever record is at fault, the remedy is the same: to fetch or make the archive again.
fn damaged() -> Error {
    Error::value("DAMAGED_ARCHIVE", "the zip archive is damaged or cut short")
}

/// Where the directory starts, given the last [`super::TAIL_BYTES`] of an archive of `size` bytes.
pub fn directory_start(tail: Excerpt, size: u64) -> Result<u64> {
    let directory = Archive::open(tail, size).map_err(|_| damaged())?.directory();
    if directory.end.saturating_sub(directory.start) > MAX_DIRECTORY_BYTES {
        return Err(Error::value("LIMIT", "the archive's directory is over the limit of 64 MiB"));
    }
    Ok(directory.start)
}

pub struct Directory {
    archive: Archive<Excerpt>,
    files: Vec<Member>,
}

impl Directory {
    /// `end` is the tail, extended back to [`directory_start`] if that lies before it.
    pub fn read(end: Excerpt, size: u64) -> Result<Self> {
        let mut archive = Archive::open(end, size).map_err(|_| damaged())?;
        let mut members = archive.members().map_err(|_| damaged())?;
        let has_slashes = members.iter().any(|member| member.name.contains('/'));
        for member in &mut members {
            member.name = names::decode(&names::with_slashes(&member.name_bytes, has_slashes));
        }
        if !are_plausible(&members, size) {
            return Err(damaged());
        }
        *archive.zip.get_mut() = Excerpt::default();
        Ok(Self { archive, files: files_among(members) })
    }

    /// Without folders, each name once, and with "/" in names.
    pub fn files(&self) -> &[Member] {
        &self.files
    }

    /// Where the packed bytes of `files()[file]` are, given [`HEADER_BYTES`] from its `header_offset`.
    pub fn locate(&mut self, file: usize, header: Vec<u8>) -> Result<Range<u64>> {
        let member = &self.files[file];
        let unsupported =
            |how: &str| Error::value("UNSUPPORTED_ARCHIVE", format!("this zip entry {how}; unpack the archive first"));
        match member.packing {
            Packing::Encrypted => Err(unsupported("is encrypted")),
            Packing::Other(method) => Err(unsupported(&format!("uses compression method {method}"))),
            Packing::Stored | Packing::Deflated => {
                *self.archive.zip.get_mut() = Excerpt { start: member.header_offset, bytes: header };
                self.archive.locate(member).map_err(|_| damaged())
            }
        }
    }
}

fn is_folder(member: &Member) -> bool {
    member.name.ends_with('/') || (member.name.ends_with('\\') && member.size == 0)
}

fn are_plausible(members: &[Member], size: u64) -> bool {
    // Nothing reads an empty member, so its checksum is verified here.
    let hides_bytes = |member: &Member| (member.size == 0 || is_folder(member)) && member.crc32 != 0;
    // Members that share their bytes are a way to expand without limit.
    let packed = members.iter().fold(0u64, |sum, member| sum.saturating_add(member.packed_size));
    packed <= size && !members.iter().any(|member| hides_bytes(member) || member.header_offset > size)
}

/// Adding a file again leaves both in the archive, and the later counts.
fn files_among(members: Vec<Member>) -> Vec<Member> {
    let mut files: Vec<Member> = Vec::new();
    let mut places = BTreeMap::new();
    for member in members.into_iter().filter(|member| !is_folder(member)) {
        let place = *places.entry(member.name.clone()).or_insert(files.len());
        match files.get_mut(place) {
            Some(earlier) => *earlier = member,
            None => files.push(member),
        }
    }
    files
}
