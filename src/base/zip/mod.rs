//! Lists a zip archive and locates its members, so that they can be read in place. rawzip parses the records.
//! Inflating a member and verifying its checksum are left to the caller.

mod names;
pub mod ranged;

pub use rawzip::ReaderAt;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator};
use std::ops::Range;

/// The records that end an archive lie within this many bytes of its end: 98 bytes, and a comment of up to 65,535.
pub const TAIL_BYTES: u64 = 98 + 65_535;

#[derive(Debug)]
pub enum ZipError {
    /// The file is cut short, or is no archive.
    NoDirectory(rawzip::Error),
    /// The directory's entry `index` cannot be parsed, or points to no local header.
    Entry { index: usize, cause: rawzip::Error },
    /// The directory's entry `index` has sizes that cannot be true.
    Sizes { index: usize },
    /// The directory has more or fewer entries than it declares.
    Count { found: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Stored,
    Deflated,
    Encrypted,
    /// A compression method other than deflate, by its number.
    Other(u16),
}

/// An entry of the directory. Its sizes and checksum are claims, until its bytes are read.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its place in the directory.
    pub index: usize,
    pub name: String,
    name_bytes: Vec<u8>,
    pub packing: Packing,
    pub crc32: u32,
    pub packed_size: u64,
    pub size: u64,
    /// Where its local header starts.
    pub header_offset: u64,
    wayfinder: ZipArchiveEntryWayfinder,
}

impl Member {
    fn new(index: usize, record: &ZipFileHeaderRecord) -> Self {
        let name_bytes = names::name_bytes(record);
        let packing = match record.compression_method() {
            _ if record.flags().is_encrypted() => Packing::Encrypted,
            CompressionMethod::STORE => Packing::Stored,
            CompressionMethod::DEFLATE => Packing::Deflated,
            method => Packing::Other(method.as_u16()),
        };
        Self {
            index,
            name: names::decode(&name_bytes),
            name_bytes,
            packing,
            crc32: record.crc32(),
            packed_size: record.compressed_size_hint(),
            size: record.uncompressed_size_hint(),
            header_offset: record.local_header_offset(),
            wayfinder: record.wayfinder(),
        }
    }
}

pub struct Archive<R> {
    zip: ZipArchive<R>,
    size: u64,
}

impl<R: ReaderAt> Archive<R> {
    /// Reads the end of a file of `size` bytes, and the start of its directory. A `&[u8]` is a reader.
    pub fn open(reader: R, size: u64) -> Result<Self, ZipError> {
        let locator = ZipLocator::new().max_search_space(TAIL_BYTES);
        match locator.locate_in_reader(reader, &mut [0; 1024], size) {
            Ok(zip) => Ok(Self { zip, size }),
            Err((_, cause)) => Err(ZipError::NoDirectory(cause)),
        }
    }

    /// How many members the archive says that it has.
    pub fn declared_count(&self) -> u64 {
        self.zip.entries_hint()
    }

    /// The part of the file that [`Archive::members`] reads. It bounds their memory, which the declared count does not.
    pub fn directory(&self) -> Range<u64> {
        self.zip.directory_offset()..self.zip.eocd_offset()
    }

    /// Every entry in the directory's order, with folders and repeated names.
    pub fn members(&self) -> Result<Vec<Member>, ZipError> {
        let mut buffer = vec![0; self.size.min(rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE as u64) as usize];
        let mut records = self.zip.entries(&mut buffer);
        let mut members = Vec::new();
        loop {
            let index = members.len();
            match records.next_entry() {
                Ok(Some(record)) => members.push(Member::new(index, &record)),
                Ok(None) => break,
                Err(cause) => return Err(ZipError::Entry { index, cause }),
            }
        }
        // Old writers let the count wrap around at 16 bits.
        if members.len() as u16 != self.declared_count() as u16 {
            return Err(ZipError::Count { found: members.len() });
        }
        Ok(members)
    }

    /// Where a member's packed bytes are, which takes a look at its local header. The range lies within the file.
    pub fn locate(&self, member: &Member) -> Result<Range<u64>, ZipError> {
        let index = member.index;
        let entry = self.zip.get_entry(member.wayfinder).map_err(|cause| ZipError::Entry { index, cause })?;
        let (start, end) = entry.compressed_data_range();
        if end > self.size || (member.packing == Packing::Stored && member.size != member.packed_size) {
            return Err(ZipError::Sizes { index });
        }
        Ok(start..end)
    }
}
