//! Listing zip archives and locating their members. fixtures/archives/make.py names the tools that wrote them.

use tensorpane::base::zip::ranged::{Directory, Excerpt, HEADER_BYTES, directory_start};
use tensorpane::base::zip::{Archive, Packing, TAIL_BYTES, ZipError};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn open(bytes: &[u8]) -> Result<Archive<&[u8]>, ZipError> {
    Archive::open(bytes, bytes.len() as u64)
}

fn find(bytes: &[u8], signature: &[u8]) -> usize {
    memchr::memmem::find(bytes, signature).unwrap()
}

#[test]
fn a_stored_member_is_the_file_that_was_zipped() {
    let bytes = fixture("archives/methods.zip");
    let archive = open(&bytes).unwrap();
    let members = archive.members().unwrap();
    let listed: Vec<_> = members.iter().map(|member| (member.name.as_str(), member.packing)).collect();
    assert_eq!(listed, [("stored.csv", Packing::Stored), ("bzip2.csv", Packing::Other(12))]);
    let range = archive.locate(&members[0]).unwrap();
    assert_eq!(bytes[range.start as usize..range.end as usize], fixture("corpus/logs/keras-csv/training.csv"));
}

#[test]
fn sizes_and_checksums_are_those_of_the_files() {
    for (name, folder) in [("zip64", "edge-resumed"), ("streamed", "keras-csv"), ("lightning-csv", ".")] {
        let bytes = fixture(&format!("archives/{name}.zip"));
        let archive = open(&bytes).unwrap();
        let mut members = archive.members().unwrap();
        members.retain(|member| !member.name.ends_with('/'));
        assert!(!members.is_empty());
        for member in members {
            let file = fixture(&format!("corpus/logs/{folder}/{}", member.name));
            assert_eq!((member.size, member.crc32), (file.len() as u64, crc32fast::hash(&file)));
            assert_eq!(archive.locate(&member).unwrap().count() as u64, member.packed_size);
        }
    }
}

#[test]
fn an_encrypted_member_is_listed_as_such() {
    let bytes = fixture("archives/encrypted.zip");
    assert_eq!(open(&bytes).unwrap().members().unwrap()[0].packing, Packing::Encrypted);
}

#[test]
fn a_name_that_is_not_utf8_is_cp437() {
    let mut bytes = fixture("archives/methods.zip");
    let name = find(&bytes, b"PK\x01\x02") + 46;
    bytes[name + 4] = 0x82;
    assert_eq!(open(&bytes).unwrap().members().unwrap()[0].name, "storéd.csv");
}

#[test]
fn an_archive_that_is_cut_short_has_no_directory() {
    let bytes = fixture("archives/zip64.zip");
    for length in 0..bytes.len() {
        assert!(matches!(open(&bytes[..length]), Err(ZipError::NoDirectory(_))), "{length} bytes");
    }
}

#[test]
fn damage_is_told_apart() {
    let flipped = |signature: &[u8], field: usize| {
        let mut bytes = fixture("archives/methods.zip");
        let record = find(&bytes, signature);
        bytes[record + field] ^= 1;
        let archive = open(&bytes)?;
        archive.locate(&archive.members()?[0])
    };
    assert!(matches!(flipped(b"PK\x05\x06", 10), Err(ZipError::Count { found: 2 })));
    assert!(matches!(flipped(b"PK\x01\x02", 0), Err(ZipError::Entry { index: 0, .. })));
    assert!(matches!(flipped(b"PK\x03\x04", 0), Err(ZipError::Entry { index: 0, .. })));
    assert!(matches!(flipped(b"PK\x01\x02", 24), Err(ZipError::Sizes { index: 0 })));
}

