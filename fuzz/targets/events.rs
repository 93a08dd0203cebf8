#![no_main]

use tensorpane::base::crc32c::CRC;
use tensorpane::formats::events::{Events, FORMAT};
use tensorpane::formats::file_format::{FileOptions, Head};
use tensorpane::formats::reader::Reader;
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

/// With the checksums made right, which a fuzzer would hardly manage by itself. A length that is too long is cut.
fn repaired(mut bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    while let Some((&[low, high, ..], rest)) = bytes.split_first_chunk::<12>() {
        let (payload, rest) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        for part in [&(payload.len() as u64).to_le_bytes(), payload] {
            file.extend(part);
            file.extend(CRC.masked(part).to_le_bytes());
        }
        bytes = rest.get(4..).unwrap_or_default();
    }
    file
}

fn read(events: Events, bytes: &[u8], piece: usize) -> Vec<Vec<u8>> {
    encoded(&mut feed(Reader::new(Box::new(events), 0), bytes, piece))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let piece = 1 + bytes.len() % 61;
    let intact = repaired(bytes);
    let head = Head { bytes: &intact, whole: true, file: &FileOptions::default() };
    std::hint::black_box(&(FORMAT.recognise)(&head));
    let fast = read(Events::new(u64::MAX, true), &intact, piece);
    assert!(fast == read(Events::without_fast_path(), &intact, usize::MAX), "the fast path differs from prost");
    interrogate(&store_of(&[fast, read(Events::new(u64::MAX, piece.is_multiple_of(2)), bytes, piece)]));
});
