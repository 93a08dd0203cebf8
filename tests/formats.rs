//! Holds every format in the list to its fixture. `tests/api/formats.test.mjs` opens the same files as a user would.

mod support;

use support::*;
use tensorpane::formats::FORMATS;
use tensorpane::formats::file_format::{FileFormat, FileOptions, Head, ReadOptions, Role};
use tensorpane::formats::sniff::{Sniffed, sniff};

/// The files in the format's folder whose first bytes are recognised as its own.
fn samples(format: &FileFormat) -> Vec<Vec<u8>> {
    let folder = format!("{}/tests/fixtures/formats/{}", env!("CARGO_MANIFEST_DIR"), format.name);
    let entries = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let is_own = |bytes: &Vec<u8>| {
        sniff(&Head { bytes, whole: true, file: &FileOptions::default() }) == Ok(Sniffed::File { format: format.name })
    };
    paths.map(|path| std::fs::read(path).unwrap()).filter(is_own).collect()
}

fn read_in_pieces(format: &FileFormat, bytes: &[u8], size: usize) -> Read {
    read_by(format.reader(&ReadOptions::whole(FileOptions::default())).unwrap(), bytes.chunks(size))
}

#[test]
fn every_format_has_a_sample_that_no_other_claims() {
    for format in FORMATS {
        assert!(!samples(format).is_empty(), "no file is recognised as {}", format.name);
    }
}

#[test]
fn every_log_reads_the_same_wherever_its_bytes_are_split() {
    for format in FORMATS.iter().filter(|format| matches!(format.role, Role::Log(_))) {
        for bytes in samples(format) {
            let whole = read_in_pieces(format, &bytes, usize::MAX);
            // Embeddings are only listed.
            assert!(!whole.rows().is_empty() || format.name == "projector", "{} gave no points", format.name);
            assert_eq!(whole.problems, [], "{}", format.name);
            for size in [1, 7, 1000] {
                let split = read_in_pieces(format, &bytes, size);
                assert_eq!(split.rows(), whole.rows(), "{} in pieces of {size}", format.name);
                assert_eq!(split.problems, [], "{} in pieces of {size}", format.name);
            }
        }
    }
}
