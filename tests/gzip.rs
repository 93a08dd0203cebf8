//! Inflating gzip files. The sample has two members, and zlib's Python module gives its contents.

use tensorpane::base::gzip::Gunzip;

const FILE: &[u8] = include_bytes!("fixtures/cases/files/gzip-members/logs/log.csv.gz");
const FIRST: &str = "step,loss\n0,1\n1,1\n2,1\n";
const SECOND: &str = "3,1\n4,1\n";
const FIRST_BYTES: usize = 39;

/// What comes out, and whether the file is whole.
fn inflated(bytes: &[u8], piece: usize) -> (String, bool) {
    let mut gunzip = Gunzip::default();
    let mut all = Vec::new();
    for piece in bytes.chunks(piece) {
        gunzip.write(piece);
        while let chunk @ [_, ..] = gunzip.read() {
            all.extend_from_slice(chunk);
        }
    }
    (String::from_utf8(all).unwrap(), gunzip.is_whole())
}

#[test]
fn every_member_is_read_however_the_bytes_are_split() {
    let padded = [FILE, &[0; 9], FILE, &[0; 3]].concat();
    for piece in 1..=padded.len() {
        assert_eq!(inflated(&padded, piece), ([FIRST, SECOND, FIRST, SECOND].concat(), true));
    }
}

#[test]
fn a_file_may_end_only_between_members() {
    for length in 0..FILE.len() {
        let (text, is_whole) = inflated(&FILE[..length], 7);
        assert!([FIRST, SECOND].concat().starts_with(&text));
        assert_eq!(is_whole, length == FIRST_BYTES, "{length} bytes");
    }
}

#[test]
fn a_wrong_checksum_or_size_ends_the_file() {
    for at in FIRST_BYTES - 8..FIRST_BYTES {
        let mut bytes = FILE.to_vec();
        bytes[at] ^= 1;
        assert_eq!(inflated(&bytes, usize::MAX), (FIRST.into(), false));
    }
}