#[test]
fn excerpts_give_what_the_whole_archive_does() {
    for name in ["zip64", "streamed", "edge-resumed"] {
        let bytes = fixture(&format!("archives/{name}.zip"));
        let size = bytes.len() as u64;
        let excerpt = |start: u64, end: u64| Excerpt { start, bytes: bytes[start as usize..end as usize].to_vec() };
        let tail_start = size.saturating_sub(TAIL_BYTES);
        let start = directory_start(excerpt(tail_start, size), size).unwrap();
        assert_eq!(start as usize, find(&bytes, b"PK\x01\x02"));
        let mut directory = Directory::read(excerpt(start.min(tail_start), size), size).unwrap();
        assert!(!directory.files().is_empty());
        for (file, member) in directory.files().to_vec().iter().enumerate() {
            let header = excerpt(member.header_offset, member.header_offset + HEADER_BYTES);
            assert_eq!(directory.locate(file, header.bytes).unwrap(), open(&bytes).unwrap().locate(member).unwrap());
        }
    }
}

#[test]
fn of_two_files_with_one_name_the_later_counts() {
    let bytes = fixture("archives/appended.zip");
    let size = bytes.len() as u64;
    let directory = Directory::read(Excerpt { start: 0, bytes }, size).unwrap();
    let files: Vec<_> = directory.files().iter().map(|member| (member.name.as_str(), member.crc32)).collect();
    assert_eq!(files, [("run/t.csv", crc32fast::hash(b"step,a\n1,6\n"))]);
}

/// An archive of stored members with one byte each, from their raw names and extra fields. APPNOTE 4.3.12 and 4.3.16.
fn directory_of(members: &[(&[u8], Vec<u8>)]) -> Vec<String> {
    let mut records = Vec::new();
    for (name, extra) in members {
        let mut record = [0; 46];
        record[..4].copy_from_slice(b"PK\x01\x02");
        record[16..20].copy_from_slice(&crc32fast::hash(b"x").to_le_bytes());
        record[20] = 1;
        record[24] = 1;
        record[28] = name.len() as u8;
        record[30] = extra.len() as u8;
        records.extend([&record[..], name, extra].concat());
    }
    let count = (members.len() as u16).to_le_bytes();
    let length = (records.len() as u32).to_le_bytes();
    let bytes = [&records, &b"PK\x05\x06\0\0\0\0"[..], &count, &count, &length, &[0; 6]].concat();
    let size = bytes.len() as u64;
    let directory = Directory::read(Excerpt { start: 0, bytes }, size).unwrap();
    directory.files().iter().map(|member| member.name.clone()).collect()
}

fn names_of(names: &[&[u8]]) -> Vec<String> {
    directory_of(&names.iter().map(|&name| (name, Vec::new())).collect::<Vec<_>>())
}

fn unicode_field(plain: &[u8], name: &[u8]) -> Vec<u8> {
    [&[0x75, 0x70, 5 + name.len() as u8, 0, 1], &crc32fast::hash(plain).to_le_bytes()[..], name].concat()
}

#[test]
fn the_unicode_path_field_names_a_member_unless_it_is_stale_or_invalid() {
    let members: [(&[u8], _); 5] = [
        (b"?/t.csv", unicode_field(b"?/t.csv", "λ/t.csv".as_bytes())),
        (b"?/t.csv", unicode_field(b"?/t.csv", "η\\t.csv".as_bytes())),
        (b"renamed.csv", unicode_field(b"old.csv", "λ.csv".as_bytes())),
        (b"invalid.csv", unicode_field(b"invalid.csv", b"\xff.csv")),
        (b"empty.csv", unicode_field(b"empty.csv", b"")),
    ];
    assert_eq!(directory_of(&members), ["λ/t.csv", "η/t.csv", "renamed.csv", "invalid.csv", "empty.csv"]);
}

#[test]
fn a_backslash_that_ends_a_character_separates_no_folders() {
    // 表 and 能 in Shift JIS.
    assert_eq!(names_of(&[b"\x95\\/t.csv", b"\x94\\/t.csv"]), ["ò\\/t.csv", "ö\\/t.csv"]);
    assert_eq!(names_of(&[b"\x95\\"]), ["ò\\"]);
    assert_eq!(names_of(&[b"caf\x82\\t.csv"]), ["café/t.csv"]);
}

#[test]
fn a_folder_has_one_name_whatever_its_files_are_called() {
    // 实 in GBK is also UTF-8, and 验 is not.
    assert_eq!(names_of(&[b"\xca\xb5/t.csv", b"\xca\xb5/\xd1\xe9.csv"]), ["ʵ/t.csv", "ʵ/╤Θ.csv"]);
}
