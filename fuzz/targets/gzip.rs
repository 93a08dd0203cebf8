#![no_main]

use tensorpane::base::gzip::Gunzip;

/// What comes out, and whether the file is whole.
fn inflated(bytes: &[u8], piece: usize) -> (Vec<u8>, bool) {
    let mut gunzip = Gunzip::default();
    let mut all = Vec::new();
    for piece in bytes.chunks(piece) {
        gunzip.write(piece);
        while let chunk @ [_, ..] = gunzip.read() {
            all.extend_from_slice(chunk);
        }
    }
    (all, gunzip.is_whole())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (at_once, is_whole) = inflated(bytes, usize::MAX);
    let (in_pieces, is_whole_in_pieces) = inflated(bytes, 1 + bytes.len() % 61);
    assert_eq!(is_whole, is_whole_in_pieces);
    assert!(!is_whole || at_once == in_pieces, "the split changes the contents");
});
